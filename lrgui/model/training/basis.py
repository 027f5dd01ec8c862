"""Coordinates in which Newton's equations are well conditioned, whatever the features' units.

Newton's step is the same in any linear coordinates, but its rounding errors are not. So curvature is
always measured on standardized terms, decorrelated where they nearly repeat each other, and mapped back.
"""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Poll, blocks
from lrgui.model.features.scaling import Scaling
from lrgui.model.loss.directions import has_eigenvalues_above, is_in_range
from lrgui.model.loss.objective import Objective, Point
from lrgui.model.loss.sums import outer_sums
from lrgui.model.solvers.step import StepError

_WELL_CONDITIONED = 1e-6  # the correlation matrix's smallest eigenvalue
_LEAST_REAL_SPREAD = 1e-10
_STIFF = 10.0  # an L2 penalty's root, where a standardized term's own is at most 1/2


class Basis(NamedTuple):
    into: Floats  # basis weights = into @ the solver's weights
    back: Floats  # the solver's weights = back @ basis weights

    @property
    def is_complete(self) -> bool:
        """False when a term is constant or repeats others, so that many weights give one model."""
        return bool(self.into.shape[0] == self.into.shape[1])

    def then(self, other: "Basis") -> "Basis":
        return Basis(other.into @ self.into, self.back @ other.back)


def even_out(design: Floats, ridge: Floats | None) -> Basis | None:
    """Shrinks (in place) the terms whose penalty would drown the curvature of all others in rounding."""
    if ridge is None or (stiffness := np.abs(ridge).max(axis=0)).max() < _STIFF:
        return None
    factors = np.maximum(stiffness, 1.0)
    design /= factors[:, None]
    return Basis(np.diag(factors), np.diag(1 / factors))


def decorrelate(
    design: Floats, ridge: Floats | None, scaling: Scaling, poll: Poll
) -> tuple[Floats, Basis | None]:
    """A standardized design with its redundancy taken out (in place), and the way there if it had any.

    `scaling` is what standardized its terms, which tells how much of their spread is rounding.
    """
    columns = design[:-1]
    count, rows = columns.shape
    triangle = np.empty((0, count)) if ridge is None else ridge[:, :-1] * np.sqrt(rows)
    gram = None if ridge is None else triangle.T @ triangle
    for block in blocks(rows, poll):
        part = outer_sums(columns[:, block], columns[:, block])
        gram = part if gram is None else gram + part
    assert gram is not None
    if has_eigenvalues_above(gram, _WELL_CONDITIONED * rows):
        return design, None

    # QR, because the correlation matrix itself has lost half of the digits.
    for block in blocks(rows, poll):
        triangle = np.linalg.qr(np.vstack([triangle, columns[:, block].T]), mode="r")
    _, singular, directions = np.linalg.svd(triangle, full_matrices=False)
    spread = singular / np.sqrt(rows)
    real = np.ones(len(spread), dtype=bool)
    if ridge is None:
        rounding = np.finfo(float).eps * np.abs(scaling.center) / scaling.scale * columns.any(axis=1)
        real = spread > np.maximum(np.abs(directions) @ rounding, _LEAST_REAL_SPREAD)
    real &= spread > 1e-14 * spread[0]

    kept = int(real.sum())
    into, back = np.zeros((kept + 1, count + 1)), np.zeros((count + 1, kept + 1))
    into[-1, -1] = back[-1, -1] = 1.0
    into[:-1, :-1] = directions[real] * spread[real, None]
    back[:-1, :-1] = directions[real].T / spread[real]
    for block in blocks(rows, poll):
        design[: kept + 1, block] = back.T @ design[:, block]
    return design[: kept + 1], Basis(into, back)


class Rebased:
    """An objective that works in a basis, seen from the solver's coordinates."""

    def __init__(self, inner: Objective, basis: Basis) -> None:
        self._inner = inner
        self._basis = basis

    def at(self, weights: Floats) -> Point:
        into, back = self._basis
        if not is_in_range(weights):
            raise StepError
        with np.errstate(over="ignore", invalid="ignore"):
            inner = self._inner.at(into.dot(weights))
            assert inner.hessian is not None
            direction = None if inner.direction is None else back.dot(inner.direction)
            if direction is not None and self._inner.penalty.lasso is not None:
                to_zero = np.flatnonzero((inner.weights == inner.direction)[:-1])
                direction[to_zero] = weights[to_zero]  # the way there and back would leave 1e-17
            if direction is not None and not is_in_range(4 * direction):
                direction = None
            hessian = into.T.dot(inner.hessian).dot(into)
            return Point(weights, inner.loss, inner.gradient.dot(into), hessian, direction, inner.slope)
