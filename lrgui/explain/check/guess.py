"""One guess at the user's program, and whether it reproduces the printed rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import check_cancelled
from lrgui.explain.check.conventions import Convention
from lrgui.explain.check.rules import Loop, Rule

SLACK = 3.0  # times the rounding: the row that a replay starts from was rounded too
_LAST_BITS = 1e-6
NEAR = 0.25  # of the way that the weights have moved


@dataclass(frozen=True, eq=False)
class Guess:
    rule: Rule
    convention: Convention
    rows: Floats  # in lrgui's order, beginning at the start
    rounding: Floats
    gaps: Rows  # the steps from each row to the next
    is_start_printed: bool
    rate: float = 1.0
    l2: float = 0.0

    @property
    def last(self) -> int:
        return len(self.gaps)

    def steps(self, weights: Floats) -> Iterator[Floats]:
        """These weights, and then those after each step, without end."""
        loop = Loop(self.convention, self.rows[0], self.rate, self.l2)
        while True:
            yield weights
            check_cancelled()
            weights = self.rule.step(loop, weights)

    def replay(self, weights: Floats, first: int, last: int) -> Iterator[Floats]:
        """From these weights at row `first`, the weights at each later row up to `last`."""
        steps = self.steps(weights)
        next(steps)
        for gap in self.gaps[first:last].tolist():
            for _ in range(gap):
                weights = next(steps)
            yield weights

    def misses(self, last: int) -> Floats:
        """The replay less the printed rows, from row 1 to `last`."""
        return np.asarray(list(self.replay(self.rows[0], 0, last)) - self.rows[1 : last + 1])

    def share_missed(self, misses: Floats) -> float:
        """Beyond rounding, as a share of how far the weights have moved."""
        rows = slice(1, len(misses) + 1)
        beyond = np.maximum(abs(misses) - SLACK * self.rounding[rows], 0)
        share = np.linalg.norm(beyond) / (np.linalg.norm(self.rows[rows] - self.rows[0]) + 1e-300)
        return float(np.nan_to_num(share, nan=np.inf))

    def worst_miss(self) -> float:
        """Of one replay from the start, in units of the rounding."""
        misses = abs(self.misses(self.last)) / (self.rounding[1:] + self.rounding[0])
        return float(np.nan_to_num(misses, nan=np.inf).max())

    def outcome(self) -> "Outcome":
        """Replays the run until a row is missed by more than rounding can explain.

        At a high learning rate rounding errors grow, so a miss is excused if nudging the row that the replay
        began at moves it as far. The replay then begins again at the row that was missed.
        """
        anchor, unconfirmed, weights = 0, 0, self.rows[0]
        replay = self.replay(weights, 0, self.last)
        for row in range(1, self.last + 1):
            before, weights = weights, next(replay)
            if self._is_at(weights, row):
                continue
            if row == self.last and (gap := self._shorter_gap(before)) is not None:
                return Outcome(replace(self, gaps=np.append(self.gaps[:-1], gap)), row, unconfirmed)
            if not (self.is_excused(row - 1, row) and self._has_drifted(anchor, row)):
                return Outcome(self, row - 1, unconfirmed, weights)
            *_, nearest = self.replay(self.rows[row - 1], row - 1, row)
            moved = np.linalg.norm(self.rows[row] - self.rows[row - 1])
            unconfirmed += not self._is_at(nearest, row, NEAR * moved)
            anchor, weights = row, self.rows[row]
            replay = self.replay(weights, row, self.last)
        return Outcome(self, self.last, unconfirmed)

    def is_excused(self, first: int, row: int) -> bool:
        """Whether the rounding of row `first` can account for how the replay from there misses `row`."""
        start = self.rows[first]
        *_, weights = self.replay(start, first, row)
        spread = np.zeros_like(start)
        for nudge in np.diag(self.rounding[first]):
            if nudge.any() and not self._is_at(weights, row, spread):
                *_, nudged = self.replay(start + nudge, first, row)
                spread += SLACK * abs(nudged - weights)
        return bool(np.isfinite(spread).all()) and self._is_at(weights, row, spread)

    def _is_at(self, weights: Floats, row: int, spread: Floats | float | np.floating = 0.0) -> bool:
        return bool((abs(weights - self.rows[row]) <= SLACK * self.rounding[row] + spread).all())

    def _has_drifted(self, anchor: int, row: int) -> bool:
        """Even from an exact start, a run that jumps about parts ways with its replay, by the last bits."""
        if anchor == row - 1:
            return True
        rounding = self.rounding.copy()
        rounding[anchor] += _LAST_BITS * abs(self.rows[anchor + 1]).max()
        return replace(self, rounding=rounding).is_excused(anchor, row)

    def _shorter_gap(self, before: Floats) -> int | None:
        """The last row is often printed after the loop, out of step with the others."""
        if self.last < 2:
            return None
        for weights in (before, self.rows[-2]):
            steps = zip(range(self.gaps[-2:].max() + 2), self.steps(weights), strict=False)
            misses = [
                np.nan_to_num(abs(each - self.rows[-1]) / self.rounding[-1], nan=np.inf).max()
                for _, each in steps
            ]
            if min(misses) <= SLACK:
                return int(np.argmin(misses))
        return None


@dataclass(frozen=True, eq=False)
class Outcome:
    guess: Guess
    reached: int  # the last row that is reproduced
    unconfirmed: int = 0  # how many rows were excused though the replay came nowhere near them
    expected: Floats | None = None  # at the row after `reached`

    @property
    def is_complete(self) -> bool:
        return self.reached == self.guess.last

    @property
    def is_sure(self) -> bool:
        return self.is_complete and 4 * self.unconfirmed <= self.reached
