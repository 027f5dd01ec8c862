"""Runs that print every k-th iteration without saying so."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.check.fitting import (
    FAR,
    Free,
    first_clear_row,
    moved_by,
    refined,
    rough_hessian,
    settled,
    travel_time,
    typed_forms,
    usual_rates,
    velocity_at,
    with_first_rate,
)
from lrgui.explain.check.trial import NEAR, SLACK, Outcome, Trial

_LONGEST_ZIGZAG = 200
_USUAL_STRIDES = (2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1_000, 2_000, 5_000, 10_000)

Pattern = Callable[[int], Rows]  # the gaps between the rows, for a stride k


def with_any_stride(trial: Trial, free: Free) -> Iterator[Outcome]:
    moves = np.linalg.norm(np.diff(trial.rows, axis=0), axis=1)
    if "l2" in free and moves[-2:].max() < moves.max() / 50:  # at rest, the penalty balances the gradient
        trial = _slowing_down(trial, free, 1e6) or trial
    for guess, single_steps, pattern in _patterns(trial, free):
        row = first_clear_row(guess, single_steps + len(free))
        if row > single_steps and (time := travel_time(guess, row, free)):
            time *= 1_000 / pattern(1_000)[:row].sum()  # from one row to the next
            curvature = min(np.linalg.norm(rough_hessian(guess, each), 2) for each in guess.rows[[0, row]])
            stride = time / guess.rate if single_steps or "rate" not in free else 2 * time * curvature
            if slowing := _slowing_down(guess, free, time):
                for each in _likely_strides(slowing, free, row, pattern, time, stride):
                    yield settled(each, free, row)
                # Fewer, longer steps zigzag, which the search above does not foresee.
                for k in _USUAL_STRIDES if guess.rule.cause is None and "rate" in free else ():
                    if stride / 6 <= k < min(stride, _LONGEST_ZIGZAG):
                        yield settled(replace(slowing, gaps=pattern(k), rate=time / k), free, row)


def after_rough_start(trial: Trial, free: Free) -> Iterator[Outcome]:
    """The first steps may overshoot wildly. The later rows then give the rate times the stride."""
    if trial.last < 3:
        return
    later = replace(trial, rows=trial.rows[1:], rounding=trial.rounding[1:], gaps=trial.gaps[1:])
    found = next((each.trial for each in with_any_stride(later, free) if each.is_sure), None)
    if found is None:
        return
    yield replace(trial, gaps=np.full(trial.last, found.gaps[0]), rate=found.rate, l2=found.l2).followed()
    for k in _USUAL_STRIDES:
        for rate in typed_forms(found.rate * found.gaps[0] / k, trial) if k <= _LONGEST_ZIGZAG else ():
            yield replace(trial, gaps=np.full(trial.last, k), rate=rate, l2=found.l2).followed()


def overshoots_unseen(trial: Trial) -> bool:
    """Whether some usual rate jumps away from a late row and back, which a stride can hide."""
    row = trial.last - 1
    start, target = trial.rows[row - 1 : row + 1]
    allowed = SLACK * trial.rounding[row] + abs(target - start) / 2
    for rate in usual_rates(trial):
        for l2 in (0.0, 1.0, 10.0, trial.convention.surface.objective.n / 10):
            steps = list(islice(replace(trial, rate=rate, l2=l2).steps(start), 1, 11))
            jump, *later = np.linalg.norm(steps - start, axis=1)
            if jump > 10 * np.linalg.norm(allowed) and min(later) < jump / 20:
                return True
    return False


def _longest_stride(trial: Trial, free: Free) -> int:
    """Long ones are slow to try, so they are kept for the likeliest guesses."""
    if trial.last < 4:
        return 100
    return 1_000 if trial.rule.cause or "l2" in free else _USUAL_STRIDES[-1]


def _patterns(trial: Trial, free: Free) -> Iterator[tuple[Trial, int, Pattern]]:
    """Iterations 0, k, 2k; or 0, 1, k + 1; or 0, 1, k, 2k. With each, its number of single steps."""
    yield trial, 0, lambda k: np.full(trial.last, k)
    first = with_first_rate(trial, 1, free)
    if trial.last > 2 and first and first.share_missed(first.misses(1)) < NEAR / 10:
        yield first, 1, lambda k: np.array([1, *[k] * (trial.last - 1)])
        yield first, 1, lambda k: np.array([1, k - 1, *[k] * (trial.last - 2)])


def _slowing_down(trial: Trial, free: Free, time: float) -> Trial | None:
    """None if the rule would go on much faster than the last rows do. They also hint at the penalty."""
    row = max(trial.last - 1, 1)
    weights, move = trial.rows[row], trial.rows[row] - trial.rows[row - 1]
    velocity = velocity_at(trial, weights)
    by_penalty = velocity_at(replace(trial, l2=trial.l2 + 1), weights) - velocity
    if not np.isfinite(velocity).all():
        return None
    damping = np.eye(len(move)) / time + rough_hessian(trial, weights)
    step, shrinking = np.linalg.lstsq(damping, np.column_stack([velocity, by_penalty]))[0].T
    allowed = 3 * np.linalg.norm(move) + 10 * np.linalg.norm(trial.rounding[row])
    if "l2" in free and np.linalg.norm(step) > allowed and shrinking.any():
        trial = moved_by(trial, ("l2",), [-step.dot(shrinking) / shrinking.dot(shrinking)])
        step = step + trial.l2 * shrinking
    return trial if np.linalg.norm(step) <= allowed else None


def _likely_strides(
    trial: Trial, free: Free, row: int, pattern: Pattern, time: float, first_guess: float
) -> Iterator[Trial]:
    """`time` is the rate times the stride. With k steps the rows are missed by about a + b / k."""
    longest = _longest_stride(trial, free)
    if first_guess > 8 * longest:
        return
    stride = int(np.clip(first_guess, 2, longest // 2))
    time *= pattern(stride)[:row].sum() / stride  # from here on, of the whole way to the row
    fits: dict[int, tuple[Trial, Floats]] = {}

    def with_stride(stride: int) -> Trial:
        gaps = pattern(stride)
        return replace(trial, gaps=gaps, rate=time / gaps[:row].sum() if "rate" in free else trial.rate)

    def best_first() -> list[int]:
        return sorted(fits, key=lambda each: np.linalg.norm(fits[each][1]))

    while stride not in fits and len(fits) < 8:  # the secant method, in 1 / k
        trial, misses = refined(with_stride(stride), free, row)
        if trial.share_missed(misses) > 2 * NEAR and fits:
            return
        time = trial.rate * trial.gaps[:row].sum()
        fits[stride] = trial, np.fmin(misses / trial.rounding[1 : row + 1], 1e100).clip(-1e100).ravel()
        if len(fits) == 1:
            stride *= 2
            continue
        k, m = best_first()[:2]
        residuals, slope = fits[k][1], (fits[m][1] - fits[k][1]) / (1 / m - 1 / k)
        change = -residuals.dot(slope) / (slope.dot(slope) + 1e-300)
        inverse = np.clip(1 / k + change, 1 / longest, 1 / 2)
        hope = residuals + (inverse - 1 / k) * slope
        if abs(residuals).max() < 1 or np.linalg.norm(hope) > 0.5 * np.linalg.norm(residuals):
            break
        stride = min(round(1 / inverse), 8 * k)
    stride = best_first()[0]
    trial, residuals = fits[stride]
    time = trial.rate * trial.gaps[:row].sum()
    if abs(residuals).max() < FAR or trial.is_excused(0, row):
        usual = [each for each in _USUAL_STRIDES if stride / 2 <= each <= min(8 * stride, longest)]
        usual.sort(key=lambda each: abs(np.log(each / stride)))
        if trial.rule.cause is None:  # few digits leave the stride vague, and a right run must not be missed
            usual += range(max(stride // 2, 2), min(2 * stride, 20))
        yield from map(
            with_stride, dict.fromkeys([*usual[:2], stride, stride + 1, max(stride - 1, 2), *usual])
        )
