"""Trouble with the steps: they overshoot, crawl or never settle."""

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trend import NEAR, Trend, is_over, trend_of
from lrgui.explain.diagnosis.trials import Trials, rounded
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Ending, Recording

_PATIENCE = 20  # steps, before a run is called slow
_LOOKBACK = 1_000  # steps
_UNEVEN = 30.0  # the largest term's size over the smallest's


def newton_trouble(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    solver = run.settings.solver
    fix = Fix(Message("Use Newton with a line search"), {"solver": "newton"})
    if solver == "newton-normalized" and _is_still_far(run, iteration):
        message = Message("Normalized steps stay short, so they did not get there from this far away.")
        return Diagnosis("hovering", message, fix)
    if solver not in ("newton-plain", "newton-normalized") or not _has_overshot(run, iteration):
        return None
    whole = run if run.is_finished else trials.run()
    if not (whole and _has_overshot(whole, whole.last)) or trials.trend(solver="newton").is_diverged:
        return None
    if solver == "newton-normalized" and whole.ending is not Ending.STUCK:
        message = Message("Normalized steps never get small, so the run hops around and does not settle.")
        return Diagnosis("hovering", message, fix)
    message = Message("Newton's step overshoots: where the loss is nearly flat, it jumps much too far.")
    return Diagnosis("newton-overshoot", message, fix)


def _is_still_far(run: Recording, iteration: int) -> bool:
    """It ran out of iterations, all downhill, and still does far worse than zero weights would."""
    is_far = is_over(run, iteration) and iteration >= _PATIENCE and run.loss[iteration] > 2 * _zero_loss(run)
    return bool(is_far and not _has_overshot(run, iteration))


def _zero_loss(run: Recording) -> float:
    """The loss of zero weights, which give each class the same chance."""
    return float(np.log(len(run.layout.classes)))


def _has_overshot(run: Recording, iteration: int) -> bool:
    """A step went uphill, and the run has not made up for it. The way back can be long and smooth."""
    trend, losses = trend_of(run, iteration), run.loss[max(iteration - _LOOKBACK, 0) : iteration + 1]
    has_risen = bool((np.diff(losses) > 1e-9).any())
    return trend.is_unstable or (has_risen and trend.gap > (run.settings.tolerance or 1e-6))


def descent_trouble(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    now = trend_of(run, iteration)
    if SOLVERS[run.settings.solver].uses_hessian or now.is_near_best:
        return None
    if not (now.is_unstable or now.steps >= _PATIENCE or is_over(run, iteration)):
        return None
    expected = trials.final_trend(run)
    if not (now.is_unstable or expected.is_unstable):
        if _is_slow_by_nature(run, expected, trials):
            return None
        expected = trials.trend()  # as long as the trials of other settings, so that they compare fairly
    if expected.is_near_best or (expected.is_unstable and not now.is_unstable):
        return None
    if _has_uneven_sizes(trials) and (found := _badly_scaled(trials, expected)):
        return found
    found = _rate_too_high(trials, expected) if expected.is_unstable else _rate_too_low(trials, expected)
    if found and found.fix and trials.trend(**found.fix.changes).is_near_best:
        return found
    return _badly_scaled(trials, expected) or found


def _is_slow_by_nature(run: Recording, final: Trend, trials: Trials) -> bool:
    """Raw features of like sizes are slow too, which is no fault if the run gets most of the way."""
    if run.settings.standardize or _has_uneven_sizes(trials):
        return False
    return final.gap < (min(float(run.loss[0]), _zero_loss(run)) - trials.optimum.loss) / 2


def _rate_too_high(trials: Trials, expected: Trend) -> Diagnosis | None:
    own = trials.settings.learning_rate
    rate = _best_rate(trials, expected, [rate for rate in _rates(trials) if rate < own])
    if rate is None:
        return None
    message = Message("The learning rate is too high: the steps jump right over the lowest point.")
    if trials.settings.solver != "adam" and rate == _rates(trials)[0]:
        message = Message(
            "The learning rate is too high, so the steps overshoot. The curvature suggests {rate:g}.",
            rate=rate,
        )
    return Diagnosis("rate-too-high", message, _rate_fix(rate))


def _rate_too_low(trials: Trials, expected: Trend) -> Diagnosis | None:
    own = trials.settings.learning_rate
    if own >= (SOLVERS[trials.settings.solver].default_rate or 0) / 2:
        return None
    rate = _best_rate(trials, expected, [rate for rate in _rates(trials) if rate >= 5 * own])
    if rate is None:
        return None
    message = Message("The learning rate is too low: the steps go the right way, but they are tiny.")
    return Diagnosis("rate-too-low", message, _rate_fix(rate))


def _badly_scaled(trials: Trials, expected: Trend) -> Diagnosis | None:
    settings = trials.settings
    if settings.standardize or (not _has_uneven_sizes(trials) and expected.steps < 10 * _PATIENCE):
        return None
    message = Message("The features are badly scaled: a step that suits one weight is wrong for another.")
    fixes = [Fix(Message("Standardize features"), {"standardize": True})]
    if rate := SOLVERS[settings.solver].default_rate:
        title = Message("Standardize, at rate {rate:g}", rate=rate)
        fixes.append(Fix(title, {"standardize": True, "learning_rate": rate}))
    helpful = [fix for fix in fixes if _is_better(trials.trend(**fix.changes), expected)]
    best = min(helpful, key=lambda fix: max(trials.trend(**fix.changes).gap, NEAR / 10), default=None)
    return Diagnosis("badly-scaled", message, best) if best else None


def _rate_fix(rate: float) -> Fix:
    return Fix(Message("Use rate {rate:g}", rate=rate), {"learning_rate": rate})


def _rates(trials: Trials) -> list[float]:
    """Rates to try, from 1/L down. The curvature never exceeds L, so descent at 1/L always goes downhill."""
    settings, (means, covariance) = trials.settings, trials.moments
    if SOLVERS[settings.solver].default_rate is None:
        return []
    with_one = np.append(means, 1.0)
    squares = np.pad(covariance, (0, 1)) + np.outer(with_one, with_one)
    steepest = 1 / 4 if trials.layout.is_binary else 1 / 2  # the most that one point's loss curves
    curvature = np.linalg.eigvalsh(squares)[-1] * steepest + settings.l2 / trials.training_count
    # Adam divides the gradient's size out, so its rate is a distance and the curvature says nothing.
    top = 0.5 if settings.solver == "adam" else min(1 / curvature, limits.MAX_LEARNING_RATE)
    return [rounded(top / 4**cuts) for cuts in range(5)]


def _best_rate(trials: Trials, expected: Trend, rates: list[float]) -> float | None:
    gaps = {}
    for rate in rates:
        trend = trials.trend(learning_rate=rate)
        if _is_better(trend, expected):
            if trend.gap <= NEAR / 4:
                return rate
            gaps[rate] = trend.gap
    return min(gaps, key=gaps.__getitem__, default=None)


def _is_better(trend: Trend, expected: Trend) -> bool:
    goal = max(expected.gap, NEAR) if expected.is_unstable else expected.gap / 3
    return not trend.is_unstable and (trend.gap < goal or expected.is_diverged)


def _has_uneven_sizes(trials: Trials) -> bool:
    means, covariance = trials.moments
    sizes = np.append(np.sqrt(means**2 + covariance.diagonal().clip(0)), 1.0)
    return bool(sizes.max() > _UNEVEN * sizes[sizes > 0].min())
