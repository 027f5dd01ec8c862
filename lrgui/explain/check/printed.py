"""The user's weights and costs as handed in: how many digits can be trusted, and when each was printed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows

SHORT_STRIDES = (100, 50, 25, 20, 15, 10, 8, 7, 6, 5, 4, 3, 2)
_MOST_DIGITS = 9
_FEWEST_DIGITS = 3  # a row that looks shorter, such as 0.5 0 1, has only dropped its zeros


class Names(NamedTuple):
    """Of the weights that the model needs."""

    weights: tuple[str, ...]
    widths: tuple[int, int]  # of a row, with the intercepts and without


@dataclass(frozen=True, eq=False)
class Series:
    values: Floats  # a row for each print: weights in the user's own order, or one cost
    numbers: Floats  # the iteration that was printed with each row, or NaN
    is_costs: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def rounding(self) -> Floats:
        """How far each value may be from the one that the user's program held.

        It is read off the values, so that it serves for text and for rounded arrays alike. Values were cut
        either to some decimals or to some significant digits, and the coarser of the two is allowed for.
        """
        sizes = abs(self.values)
        if (sizes == np.trunc(sizes)).all():
            return np.zeros_like(sizes)
        is_zero = sizes < 1e-100
        exponents = np.floor(np.log10(np.where(is_zero, 1.0, sizes)))
        digits = np.full(sizes.shape, 17)
        for count in range(_MOST_DIGITS, 0, -1):
            shifted = sizes * 10.0 ** (count - 1 - exponents)
            digits[abs(shifted - shifted.round()) < 1e-6] = count

        def half_unit(most: Callable[[Any], Any]) -> Floats:
            by_digits = np.where(is_zero, 0.0, 10.0 ** (exponents + 1 - most(digits)))
            return np.asarray(np.maximum(10.0 ** -most(digits - 1 - exponents), by_digits) / 2)

        by_row, by_column = half_unit(self._most_in_row), half_unit(lambda counts: counts.max(axis=0))
        # A column may have its own format, as in f"{w} {b:.4f}". One row may end in a zero by chance.
        is_shorter = (by_column > by_row * (5 if len(self) > 1 else 50)) & (sizes % 1).any(axis=0)
        rounding = np.where(is_shorter, by_column, by_row)
        rounding[0] = rounding[0].clip(max=10 * rounding[:2][-1].max())  # a start may be typed, and exact
        return rounding

    @cached_property
    def _may_be_float32(self) -> bool:
        return bool((abs(self.values.astype(np.float32) - self.values) <= 1.01 * self.rounding + 1e-30).all())

    def tolerance(self, rows: Rows | slice, steps: Rows | int = 0, start: Floats | float = 0.0) -> Floats:
        """Less than one in the last digit, plus what float32 may have lost in that many steps."""
        sizes = abs(self.values[rows]).max(axis=1) + 0.5 * self.is_costs
        if self._may_be_float32:
            sizes = sizes * (1 + 0.2 * np.sqrt(steps) + 0.01 * steps)
        elif not self.is_costs:  # the data may still be float32, which changes only the way from the start
            sizes = abs(self.values[rows] - start).max(axis=1) + 1e-4 * sizes
        return np.asarray(1.5 * self.rounding[rows] + 5e-7 * sizes[:, None] + 1e-100)

    def _most_in_row(self, counts: Any) -> Any:
        """A cost stands alone in its row, so its neighbors show whether it has dropped zeros."""
        most = counts.max(axis=1, keepdims=True)
        if self.is_costs:
            most = np.maximum(most, np.minimum(np.roll(most, 1), np.roll(most, -1)))
        return np.maximum(most, min(counts.max(), _FEWEST_DIGITS))


class Printed(NamedTuple):
    weights: Series  # either may be empty
    costs: Series
    language: str = "python"  # that the text looks like


class Schedule(NamedTuple):
    steps: Rows  # that were taken when each row was printed
    end: int = 0  # of the whole run, if that is known
    slack: int | None = None  # how far the last row may be from its place; None: up to a stride
    stride: int = 0  # from one row to the next, if they have no numbers
    form: int = 0

    def every(self, k: int, form: int) -> "Schedule":
        """Loops count from 0 or 1, may print their first step too, and print before or after a step."""
        row = np.arange(len(self.steps)) + (self.steps[0] > 0)
        forms = k * row, k * (row - 1) + 1, np.maximum(k * (row - 1), 1), k * row - 1
        return self._replace(steps=forms[form] * (row > 0), stride=k, form=form)

    def last_steps(self) -> Rows:
        """The last row is often printed after the loop, out of step with the others."""
        earlier, before, last = np.append([0, 0], self.steps[-3:])[-3:].tolist()
        if self.slack is not None:
            return np.arange(max(last - self.slack, 1), last + self.slack + 1)
        return np.arange(before, max(last, 2 * before - earlier, self.end) + 2)


def likely_ends(costs: Series) -> list[int]:
    """Costs at 100, 200 and 300 come from a run of 300 steps, and so do those at 0, 100 and 200."""
    first, before, last = costs.numbers[[0, -2, -1]].clip(max=1e9) if len(costs) > 1 else (0, 0, 0)
    return [int(last), int(2 * last - before)][:: 1 if first > 1 else -1] if last > before else []


def schedules(series: Series, is_start_printed: bool, ends: list[int], longest: int) -> list[Schedule]:
    """`ends` are likely lengths of the whole run. One that is a mere guess has at most `longest` steps."""
    head, numbers = [0] * is_start_printed, series.numbers[int(is_start_printed) :].clip(max=1e9)
    count, found, end = len(numbers), [], max(ends[:1], default=0)
    if count == 1:
        found = [Schedule(np.array([*head, int(each)]), slack=1) for each in ends or numbers[numbers > 0]]
    elif count and (np.diff(numbers[:-1]) > 0).all() and numbers[0] >= 0:
        if not numbers[-1] > numbers[-2]:
            numbers[-1] = numbers[-2] + np.diff([0, *numbers[:-1]])[-1]
        offsets = dict.fromkeys([-first for first in series.numbers[head] if first > 0] + [0, 1, -1])
        found = [Schedule(np.append(head, numbers + each).astype(np.intp), end) for each in offsets]
    elif count:
        each_step = Schedule(np.arange(len(series)) + (not head), end, stride=1)
        strides = [end // rows for rows in range(max(count - 2, 1), count + 2) if end >= 2 * rows]
        strides += [k for k in (*SHORT_STRIDES, 200, 500, 1_000) if k * count <= longest]
        forms = range(4 if series.is_costs else 3)
        found = [each_step, *(each_step.every(k, form) for form in forms for k in strides)]
    most = min(limits.MAX_ITERATIONS, limits.MAX_ITERATIONS_TIMES_WEIGHTS // series.values.shape[1])
    return [each for each in found if each.steps[len(head)] > 0 and each.steps[-1] <= most]
