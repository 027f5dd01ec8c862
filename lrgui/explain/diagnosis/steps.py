"""Trouble with the steps: they overshoot, crawl or never settle."""

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.explain.diagnosis.course import NEAR, Course, course_of, is_over
from lrgui.explain.diagnosis.finding import Diagnosis, Fix
from lrgui.explain.diagnosis.trials import Trials, rounded
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import LN2
from lrgui.model.training.recording import Ending, Recording

_PATIENCE = 20  # steps, before a run is called slow
_MEMORY = 1_000  # steps
_LOPSIDED = 30.0  # the largest term's size over the smallest's


def newton_trouble(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    solver = run.settings.solver
    fix = Fix(Message("Use Newton with a line search"), {"solver": "newton"})
    if solver == "newton-normalized" and _has_crept(run, iteration):
        message = Message("Normalized steps stay short, so they did not get there from this far away.")
        return Diagnosis("hovering", message, fix)
    if solver not in ("newton-plain", "newton-normalized") or not _has_missed(run, iteration):
        return None
    whole = run if run.is_finished else trials.run()
    if not (whole and _has_missed(whole, whole.last)) or trials.course(solver="newton").is_diverged:
        return None
    if solver == "newton-normalized" and whole.ending is not Ending.STUCK:
        message = Message("Normalized steps never get small, so the run hops around and does not settle.")
        return Diagnosis("hovering", message, fix)
    message = Message("Newton's step overshoots: where the loss is nearly flat, it jumps much too far.")
    return Diagnosis("newton-overshoot", message, fix)


def _has_crept(run: Recording, iteration: int) -> bool:
    """It ran out of iterations, all downhill, and still does far worse than zero weights would."""
    is_far = is_over(run, iteration) and iteration >= _PATIENCE and run.loss[iteration] > 2 * LN2
    return bool(is_far and not _has_missed(run, iteration))


def _has_missed(run: Recording, iteration: int) -> bool:
    """A step went uphill, and the run has not made up for it. The way back can be long and smooth."""
    course, losses = course_of(run, iteration), run.loss[max(iteration - _MEMORY, 0) : iteration + 1]
    has_risen = bool((np.diff(losses) > 1e-9).any())
    return course.is_unstable or (has_risen and course.gap > (run.settings.tolerance or 1e-6))


def descent_trouble(run: Recording, iteration: int, trials: Trials) -> Diagnosis | None:
    now = course_of(run, iteration)
    if SOLVERS[run.settings.solver].uses_hessian or now.is_sound:
        return None
    if not (now.is_unstable or now.steps >= _PATIENCE or is_over(run, iteration)):
        return None
    outlook = trials.outlook(run)
    if outlook.is_sound or (outlook.is_unstable and not now.is_unstable):
        return None
    if _is_lopsided(trials) and (found := _badly_scaled(trials, outlook)):
        return found
    found = _rate_too_high(trials, outlook) if outlook.is_unstable else _rate_too_low(trials, outlook)
    if found and trials.course(**found.fix.changes).is_sound:
        return found
    return _badly_scaled(trials, outlook) or found


def _rate_too_high(trials: Trials, outlook: Course) -> Diagnosis | None:
    own = trials.settings.learning_rate
    rate = _best_rate(trials, outlook, [rate for rate in _rates(trials) if rate < own])
    if rate is None:
        return None
    message = Message("The learning rate is too high: the steps jump right over the lowest point.")
    if trials.settings.solver != "adam" and rate == _rates(trials)[0]:
        message = Message(
            "The learning rate is too high, so the steps overshoot. The curvature suggests {rate:g}.",
            rate=rate,
        )
    return Diagnosis("rate-too-high", message, _rate_fix(rate))


def _rate_too_low(trials: Trials, outlook: Course) -> Diagnosis | None:
    own = trials.settings.learning_rate
    if own >= (SOLVERS[trials.settings.solver].default_rate or 0) / 2:
        return None
    rate = _best_rate(trials, outlook, [rate for rate in _rates(trials) if rate >= 5 * own])
    if rate is None:
        return None
    message = Message("The learning rate is too low: the steps go the right way, but they are tiny.")
    return Diagnosis("rate-too-low", message, _rate_fix(rate))


def _badly_scaled(trials: Trials, outlook: Course) -> Diagnosis | None:
    settings = trials.settings
    if settings.standardize or (not _is_lopsided(trials) and outlook.steps < 10 * _PATIENCE):
        return None
    message = Message("The features are badly scaled: a step that suits one weight is wrong for another.")
    fixes = [Fix(Message("Standardize features"), {"standardize": True})]
    if rate := SOLVERS[settings.solver].default_rate:
        title = Message("Standardize, at rate {rate:g}", rate=rate)
        fixes.append(Fix(title, {"standardize": True, "learning_rate": rate}))
    cures = [fix for fix in fixes if _is_cure(trials.course(**fix.changes), outlook)]
    best = min(cures, key=lambda fix: max(trials.course(**fix.changes).gap, NEAR / 10), default=None)
    return Diagnosis("badly-scaled", message, best) if best else None


def _rate_fix(rate: float) -> Fix:
    return Fix(Message("Use rate {rate:g}", rate=rate), {"learning_rate": rate})


def _rates(trials: Trials) -> list[float]:
    """Falling from 1/L. The curvature never exceeds L, so gradient descent at 1/L always goes downhill."""
    settings, (means, covariance) = trials.settings, trials.moments
    if SOLVERS[settings.solver].default_rate is None:
        return []
    with_one = np.append(means, 1.0)
    squares = np.pad(covariance, (0, 1)) + np.outer(with_one, with_one)
    curvature = np.linalg.eigvalsh(squares)[-1] / 4 + settings.l2 / trials.training_count
    # Adam divides the gradient's size out, so its rate is a distance and the curvature says nothing.
    top = 0.5 if settings.solver == "adam" else min(1 / curvature, limits.MAX_LEARNING_RATE)
    return [rounded(top / 4**cuts) for cuts in range(5)]


def _best_rate(trials: Trials, outlook: Course, rates: list[float]) -> float | None:
    gaps = {}
    for rate in rates:
        course = trials.course(learning_rate=rate)
        if _is_cure(course, outlook):
            if course.gap <= NEAR / 4:
                return rate
            gaps[rate] = course.gap
    return min(gaps, key=gaps.__getitem__, default=None)


def _is_cure(course: Course, outlook: Course) -> bool:
    if course.is_unstable:
        return False
    return (
        course.gap < (max(outlook.gap, NEAR) if outlook.is_unstable else outlook.gap / 3)
        or outlook.is_diverged
    )


def _is_lopsided(trials: Trials) -> bool:
    means, covariance = trials.moments
    sizes = np.append(np.sqrt(means**2 + covariance.diagonal().clip(0)), 1.0)
    return bool(sizes.max() > _LOPSIDED * sizes[sizes > 0].min())
