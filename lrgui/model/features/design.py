"""The design matrix: the solver's numbers for all points, with a row for each term and a last one of ones.

It is kept in blocks of points that fit in the cache, and `Design.map` shares them between cores.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import InputError
from lrgui.common.parallel import map_in_parallel
from lrgui.model.features.scaling import Scaling
from lrgui.model.features.terms import Terms
from lrgui.model.features.transform import Transform, write_terms

R = TypeVar("R")

_BLOCK_CELLS = 300_000  # enough work to be worth waking a thread for
_MOST_BLOCK_ROWS = 36_000  # so that the arrays with a value for each point stay in the cache too


class Block(NamedTuple):
    rows: slice  # which points it holds
    columns: Floats


class Design:
    """The numbers that `transform` makes of the points `x`. The functions below fill it."""

    def __init__(self, transform: Transform, x: Floats, threads: int = 1) -> None:
        self.transform, self.x, self._threads = transform, x, threads
        self.width, self.rows = width, rows = len(transform.terms) + 1, len(x)
        self.is_standardized = False
        self.largest = np.inf  # no number in it is larger in size
        count = -(-rows // min(_BLOCK_CELLS // width, _MOST_BLOCK_ROWS))
        self._length = length = -(-rows // count)
        self._cells = cells = np.empty(rows * width)  # block after block, each in one piece for BLAS
        self.blocks = [
            Block(slice(start, start + length), cells[start * width :][: length * width].reshape(width, -1))
            for start in range(0, rows, length)
        ]

    def map(self, work: Callable[[Block], R]) -> list[R]:
        return map_in_parallel(work, self.blocks, self._threads)

    def map_sample(self, work: Callable[[Block], R], stride: int) -> list[R]:
        """Like `map`, on one point in `stride`. What is left of neighboring blocks is joined."""
        if stride == 1:
            return self.map(work)

        def work_on_joined(blocks: list[Block]) -> R:
            first = blocks[0].rows.start
            parts = [columns[:, (first - rows.start) % stride :: stride] for rows, columns in blocks]
            return work(Block(slice(first, blocks[-1].rows.stop, stride), np.concatenate(parts, axis=1)))

        groups = [self.blocks[start : start + stride] for start in range(0, len(self.blocks), stride)]
        return map_in_parallel(work_on_joined, groups, self._threads)

    @cached_property
    def sizes(self) -> Floats:
        """Each row's root mean square."""
        if self.is_standardized:
            return np.ones(self.width)
        squares = sum(self.map(lambda block: np.vecdot(block.columns, block.columns)))
        return np.asarray(np.sqrt(squares / self.rows))

    @cached_property
    def in_single_precision(self) -> NDArray[np.float32]:
        """All columns, in one piece."""
        return np.hstack([block.columns for block in self.blocks], dtype=np.float32)

    def take(self, rows: Rows) -> "Design":
        """The design of these points alone."""
        places = rows % self._length  # in their blocks
        starts = rows - places
        first_cells, lengths = starts * self.width + places, np.minimum(self.rows - starts, self._length)

        def fill(block: Block) -> None:
            cells = np.outer(np.arange(self.width), lengths[block.rows]) + first_cells[block.rows]
            block.columns[:] = self._cells.take(cells)

        design = Design(self.transform, self.x[rows], self._threads)
        design.map(fill)
        return design


def are_the_features(terms: Terms) -> bool:
    """Whether the terms are the dataset's numbers as they stand, and nothing else."""
    return terms.order == 1 and not terms.references and len(terms) == len(terms.features)


def design_under(transform: Transform, x: Floats, threads: int = 1) -> Design:
    def fill(block: Block) -> None:
        write_terms(transform.terms, transform.inputs, x[block.rows], block.columns)
        transform.scaling.apply_in_place(block.columns[:-1])

    design = Design(transform, x, threads)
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

    design = Design(Transform(terms, inputs, Scaling.uniform(len(terms))), x, threads)
    first, *others = design.map(fill_and_sum)
    sums = sum(others, first)
    mean, mean_square = sums[:, :-1] / sums[0, -1]
    scale = np.sqrt(np.abs(mean_square - mean * mean))
    if scale.min(initial=1.0) < limits.MIN_SPREAD:
        _scale_constants(design, scale)
    from_origin = Scaling(mean, scale)
    design.map(lambda block: from_origin.apply_in_place(block.columns[:-1]))
    design.transform = Transform(terms, inputs, Scaling(origin[:-1, 0] + mean, scale))
    design.is_standardized = True
    design.largest = float(sums[0, -1] / (1 if counts is None else counts.min())) ** 0.5  # squares sum to n
    return design, design.transform


def _scale_constants(design: Design, scale: Floats) -> None:
    is_flat = scale < limits.MIN_SPREAD
    if any(block.columns[:-1][is_flat].any() for block in design.blocks):
        raise InputError(
            "A feature varies by less than {limit:g}; give it in larger units.", limit=limits.MIN_SPREAD
        )
    scale[is_flat] = 1.0
