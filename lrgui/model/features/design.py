"""The design matrix: the solver's numbers for all points, with a row for each term and a last one of ones.

It is kept in blocks of points that fit in the cache. Only here is work shared between cores.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError
from lrgui.common.parallel import map_in_parallel
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Terms
from lrgui.model.features.transform import Transform, write_terms

R = TypeVar("R")

_BLOCK_CELLS = 100_000
_FEWEST_BLOCK_ROWS = 500


class Block(NamedTuple):
    rows: slice  # which points it holds
    columns: Floats


class Design:
    def __init__(self, width: int, rows: int, threads: int = 1) -> None:
        self.width, self.rows, self._threads = width, rows, threads
        count = -(-rows // max(_BLOCK_CELLS // width, _FEWEST_BLOCK_ROWS))
        self._length = length = -(-rows // count)
        self._cells = np.empty((count, width, length))
        self.blocks = [
            Block(slice(start, start + length), self._cells[start // length, :, : rows - start])
            for start in range(0, rows, length)
        ]

    def map(self, work: Callable[[Block], R]) -> list[R]:
        if len(self.blocks) == 1:
            check_cancelled()
            return [work(self.blocks[0])]
        return map_in_parallel(work, self.blocks, self._threads)

    def sizes(self) -> Floats:
        """Each row's root mean square."""
        return np.asarray(
            np.sqrt(sum(self.map(lambda block: np.vecdot(block.columns, block.columns))) / self.rows)
        )

    def take(self, rows: Rows) -> "Design":
        """The design of these points alone."""
        design = Design(self.width, len(rows), self._threads)
        for part, columns in design.blocks:
            block, place = np.divmod(rows[part], self._length)
            columns[:] = self._cells[block, :, place].T
        return design


def design_under(transform: Transform, x: Floats, threads: int = 1) -> Design:
    def fill(block: Block) -> None:
        write_terms(transform.terms, transform.inputs, x[block.rows], block.columns)
        transform.scaling.apply_in_place(block.columns[:-1])

    design = Design(len(transform.terms) + 1, len(x), threads)
    design.map(fill)
    return design


def standardized_design(
    terms: Terms, inputs: Scaling | None, x: Floats, counts: Floats | None, threads: int = 1
) -> tuple[Design, Transform]:
    """A design whose terms have mean 0 and standard deviation 1. A constant one gets scale 1."""
    # Measured from one of the points, an offset costs no digits and a constant is exactly 0.
    origin, row = np.empty((len(terms) + 1, 1)), 0 if counts is None else counts.argmax()
    write_terms(terms, inputs, x[row : row + 1], origin)
    origin[-1] = 0

    def fill_and_sum(block: Block) -> Floats:
        rows, columns = block
        write_terms(terms, inputs, x[rows], columns)
        columns -= origin
        counted = columns if counts is None else columns * counts[rows]
        return np.array([counted.dot(columns[-1]), np.vecdot(counted, columns)])

    design = Design(len(terms) + 1, len(x), threads)
    first, *others = design.map(fill_and_sum)
    sums = sum(others, first)
    mean, mean_square = sums[:, :-1] / sums[0, -1]
    scale = np.sqrt(np.abs(mean_square - mean * mean))
    if scale.min(initial=1.0) < limits.MIN_SPREAD:
        _scale_constants(design, scale)
    from_origin = Scaling(mean, scale)
    design.map(lambda block: from_origin.apply_in_place(block.columns[:-1]))
    return design, Transform(terms, inputs, Scaling(origin[:-1, 0] + mean, scale))


def _scale_constants(design: Design, scale: Floats) -> None:
    is_flat = scale < limits.MIN_SPREAD
    if any(block.columns[:-1][is_flat].any() for block in design.blocks):
        raise InputError(
            "A feature varies by less than {limit:g}; give it in larger units.", limit=limits.MIN_SPREAD
        )
    scale[is_flat] = 1.0
