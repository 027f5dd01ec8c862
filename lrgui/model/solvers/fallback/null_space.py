"""Linear algebra on columns that come in blocks and carry rounding errors."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.model.loss.objective import EPSILON

ROUNDINGS = 64  # how many roundings a value may have behind it and still count as 0


class Rounded(NamedTuple):
    """Some columns, and a bound on each entry's rounding error."""

    columns: Floats
    errors: Floats


def triangular_factor(blocks: Iterable[Floats], width: int) -> Floats:
    """R with R'R = the sum of B B'. It keeps the half of the digits that this sum would lose."""
    factor = np.zeros((width, width))
    for block in blocks:
        check_cancelled()
        factor[:] = np.linalg.qr(np.vstack([block.T, factor]), mode="r")
    return factor


def null_space(blocks: Callable[[], Iterable[Rounded]], width: int) -> Floats:
    """Directions, one a row, that are at a right angle to each column as far as its own rounding can tell."""

    def of_equal_size() -> Iterator[Rounded]:
        for columns, errors in blocks():
            sizes = abs(columns).max(axis=0)
            yield Rounded(columns / sizes, errors / sizes)

    _, singular, directions = np.linalg.svd(
        triangular_factor((each.columns for each in of_equal_size()), width)
    )
    noise = np.sqrt(sum((each.errors**2).sum(axis=1) for each in of_equal_size()))
    is_null = singular <= abs(directions) @ noise + ROUNDINGS * EPSILON * singular[0]
    null, inverse = directions[is_null], directions[~is_null] / singular[~is_null, None]
    pivots(null)  # so that a direction that has no need of some term is exactly 0 there
    if not len(null):
        return np.empty((0, width))
    # The SVD is exact only next to a column's largest entry. One step of refinement mends that.
    null -= sum(null @ columns @ columns.T for columns, _ in of_equal_size()) @ inverse.T @ inverse
    # A tiny entry may be real, or rounding's trace of a 0. A far point can tell, so both are tried.
    both = np.array([np.where(abs(null) < ROUNDINGS * EPSILON, 0.0, null), null])
    holds = np.all(
        [(abs(both @ columns) <= abs(both) @ errors).all(axis=2) for columns, errors in blocks()], axis=0
    )
    proven: Floats = np.where(holds[0, :, None], *both)[holds.any(axis=0)]
    return proven


def pivots(rows: Floats) -> list[int]:
    """Gauss-Jordan elimination, in place. For each row, the column in which it is then 1 and the others 0."""
    columns = []
    for index, row in enumerate(rows):
        columns.append(int(abs(row).argmax()))
        row /= row[columns[-1]]
        others = np.arange(len(rows)) != index
        rows[others] -= np.outer(rows[others, columns[-1]], row)
    return columns
