"""A run that no replay gives: where it leaves the nearest right one, and what its steps look like."""

from dataclasses import replace
from itertools import chain
from operator import itemgetter

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.check.printed import Series
from lrgui.explain.check.proposals import Candidate
from lrgui.explain.check.replay import Guess, Replay, extended, replay
from lrgui.explain.check.rules import RIGHT
from lrgui.explain.check.search import Search, typed_forms

_NO_LUCK = 4.5  # digits that agree


def nearest_run(search: Search) -> tuple[float, Replay] | None:
    """The right run that is most like the user's, after the share by which it misses the first rows."""
    series, stated = search.series, search.stated
    furthest = max(search.replays, key=lambda each: each.row, default=None)
    if furthest and furthest.row > search.marked_rows(furthest.guess)[:2][-1]:
        return furthest.miss(series), furthest

    def refitted(guess: Guess) -> Candidate:
        """With a penalty only where there are enough rows of weights to show one."""
        guess = replace(guess, l2=0.0) if stated.l2 is None else guess
        fits = search.fits(guess, search.marked_rows(guess)[: 40 if series.is_costs else 5])
        return fits[0 if series.is_costs or len(series) < 3 else -1]

    def is_yardstick(guess: Guess) -> bool:
        """Damped Newton comes near to many runs, and passes over single points to many costs or last rows."""
        if guess.rule.is_newton and stated.solver:
            return not guess.rule.has_rate or bool(stated.learning_rate)
        if guess.rule.is_newton:  # whoever states a rate takes no whole steps
            return not guess.rule.has_rate and stated.learning_rate in (None, 1)
        return guess.rule.solver == "gd" or bool(stated.solver) or (len(series) > 2 and not series.is_costs)

    stepwise = _of_first_step(search) if len(series) > 2 and not series.is_costs else None
    near = [each for each in sorted(search.near, key=itemgetter(0)) if is_yardstick(each[1])]
    leaping = [guess for _, guess in near if not stepwise or guess.steps[-1] > len(series)]
    least, nearest = min(map(refitted, leaping[:4]), key=itemgetter(0), default=(np.inf, None))
    if stepwise:
        miss, found = refitted(stepwise)[0], replay(stepwise, series)
        if is_partly_right(found, series) or least > min(miss / 1.5, 0.05):
            return search.fitted(stepwise, search.marked_rows(stepwise)[:5])[0], found
    return (least, replay(nearest, series)) if nearest else None


def _of_first_step(search: Search) -> Guess | None:
    """The right guess with one step to its first row that explains the most weights, or else misses least."""
    series, scored = search.series, []
    for guess, times in chain(*map(search.of, RIGHT)):
        row, stated = int(guess.steps[0] == 0), search.stated.rates(guess)
        for schedule in [each for each in times if each.steps[row] == 1 and each.stride < 2][:1]:
            move, unit, tolerance = _move_to(row, guess := replace(guess, schedule=schedule), series)
            ratios = [ratio for ratio in (move / unit).tolist() if 0 < ratio < np.inf]
            typed = stated or [rate for ratio in ratios for rate in typed_forms(ratio, guess.points.n, 1)]
            # An unprinted start, or a rare convention, is a worse guess unless some weights bear it out.
            doubt = (row == 0) / 2 + (guess.rule.solver != "gd") / 4 + (guess.points.scaling != "raw") / 20
            fitted = float(f"{abs(move @ unit / (unit @ unit)):.3g}")
            for rate in stated or [fitted, *typed, *ratios]:
                digits, is_odd = _right_digits(move, rate * unit, tolerance), rate not in typed
                miss = np.linalg.norm(move - rate * unit * np.sign(move @ unit)) / np.linalg.norm(move)
                if digits.sum() - digits.max() * is_odd > _NO_LUCK:
                    scored.append(((-np.sign(digits).sum(), row, miss + is_odd), replace(guess, rate=rate)))
                elif (stated or rate == fitted) and miss < np.inf:
                    scored.append(((0, 0, miss + doubt), replace(guess, rate=rate)))
    return min(scored, key=itemgetter(0))[1] if scored else None


def _move_to(row: int, guess: Guess, series: Series) -> tuple[Floats, Floats, Floats]:
    """The user's move to this row, the right step from the same weights, and the tolerance."""
    before = guess.placed(series.values[row - 1]) if row else guess.start
    right = guess.rule.step(replace(guess.loop(), count=guess.steps[row] - 1), before)
    tolerance = guess.tolerance(series, slice(max(row - 1, 0), row + 1)).sum(axis=0)
    return series.values[row] - before[guess.order], right[guess.order], tolerance


