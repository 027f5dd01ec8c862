"""Finds the numbers of a guess: its learning rate and its penalty."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.check.trial import NEAR, SLACK, Outcome, Trial

_CLEAR_MOVE = 30  # times the rounding
FAR = 10 * SLACK  # times the rounding
_MOST_MEAN_L2 = 10.0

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
        step = np.linalg.lstsq(np.eye(len(weights)) / span + rough_hessian(trial, weights), velocity)[0]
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


def with_first_rate(trial: Trial, row: int, free: Free) -> Trial | None:
    """None if the rule does not even head for this row."""
    if "rate" not in free:
        return trial
    steps = int(trial.gaps[:row].sum())
    if steps > 1 and trial.rule.solver == "gd":
        time = travel_time(trial, row, free)
    else:
        velocity = velocity_at(trial, trial.rows[0])
        time = float(velocity.dot(trial.rows[row] - trial.rows[0]) / velocity.dot(velocity))
    return replace(trial, rate=float(np.clip(time / steps, *trial.rule.rates))) if time and time > 0 else None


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
                ((moved_by(trial, (name,), [nudge]).misses(row) - misses) / scale).ravel()
                for name, nudge in zip(free, nudges, strict=True)
            ]
        ).T
        if not np.isfinite(slopes).all():
            break
        step = np.linalg.lstsq(slopes, -residuals)[0]
        least_gain = 0.03 if abs(residuals).max() < FAR else 0.4  # a poor fit is not worth polishing
        if np.linalg.norm(slopes @ step) < least_gain * np.linalg.norm(residuals) + 0.01:
            break
        for share in (1.0, 0.3, 0.05):
            candidate = moved_by(trial, free, share * step * nudges)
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


def typed_forms(value: float, trial: Trial) -> list[float]:
    """The value cut to one or two digits, on the mean loss or on the summed one."""
    n = trial.convention.surface.objective.n
    forms = [float(f"{value / unit:.{digits}g}") * unit for digits in (1, 2) for unit in (1, n)]
    return list(dict.fromkeys(sorted(forms[:2], key=lambda form: abs(form - value)) + forms[2:]))


def usual_rates(trial: Trial) -> list[float]:
    """Those that people type, on the mean loss and on the summed one. A right rule gets high ones."""
    n, curvature = (
        trial.convention.surface.objective.n,
        np.linalg.norm(rough_hessian(trial, 0 * trial.rows[0]), 2),
    )
    typed = [float(f"{digit}e{power}") for digit in (1, 5, 3, 2) for power in (-1, -2, 0, -3, 1, -4, -5, 2)]
    rates = [*typed, *(rate * n for rate in typed)]
    return [rate for rate in rates if trial.rule.cause or 2 < rate * curvature < 200]


def rough_hessian(trial: Trial, weights: Floats) -> Floats:
    """From a sample of the points."""
    return trial.convention.surface.sample.hessian(weights)


def moved_by(trial: Trial, free: Free, changes: Floats | list[float]) -> Trial:
    change = dict(zip(free, map(float, changes), strict=True))
    rate = np.clip(max(trial.rate + change.get("rate", 0), trial.rate / 10), *trial.rule.rates)
    most = max(_MOST_MEAN_L2 * trial.convention.surface.objective.n, trial.l2)
    return replace(trial, rate=float(rate), l2=min(max(trial.l2 + change.get("l2", 0), 0.0), most))


def _rounded(trial: Trial, free: Free, row: int, missed: float) -> Iterator[Trial]:
    """The trial with numbers as people type them, and then as it is."""
    rates = typed_forms(trial.rate, trial) if "rate" in free else [trial.rate]
    penalties = typed_forms(trial.l2, trial) if "l2" in free else [trial.l2]
    for rate, l2 in product(rates, penalties):
        candidate = replace(trial, rate=rate, l2=l2)
        if (
            free
            and candidate.share_missed(candidate.misses(row)) <= 3 * missed + 1e-3 * trial.rounding[0].any()
        ):
            yield candidate
    yield trial
