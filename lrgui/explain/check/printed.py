"""The user's weights as they were handed in, and how many of their digits can be trusted."""

from typing import Any, NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message

_MOST_DIGITS = 9
_FEWEST_DIGITS = 3  # a row that looks shorter, such as 0.5 0 1, has only dropped its zeros
_ARITHMETIC = 5e-7  # of a row's largest weight: allows for single precision, and for sums in another order


class Printed(NamedTuple):
    weights: Floats  # a row for each print, in the user's own order
    iterations: Floats  # the number that was printed with each row, or NaN

    @classmethod
    def of(cls, given: Any, names: tuple[str, ...]) -> "Printed":
        """From an array of any likely shape. `names` are those of the weights that the model needs."""
        weights, iterations = given if isinstance(given, Printed) else (_as_table(given, len(names)), None)
        if weights.shape[1] == len(names) + 1 and _counts_up(weights[:, 0]):
            weights, iterations = weights[:, 1:], weights[:, 0]
        elif weights.shape[1] != len(names) == len(weights):
            weights, iterations = weights.T, None
        if weights.shape[1] != len(names):
            raise wrong_count(Message("Each row"), weights.shape[1], names)
        for row in np.flatnonzero(~(abs(weights) <= limits.MAX_WEIGHT).all(axis=1))[:1]:
            raise InputError(
                "Row {row:,} of the weights has NaN, infinity or a number past {limit:g}. "
                "Check the rows before it, or lower your learning rate.",
                row=int(row) + 1,
                limit=limits.MAX_WEIGHT,
            )
        limits.check_model_size(0, len(names), len(names), len(weights) - 1)
        return cls(weights, np.full(len(weights), np.nan) if iterations is None else iterations)

    @property
    def is_whole(self) -> bool:
        return bool((self.weights == np.trunc(self.weights)).all())

    @property
    def is_numbered(self) -> bool:
        return not np.isnan(self.iterations).all()

    def jumps_about(self) -> bool:
        """At a rate that does not overshoot, each row is nearer to the last one than the row before it."""
        distances = np.linalg.norm(self.weights[1:] - self.weights[-1], axis=1)
        noise = 4 * np.linalg.norm(self.rounding()[-1])
        return bool((distances[1:] > 1.01 * distances[:-1] + noise).any())

    def rounding(self) -> Floats:
        """How far each weight may be from the one that the user's program held.

        It is read off the values, so that it serves for text and for rounded arrays alike. A row was cut
        either to some decimals or to some significant digits, and the coarser of the two is allowed for.
        """
        sizes = abs(self.weights)
        arithmetic: Floats = _ARITHMETIC * sizes.max(axis=1, keepdims=True) + np.full_like(sizes, 1e-100)
        if self.is_whole:
            return arithmetic
        is_zero = sizes < 1e-100
        exponents = np.floor(np.log10(np.where(is_zero, 1.0, sizes)))
        digits = np.full(sizes.shape, 17)
        for count in range(_MOST_DIGITS, 0, -1):
            shifted = sizes * 10.0 ** (count - 1 - exponents)
            digits[abs(shifted - shifted.round()) < 1e-6] = count
        by_decimals = 10.0 ** -_most_in_row(digits - 1 - exponents)
        by_digits = np.where(is_zero, 0.0, 10.0 ** (exponents + 1 - _most_in_row(digits)))
        rounding: Floats = np.maximum(by_decimals, by_digits) / 2 + arithmetic
        return rounding


def wrong_count(where: Message, count: int, names: tuple[str, ...]) -> InputError:
    return InputError(
        "{where} has {count:,} numbers, but this model has {needed:,} weights: {names}. "
        "Print them all, with the intercept first or last.",
        where=where,
        count=count,
        needed=len(names),
        names=", ".join(names if len(names) <= 12 else (*names[:10], "…", names[-1])),
    )


def _as_table(given: Any, size: int) -> Floats:
    try:
        array = np.array(given, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError):
        raise InputError("The weights must be numbers, with as many in each row.") from None
    if not array.size:
        raise InputError("There are no weights to check.")
    return array.reshape(1 if array.ndim == 1 or array.size == size else len(array), -1)


def _counts_up(column: Floats) -> bool:
    steps = np.diff(column)
    is_whole = (column == np.trunc(column)).all() and column[0] >= 0
    return bool(is_whole and len(steps) and (steps >= 0).all() and (steps[1:-1] > 0).all() and steps.any())


def _most_in_row(counts: Any) -> Any:
    return np.maximum(counts.max(axis=1, keepdims=True), min(counts.max(), _FEWEST_DIGITS))