def factors(found: Replay, series: Series) -> list[float | None]:
    """Each weight's move to the missed row over the right one: 1 if it is right, None if that is 0."""
    move, right, tolerance = _move_to(found.row, found.guess, series)
    ratios = np.where(abs(right) > 1e-12 * abs(right).max(), move / right + 0.0, np.nan)
    ratios[abs(move - right) <= tolerance] = 1
    return [each if np.isfinite(each) else None for each in ratios.tolist()] * bool((ratios != 1).any())


def is_partly_right(found: Replay, series: Series) -> bool:
    """Whether some weights take exactly the right step, and others clearly not. No right method does that."""
    move, right, tolerance = _move_to(found.row, found.guess, series)
    is_clear = _right_digits(move, right, tolerance).sum() > _NO_LUCK
    is_even = abs(move).min() > 0.9 * abs(move).max()  # as Adam's round moves are, which may hit by luck
    return bool(is_clear and not is_even and (abs(move - right) > 10 * tolerance).any())


def _right_digits(move: Floats, right: Floats, tolerance: Floats) -> Floats:
    return np.asarray(np.log10((abs(move) / tolerance).clip(min=1)) * (abs(move - right) <= tolerance))


def is_chaotic(found: Replay, series: Series) -> bool:
    """Whether the last bits of the arithmetic, or the rounding of the start, grow to the size of the miss."""
    if not found.guess.wobble:
        return False
    guess, expected = replace(found.guess, rate=found.guess.rate * (1 + 2e-7)), found.expected
    start = guess.start + (guess.placed(series.rounding[0]) if guess.start_name == "first-row" else 0)
    twin = extended(guess.rule, guess.loop(), start[None], guess.steps[found.row])
    spread = abs(guess.printed(twin[-1:]) - expected)
    is_grown = (spread > guess.tolerance(series, np.array([found.row]))).any()
    return bool(is_grown and 30 * spread.max() >= abs(series.values[found.row] - expected).max())


def may_be_far_apart(found: Replay, last_loss: float) -> bool:
    """Of rows with no numbers: unless they end worse than zeros, or begin with right steps and no zigzag."""
    step, moves = found.guess.steps[found.row], np.diff(found.history[:3], axis=0)
    is_poor = last_loss > np.log(len(found.guess.points.layout.classes))
    return bool(not is_poor if step == 1 else step == 2 and moves[0] @ moves[1] < 0)


def is_noisy(series: Series) -> bool:
    """The differences of a smooth run shrink with their order. Those of random or zigzag steps grow."""
    if len(late := series.values[len(series) // 3 : -1]) < 5:
        return False
    second, third = (np.median(np.linalg.norm(np.diff(late, order, axis=0), axis=1)) for order in (2, 3))
    return bool(third > max(1.2 * second, 8 * np.linalg.norm(series.tolerance(slice(-2, -1)))))


def is_like_another_method(found: Replay, series: Series) -> bool:
    """Whether the steps are those of a changing rate, momentum, Adam or mini-batches."""
    guess, is_first = found.guess, found.guess.steps[found.row] == 1
    rows = range(max(found.row - 2, 1), len(series) - 1)[:12]
    if len(rows) < 3:
        return True
    moves, right, tolerance = np.array([_move_to(row, guess, series) for row in rows]).swapaxes(0, 1)
    allowed = np.linalg.norm(2 * tolerance + 2e-3 * abs(moves) * (not is_first), axis=1)
    shares = np.vecdot(moves, right) / np.vecdot(right, right)
    has_changing_rate = (np.linalg.norm(moves - shares[:, None] * right, axis=1) <= allowed).all()
    parts = np.nan_to_num([moves[:-1], right[1:], right[:-1], series.values[rows[:-1]]]).reshape(4, -1).T
    amounts = np.linalg.lstsq(parts, moves[1:].ravel())[0]
    has_momentum = np.linalg.norm(parts @ amounts - moves[1:].ravel()) <= np.linalg.norm(allowed)
    sizes = abs(np.array([moves[0], _move_to(found.row, guess, series)[0]]))
    is_adam = is_first and (sizes.min(axis=1) > 0.9 * sizes.max(axis=1)).any()  # all weights move alike
    # A pass over mini-batches misses a step by about as much as one step differs from the next.
    miss, turn, size = np.linalg.norm(moves[0] - [shares[0] * right[0], moves[1], 0 * moves[0]], axis=1)
    has_momentum &= 0.05 < amounts[0] < 0.995 and not guess.rule.is_newton
    has_batches = is_first and miss < min(3 * turn, size / 3)
    return bool(shares[0] > 0 and (has_changing_rate or has_momentum or has_batches)) or bool(is_adam)
