"""After how many steps each row may have been printed."""

from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Rows
from lrgui.explain.check.printed import Series

SHORT_STRIDES = (100, 50, 25, 20, 15, 10, 8, 7, 6, 5, 4, 3, 2)
MOST_GUESSED_STEPS = 250_000


class Schedule(NamedTuple):
    steps: Rows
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


def schedules(series: Series, is_start_printed: bool, ends: list[int]) -> list[Schedule]:
    """`ends` are likely lengths of the whole run."""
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
        strides += [k for k in (*SHORT_STRIDES, 200, 500, 1_000) if k * count <= MOST_GUESSED_STEPS]
        found = [
            each_step,
            *(each_step.every(k, form) for form in range(3 + series.is_costs) for k in strides),
        ]
    most = min(limits.MAX_ITERATIONS, limits.MAX_ITERATIONS_TIMES_WEIGHTS // series.values.shape[1])
    return [each for each in found if each.steps[len(head)] > 0 and each.steps[-1] <= most]
