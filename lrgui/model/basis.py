"""Coordinates in which Newton's equations are well conditioned, whatever the features' units.

Newton's step is the same in any linear coordinates, but its rounding errors are not. So curvature is
always measured on standardized features, decorrelated where they nearly repeat each other, and mapped back.
"""

from dataclasses import dataclass

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.objective import BLOCK_ROWS, Objective, Point, Poll, is_in_range, outer_sums
from lrgui.model.scaling import Scaling
from lrgui.model.solvers import StepError

_WELL_CONDITIONED = 1e-4  # the correlation matrix's smallest eigenvalue
_LEAST_REAL_SPREAD = 1e-10


@dataclass(frozen=True, eq=False)
class Basis:
    into: Floats  # basis weights = into @ the solver's weights
    back: Floats  # the solver's weights = back @ basis weights

    @property
    def is_complete(self) -> bool:
        """False when a feature is constant or repeats others, so that many weights give one model."""
        return bool(self.into.shape[0] == self.into.shape[1])

    def after(self, first: "Basis") -> "Basis":
        return Basis(self.into @ first.into, first.back @ self.back)


def decorrelate(design: Floats, scaling: Scaling, poll: Poll) -> tuple[Floats, Basis | None]:
    """A standardized design with its redundancy taken out (in place), and the way there if it had any."""
    columns = design[:-1]
    count, rows = columns.shape
    if np.linalg.eigvalsh(outer_sums(columns, columns))[0] > _WELL_CONDITIONED * rows:
        return design, None

    # QR, because the correlation matrix itself has lost half of the digits.
    triangle = np.empty((0, count))
    for start in range(0, rows, BLOCK_ROWS):
        poll()
        triangle = np.linalg.qr(np.vstack([triangle, columns[:, start : start + BLOCK_ROWS].T]), mode="r")
    _, singular, directions = np.linalg.svd(triangle, full_matrices=False)
    spread = singular / np.sqrt(rows)
    input_rounding = np.finfo(float).eps * np.abs(scaling.center) / scaling.scale * columns.any(axis=1)
    real = spread > np.maximum(np.abs(directions) @ input_rounding, _LEAST_REAL_SPREAD)

    kept = int(real.sum())
    into, back = np.zeros((kept + 1, count + 1)), np.zeros((count + 1, kept + 1))
    into[-1, -1] = back[-1, -1] = 1.0
    into[:-1, :-1] = directions[real] * spread[real, None]
    back[:-1, :-1] = directions[real].T / spread[real]
    for start in range(0, rows, BLOCK_ROWS):
        poll()
        block = design[:, start : start + BLOCK_ROWS]
        block[: kept + 1] = back.T @ block
    return design[: kept + 1], Basis(into, back)


class Rebased:
    """An objective that works in a basis, seen from the solver's coordinates."""

    def __init__(self, inner: Objective, basis: Basis) -> None:
        self._inner = inner
        self._basis = basis

    def at(self, weights: Floats) -> Point:
        into, back = self._basis.into, self._basis.back
        if not is_in_range(weights):
            raise StepError
        with np.errstate(over="ignore", invalid="ignore"):
            inner = self._inner.at(into.dot(weights))
            assert inner.hessian is not None
            direction = None if inner.direction is None else back.dot(inner.direction)
            return Point(
                weights,
                inner.loss,
                inner.gradient.dot(into),
                into.T.dot(inner.hessian).dot(into),
                direction if direction is not None and is_in_range(direction * 4) else None,
            )
