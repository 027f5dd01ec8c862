"""Runs that print every k-th iteration without saying so. That k is the stride."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.check.fitting import (
    FAR,
    Free,
    first_clear_row,
    fitted_outcome,
    moved_by,
    refined,
    rough_hessian,
    travel_time,
    typed_forms,
    usual_rates,
    velocity_at,
    with_first_rate,
)
from lrgui.explain.check.guess import NEAR, SLACK, Guess, Outcome

_LONGEST_ZIGZAG = 200
_USUAL_STRIDES = (2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1_000, 2_000, 5_000, 10_000)

Pattern = Callable[[int], Rows]  # the gaps between the rows, for a stride k


def with_any_stride(guess: Guess, free: Free) -> Iterator[Outcome]:
    moves = np.linalg.norm(np.diff(guess.rows, axis=0), axis=1)
    if "l2" in free and moves[-2:].max() < moves.max() / 50:  # at rest, the penalty balances the gradient
        guess = _if_slowing_alike(guess, free, 1e6) or guess
    for begun, single_steps, pattern in _patterns(guess, free):
        row = first_clear_row(begun, single_steps + len(free))
        if row > single_steps and (time := travel_time(begun, row, free)):
            time *= 1_000 / pattern(1_000)[:row].sum()  # from one row to the next
            curvature = min(np.linalg.norm(rough_hessian(begun, each), 2) for each in begun.rows[[0, row]])
            stride = time / begun.rate if single_steps or "rate" not in free else 2 * time * curvature
            if alike := _if_slowing_alike(begun, free, time):
                for each in _likely_strides(alike, free, row, pattern, time, stride):
                    yield fitted_outcome(each, free, row)
                # Fewer, longer steps zigzag, which the search above does not foresee.
                for k in _USUAL_STRIDES if begun.rule.cause is None and "rate" in free else ():
                    if stride / 6 <= k < min(stride, _LONGEST_ZIGZAG):
                        yield fitted_outcome(replace(alike, gaps=pattern(k), rate=time / k), free, row)


def after_rough_start(guess: Guess, free: Free) -> Iterator[Outcome]:
    """The first steps may overshoot wildly. The later rows then give the rate times the stride."""
    if guess.last < 3:
        return
    later = replace(guess, rows=guess.rows[1:], rounding=guess.rounding[1:], gaps=guess.gaps[1:])
    found = next((each.guess for each in with_any_stride(later, free) if each.is_sure), None)
    if found is None:
        return
    yield replace(guess, gaps=np.full(guess.last, found.gaps[0]), rate=found.rate, l2=found.l2).outcome()
    for k in _USUAL_STRIDES:
        for rate in typed_forms(found.rate * found.gaps[0] / k, guess) if k <= _LONGEST_ZIGZAG else ():
            yield replace(guess, gaps=np.full(guess.last, k), rate=rate, l2=found.l2).outcome()


def overshoots_unseen(guess: Guess) -> bool:
    """Whether some usual rate jumps away from a late row and back, which a stride can hide."""
    row = guess.last - 1
    start, target = guess.rows[row - 1 : row + 1]
    allowed = SLACK * guess.rounding[row] + abs(target - start) / 2
    for rate in usual_rates(guess):
        for l2 in (0.0, 1.0, 10.0, guess.convention.surface.objective.n / 10):
            steps = list(islice(replace(guess, rate=rate, l2=l2).steps(start), 1, 11))
            jump, *later = np.linalg.norm(steps - start, axis=1)
            if jump > 10 * np.linalg.norm(allowed) and min(later) < jump / 20:
                return True
    return False


def _longest_stride(guess: Guess, free: Free) -> int:
    """Long ones are slow to try, so they are kept for the likeliest guesses."""
    if guess.last < 4:
        return 100
    return 1_000 if guess.rule.cause or "l2" in free else _USUAL_STRIDES[-1]


def _patterns(guess: Guess, free: Free) -> Iterator[tuple[Guess, int, Pattern]]:
    """Iterations 0, k, 2k; or 0, 1, k + 1; or 0, 1, k, 2k. With each, its number of single steps."""
    yield guess, 0, lambda k: np.full(guess.last, k)
    first = with_first_rate(guess, 1, free)
    if guess.last > 2 and first and first.share_missed(first.misses(1)) < NEAR / 10:
        yield first, 1, lambda k: np.array([1, *[k] * (guess.last - 1)])
        yield first, 1, lambda k: np.array([1, k - 1, *[k] * (guess.last - 2)])


def _if_slowing_alike(guess: Guess, free: Free, time: float) -> Guess | None:
    """None if the rule would go on much faster than the last rows do. They also hint at the penalty."""
    row = max(guess.last - 1, 1)
    weights, move = guess.rows[row], guess.rows[row] - guess.rows[row - 1]
    velocity = velocity_at(guess, weights)
    by_penalty = velocity_at(replace(guess, l2=guess.l2 + 1), weights) - velocity
    if not np.isfinite(velocity).all():
        return None
    damping = np.eye(len(move)) / time + rough_hessian(guess, weights)
    step, shrinking = np.linalg.lstsq(damping, np.column_stack([velocity, by_penalty]))[0].T
    allowed = 3 * np.linalg.norm(move) + 10 * np.linalg.norm(guess.rounding[row])
    if "l2" in free and np.linalg.norm(step) > allowed and shrinking.any():
        guess = moved_by(guess, ("l2",), [-step.dot(shrinking) / shrinking.dot(shrinking)])
        step = step + guess.l2 * shrinking
    return guess if np.linalg.norm(step) <= allowed else None


def _likely_strides(
    guess: Guess, free: Free, row: int, pattern: Pattern, time: float, first_stride: float
) -> Iterator[Guess]:
    """`time` is the rate times the stride. With k steps the rows are missed by about a + b / k."""
    longest = _longest_stride(guess, free)
    if first_stride > 8 * longest:
        return
    stride = int(np.clip(first_stride, 2, longest // 2))
    time *= pattern(stride)[:row].sum() / stride  # from here on, of the whole way to the row
    fits: dict[int, tuple[Guess, Floats]] = {}

    def with_stride(stride: int) -> Guess:
        gaps = pattern(stride)
        return replace(guess, gaps=gaps, rate=time / gaps[:row].sum() if "rate" in free else guess.rate)

    def best_first() -> list[int]:
        return sorted(fits, key=lambda each: np.linalg.norm(fits[each][1]))

    while stride not in fits and len(fits) < 8:  # the secant method, in 1 / k
        guess, misses = refined(with_stride(stride), free, row)
        if guess.share_missed(misses) > 2 * NEAR and fits:
            return
        time = guess.rate * guess.gaps[:row].sum()
        fits[stride] = guess, np.fmin(misses / guess.rounding[1 : row + 1], 1e100).clip(-1e100).ravel()
        if len(fits) == 1:
            stride *= 2
            continue
        k, m = best_first()[:2]
        residuals, slope = fits[k][1], (fits[m][1] - fits[k][1]) / (1 / m - 1 / k)
        change = -residuals.dot(slope) / (slope.dot(slope) + 1e-300)
        inverse = np.clip(1 / k + change, 1 / longest, 1 / 2)
        hope = residuals + (inverse - 1 / k) * slope
        size, hoped, earlier = map(np.linalg.norm, (residuals, hope, fits[m][1]))
        is_improving = len(fits) == 2 and size < earlier / 2  # the shortest strides are far from a + b / k
        if abs(residuals).max() < 1 or (hoped > size / 2 and not is_improving):
            break
        stride = min(round(1 / inverse), 8 * k)
    stride = best_first()[0]
    guess, residuals = fits[stride]
    time = guess.rate * guess.gaps[:row].sum()
    if abs(residuals).max() < FAR or guess.is_excused(0, row):
        usual = [each for each in _USUAL_STRIDES if stride / 2 <= each <= min(8 * stride, longest)]
        usual.sort(key=lambda each: abs(np.log(each / stride)))
        if guess.rule.cause is None:  # few digits leave the stride vague, and a right run must not be missed
            usual += range(max(stride // 2, 2), min(2 * stride, 20))
        yield from map(
            with_stride, dict.fromkeys([*usual[:2], stride, stride + 1, max(stride - 1, 2), *usual])
        )
