"""The user's weights and costs as they were handed in, and how many of their digits can be trusted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows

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

        It is read off the values, so that it serves for text and for rounded arrays alike. A row was cut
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
        by_decimals = 10.0 ** -self._most_in_row(digits - 1 - exponents)
        by_digits = np.where(is_zero, 0.0, 10.0 ** (exponents + 1 - self._most_in_row(digits)))
        rounding: Floats = np.maximum(by_decimals, by_digits) / 2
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
