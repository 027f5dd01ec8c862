"""Finds the numbers of a guess: its learning rate, its penalty, and the steps between printed rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.check.trial import NEAR, SLACK, Outcome, Trial

_CLEAR_MOVE = 30  # times the rounding
_FAR = 10 * SLACK  # times the rounding
_MOST_MEAN_L2 = 10.0
_HESSIAN_ROWS = 2_000
_LONGEST_STRIDE = 20_000
_USUAL_STRIDES = np.array([2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1_000, 2_000, 5_000, 10_000, 20_000])

Free = tuple[str, ...]  # which of a trial's "rate" and "l2" are unknown


def first_clear_row(trial: Trial, earliest: int = 1) -> int:
    """The first row that has moved by much more than rounding. A last row may be out of step."""
    moved = (abs(trial.rows - trial.rows[0]) > _CLEAR_MOVE * (trial.rounding + trial.rounding[0])).any(axis=1)
    latest = max(trial.last - 1, 1)
    return min(max(int(moved.argmax()) if moved.any() else latest, earliest), latest)


def travel_time(trial: Trial, row: int, free: Free) -> float | None:
    """About the rate times the steps that lead to this row, or None if the rule passes nowhere near it.

    Descent follows much the same path at any rate, so a few long implicit steps can trace it.
    """
    weights, target = trial.rows[0], trial.rows[row]
    distance, time = np.linalg.norm(target - weights), 0.0
    for _ in range(60):
        velocity, left = velocity_at(trial, weights), target - weights
        if np.linalg.norm(left) < distance / 50 or not velocity.any() or not np.isfinite(velocity).all():
            break
        span = max(time / 2, float(distance / np.linalg.norm(velocity)) / 8)
        step = np.linalg.lstsq(np.eye(len(weights)) / span + _hessian(trial, weights), velocity)[0]
        share = min(step.dot(left) / step.dot(step), distance / 4 / np.linalg.norm(step), 1.0)
        if not share > 0.02 and time:
            break
        share = share if share > 0.02 else 1.0  # the first steps may settle a steep direction, away from it
        weights, time = weights + share * step, time + share * span
    near = 0.7 if "l2" in free else NEAR  # a penalty bends the path
    is_near = np.linalg.norm(target - weights) <= near * distance + SLACK * np.linalg.norm(
        trial.rounding[row]
    )
    return time if time and is_near else None


def slowing_down(trial: Trial, free: Free, time: float) -> Trial | None:
    """None if the rule would go on much faster than the last rows do. They also hint at the penalty."""
    row = max(trial.last - 1, 1)
    weights, move = trial.rows[row], trial.rows[row] - trial.rows[row - 1]
    velocity = velocity_at(trial, weights)
    by_penalty = velocity_at(replace(trial, l2=trial.l2 + 1), weights) - velocity
    if not np.isfinite(velocity).all():
        return None
    damping = np.eye(len(move)) / time + _hessian(trial, weights)
    step, shrinking = np.linalg.lstsq(damping, np.column_stack([velocity, by_penalty]))[0].T
    allowed = 3 * np.linalg.norm(move) + 10 * np.linalg.norm(trial.rounding[row])
    if "l2" in free and np.linalg.norm(step) > allowed and shrinking.any():
        trial = _moved(trial, ("l2",), [-step.dot(shrinking) / shrinking.dot(shrinking)])
        step = step + trial.l2 * shrinking
    return trial if np.linalg.norm(step) <= allowed else None


def velocity_at(trial: Trial, weights: Floats) -> Floats:
    """The step for each unit of learning rate."""
    rate = 1.0 if trial.rule.solver != "gd" else 1e-7
    _, stepped = islice(replace(trial, rate=rate).steps(weights), 2)
    return (stepped - weights) / rate


def refined(trial: Trial, free: Free, row: int) -> tuple[Trial, Floats]:
    """The least-squares fit to the rows up to this one, by Gauss-Newton, and its misses."""
    scale = trial.rounding[1 : row + 1] + trial.rounding[0]
    misses = trial.misses(row)
    for _ in range(12 if free else 0):
        residuals = (misses / scale).ravel()
        nudges = [1e-6 * (getattr(trial, name) + (name == "l2")) for name in free]
        slopes = np.array(
            [
                ((_moved(trial, (name,), [nudge]).misses(row) - misses) / scale).ravel()
                for name, nudge in zip(free, nudges, strict=True)
            ]
        ).T
        if not np.isfinite(slopes).all():
            break
        step = np.linalg.lstsq(slopes, -residuals)[0]
        least_gain = 0.03 if abs(residuals).max() < _FAR else 0.4  # a poor fit is not worth polishing
        if np.linalg.norm(slopes @ step) < least_gain * np.linalg.norm(residuals) + 0.01:
            break
        for share in (1.0, 0.3, 0.05):
            candidate = _moved(trial, free, share * step * nudges)
            if np.linalg.norm((missed := candidate.misses(row)) / scale) < np.linalg.norm(residuals):
                trial, misses = candidate, missed
                break
        else:
            break
    return trial, misses


def settled(trial: Trial, free: Free, row: int) -> Outcome:
    """The furthest that the rule gets. Round numbers are tried first; a miss is fitted and tried again."""
    best = Outcome(trial, -1)
    while True:
        trial, misses = refined(trial, free, row)
        missed = trial.share_missed(misses)
        if missed > NEAR:
            return best if best.reached >= 0 else Outcome(trial, 0)
        is_fitted = missed == 0 or trial.is_excused(0, row)
        for candidate in _rounded(trial, free, row, missed) if is_fitted else [trial]:
            outcome = candidate.followed()
            best = outcome if outcome.reached > best.reached else best
            if best.is_complete:
                return best
        further = min(max(best.reached + 1, 2 * row), trial.last - 1)
        if not free or further <= row or (best.reached < row and not is_fitted):
            return best
        row = further


def strides(
    trial: Trial, free: Free, row: int, gaps_for: Callable[[int], Rows], time: float
) -> Iterator[Trial]:
    """The trial with its likeliest numbers of steps between rows. `time` is those steps times the rate.

    Taken in k steps, the same way is missed by about a + b / k, so the secant method finds k.
    """
    curvature = min(np.linalg.norm(_hessian(trial, weights), 2) for weights in trial.rows[[0, row]])
    stride = int(np.clip(time * curvature, 2, _LONGEST_STRIDE // 2))  # the steps are then stable
    time *= gaps_for(stride)[:row].sum() / stride  # from here on, of the whole way to the row
    fits: dict[int, tuple[Trial, Floats]] = {}

    def with_stride(stride: int) -> Trial:
        gaps = gaps_for(stride)
        return replace(trial, gaps=gaps, rate=time / gaps[:row].sum() if "rate" in free else trial.rate)

    while stride not in fits and len(fits) < 8:
        trial, misses = refined(with_stride(stride), free, row)
        if trial.share_missed(misses) > 2 * NEAR and fits:
            return
        time = trial.rate * trial.gaps[:row].sum()
        fits[stride] = (
            trial,
            np.nan_to_num(misses / trial.rounding[1 : row + 1], nan=1e100).ravel().clip(-1e100, 1e100),
        )
        if len(fits) == 1:
            stride *= 2
            continue
        (k, (_, a)), (m, (_, b)) = sorted(fits.items(), key=lambda fit: np.linalg.norm(fit[1][1]))[:2]
        slope = (b - a) / (1 / m - 1 / k)
        inverse = np.clip(1 / k - a.dot(slope) / (slope.dot(slope) + 1e-300), 1 / _LONGEST_STRIDE, 1 / 2)
        hope = a + (inverse - 1 / k) * slope
        if abs(a).max() < 1 or np.linalg.norm(hope) > 0.5 * np.linalg.norm(a):
            break
        stride = min(round(1 / inverse), 8 * k)
    stride = min(fits, key=lambda each: np.linalg.norm(fits[each][1]))
    trial, residuals = fits[stride]
    time = trial.rate * trial.gaps[:row].sum()
    if abs(residuals).max() < _FAR or trial.is_excused(0, row):
        nearest = _USUAL_STRIDES[np.argsort(abs(np.log(_USUAL_STRIDES / stride)))[:3]].tolist()
        yield from map(with_stride, dict.fromkeys([*nearest, stride, stride + 1, max(stride - 1, 2)]))


def usual_rates(trial: Trial) -> list[float]:
    """Those that people type, on the mean loss and on the summed one. A right rule gets high ones."""
    n, curvature = trial.convention.surface.objective.n, np.linalg.norm(_hessian(trial, trial.rows[0]), 2)
    typed = [float(f"{digit}e{power}") for digit in (1, 5, 3, 2) for power in (-1, -2, 0, -3, 1, -4, -5, 2)]
    rates = [*typed, *(rate * n for rate in typed)]
    return [rate for rate in rates if trial.rule.cause or 2 < rate * curvature < 200]


def _hessian(trial: Trial, weights: Floats) -> Floats:
    """A rough one, from a sample of the points."""
    objective = trial.convention.surface.objective
    return objective.hessian(weights, stride=1 + objective.rows // _HESSIAN_ROWS)


def _moved(trial: Trial, free: Free, changes: Floats | list[float]) -> Trial:
    change = dict(zip(free, map(float, changes), strict=True))
    rate = np.clip(max(trial.rate + change.get("rate", 0), trial.rate / 10), *trial.rule.rates)
    most = max(_MOST_MEAN_L2 * trial.convention.surface.objective.n, trial.l2)
    return replace(trial, rate=float(rate), l2=min(max(trial.l2 + change.get("l2", 0), 0.0), most))


def _rounded(trial: Trial, free: Free, row: int, missed: float) -> Iterator[Trial]:
    """The trial with numbers as people type them, on the mean or the summed loss, and then as it is."""
    n = trial.convention.surface.objective.n

    def typed(name: str) -> list[float]:
        value = getattr(trial, name)
        forms = [float(f"{value / unit:.{digits}g}") * unit for digits in (1, 2) for unit in (1, n)]
        near = sorted(forms[:2], key=lambda form: abs(form - value)) + forms[2:]
        return list(dict.fromkeys(near)) if name in free else [value]

    for rate, l2 in product(typed("rate"), typed("l2")):
        candidate = replace(trial, rate=rate, l2=l2)
        if (
            free
            and candidate.share_missed(candidate.misses(row)) <= 3 * missed + 1e-3 * trial.rounding[0].any()
        ):
            yield candidate
    yield trial
