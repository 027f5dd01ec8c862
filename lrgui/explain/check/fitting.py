"""Finds the numbers of a guess: its learning rate and its penalty.

At a small rate, descent moves like a point with the velocity -g, and each step lasts as long as the rate.
So "time" here is the rate times the number of steps.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.check.guess import NEAR, SLACK, Guess, Outcome

_CLEAR_MOVE = 30  # times the rounding
FAR = 10 * SLACK  # times the rounding
_MOST_MEAN_L2 = 10.0

Free = tuple[str, ...]  # which of a guess's "rate" and "l2" are unknown


def first_clear_row(guess: Guess, earliest: int = 1) -> int:
    """The first row that has moved by much more than rounding. A last row may be out of step."""
    moved = (abs(guess.rows - guess.rows[0]) > _CLEAR_MOVE * (guess.rounding + guess.rounding[0])).any(axis=1)
    latest = max(guess.last - 1, 1)
    return min(max(int(moved.argmax()) if moved.any() else latest, earliest), latest)


def travel_time(guess: Guess, row: int, free: Free) -> float | None:
    """About the rate times the steps that lead to this row, or None if the rule passes nowhere near it.

    Descent follows much the same path at any rate, so a few long implicit steps can trace it.
    """
    weights, target = guess.rows[0], guess.rows[row]
    distance, time = np.linalg.norm(target - weights), 0.0
    for _ in range(60):
        velocity, left = velocity_at(guess, weights), target - weights
        if np.linalg.norm(left) < distance / 50 or not velocity.any() or not np.isfinite(velocity).all():
            break
        span = max(time / 2, float(distance / np.linalg.norm(velocity)) / 8)
        step = np.linalg.lstsq(np.eye(len(weights)) / span + rough_hessian(guess, weights), velocity)[0]
        share = min(step.dot(left) / step.dot(step), distance / 4 / np.linalg.norm(step), 1.0)
        if not share > 0.02 and time:
            break
        share = share if share > 0.02 else 1.0  # the first steps may settle a steep direction, away from it
        weights, time = weights + share * step, time + share * span
    near = 0.7 if "l2" in free else NEAR  # a penalty bends the path
    allowed = near * distance + SLACK * np.linalg.norm(guess.rounding[row])
    return time if time and np.linalg.norm(target - weights) <= allowed else None


def with_first_rate(guess: Guess, row: int, free: Free) -> Guess | None:
    """None if the rule does not even head for this row."""
    if "rate" not in free:
        return guess
    steps = int(guess.gaps[:row].sum())
    if steps > 1 and guess.rule.solver == "gd":
        time = travel_time(guess, row, free)
    else:
        velocity = velocity_at(guess, guess.rows[0])
        time = float(velocity.dot(guess.rows[row] - guess.rows[0]) / velocity.dot(velocity))
    return replace(guess, rate=float(np.clip(time / steps, *guess.rule.rates))) if time and time > 0 else None


def velocity_at(guess: Guess, weights: Floats) -> Floats:
    """The step for each unit of learning rate."""
    rate = 1.0 if guess.rule.solver != "gd" else 1e-7
    _, stepped = islice(replace(guess, rate=rate).steps(weights), 2)
    return (stepped - weights) / rate


def refined(guess: Guess, free: Free, row: int) -> tuple[Guess, Floats]:
    """The least-squares fit to the rows up to this one, by Gauss-Newton, and its misses."""
    scale = guess.rounding[1 : row + 1] + guess.rounding[0]
    misses = guess.misses(row)
    for _ in range(12 if free else 0):
        residuals = (misses / scale).ravel()
        nudges = [1e-6 * (getattr(guess, name) + (name == "l2")) for name in free]
        nudged = (moved_by(guess, (name,), [nudge]) for name, nudge in zip(free, nudges, strict=True))
        slopes = np.array([((each.misses(row) - misses) / scale).ravel() for each in nudged]).T
        if not np.isfinite(slopes).all():
            break
        step = np.linalg.lstsq(slopes, -residuals)[0]
        least_gain = 0.03 if abs(residuals).max() < FAR else 0.4  # a poor fit is not worth polishing
        if np.linalg.norm(slopes @ step) < least_gain * np.linalg.norm(residuals) + 0.01:
            break
        for share in (1.0, 0.3, 0.05):
            candidate = moved_by(guess, free, share * step * nudges)
            if np.linalg.norm((missed := candidate.misses(row)) / scale) < np.linalg.norm(residuals):
                guess, misses = candidate, missed
                break
        else:
            break
    return guess, misses


def fitted_outcome(guess: Guess, free: Free, row: int) -> Outcome:
    """The furthest that the rule gets. Round numbers are tried first; a miss is fitted and tried again."""
    best = Outcome(guess, -1)
    while True:
        guess, misses = refined(guess, free, row)
        missed = guess.share_missed(misses)
        if missed > NEAR:
            return best if best.reached >= 0 else Outcome(guess, 0)
        is_fitted = missed == 0 or guess.is_excused(0, row)
        for candidate in _rounded(guess, free, row, missed) if is_fitted else [guess]:
            outcome = candidate.outcome()
            best = outcome if outcome.reached > best.reached else best
            if best.is_complete:
                return best
        further = min(max(best.reached + 1, 2 * row), guess.last - 1)
        if not free or further <= row or (best.reached < row and not is_fitted):
            return best
        row = further


def typed_forms(value: float, guess: Guess) -> list[float]:
    """The value cut to one or two digits, on the mean loss or on the summed one."""
    n = guess.convention.surface.objective.n
    forms = [float(f"{value / unit:.{digits}g}") * unit for digits in (1, 2) for unit in (1, n)]
    forms = [float(f"{form:.12g}") for form in forms]  # 1e-7 times a million is not quite 0.1
    return list(dict.fromkeys(sorted(forms[:2], key=lambda form: abs(form - value)) + forms[2:]))


def usual_rates(guess: Guess) -> list[float]:
    """Those that people type, on the mean loss and on the summed one. A right rule gets high ones."""
    n = guess.convention.surface.objective.n
    curvature = np.linalg.norm(rough_hessian(guess, 0 * guess.rows[0]), 2)
    typed = [float(f"{digit}e{power}") for digit in (1, 5, 3, 2) for power in (-1, -2, 0, -3, 1, -4, -5, 2)]
    rates = [*typed, *(rate * n for rate in typed)]
    return [rate for rate in rates if guess.rule.cause or 2 < rate * curvature < 200]


def rough_hessian(guess: Guess, weights: Floats) -> Floats:
    """From a sample of the points."""
    return guess.convention.surface.sample.hessian(weights)


def moved_by(guess: Guess, free: Free, changes: Floats | list[float]) -> Guess:
    change = dict(zip(free, map(float, changes), strict=True))
    rate = np.clip(max(guess.rate + change.get("rate", 0), guess.rate / 10), *guess.rule.rates)
    most = max(_MOST_MEAN_L2 * guess.convention.surface.objective.n, guess.l2)
    return replace(guess, rate=float(rate), l2=min(max(guess.l2 + change.get("l2", 0), 0.0), most))


def _rounded(guess: Guess, free: Free, row: int, missed: float) -> Iterator[Guess]:
    """The guess with numbers as people type them, and then as it is."""
    rates = typed_forms(guess.rate, guess) if "rate" in free else [guess.rate]
    penalties = typed_forms(guess.l2, guess) if "l2" in free else [guess.l2]
    allowed = 3 * missed + 1e-3 * guess.rounding[0].any()
    for rate, l2 in product(rates, penalties) if free else ():
        candidate = replace(guess, rate=rate, l2=l2)
        if candidate.share_missed(candidate.misses(row)) <= allowed:
            yield candidate
    yield guess
