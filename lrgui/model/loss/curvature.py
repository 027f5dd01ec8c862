"""The Hessian as something to multiply by, which takes far less work than to form it.

A change v of the weights changes the scores by u = v X, and so the residuals by p (u - sum(p u)), where the
sum is over the rows of weights. For two classes that is p (1 - p) u. It is all in single precision.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks, check_cancelled
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import Objective
from lrgui.model.loss.products import gram

_MOST_MULTIPLICATIONS = 900_000


class Piece(NamedTuple):
    """Some points, in single precision."""

    X: NDArray[np.float32]
    shares: NDArray[np.float32]  # of the mean


def single_precision_pieces(objective: Objective) -> list[Piece]:
    """All points, in pieces so small that BLAS multiplies them by the weights without a copy."""
    counts = np.ones(objective.rows) if objective.counts is None else objective.counts

    def pieces(block: Block) -> list[Piece]:
        X, shares = block.columns, counts[block.rows] / objective.n
        cuts = blocks(len(shares), _MOST_MULTIPLICATIONS // objective.layout.size)
        return [Piece(X[:, rows].astype(np.float32), shares[rows].astype(np.float32)) for rows in cuts]

    return [piece for each in objective.design.map(pieces) for piece in each]


class Curvature:
    """H at some weights, with its L2 penalty. The vectors here have a row for each row of weights."""

    def __init__(self, objective: Objective, pieces: list[Piece], weights: Floats) -> None:
        layout, l2 = objective.layout, objective.penalty.l2
        shaped, self._pieces = layout.shaped(weights).astype(np.float32), []
        for X, shares in pieces:
            p = layout.loss.probabilities(shaped.dot(X))[-layout.row_count :]
            self._pieces.append((X, p, p * shares))
        self._l2 = np.zeros(layout.width) if l2 is None else l2[: layout.width]

    def times(self, v: Floats) -> Floats:
        """Hv."""
        product, single = self._l2 * v, v.astype(np.float32)
        for X, p, p_shares in self._pieces:
            check_cancelled()
            u = single.dot(X)
            product += (p_shares * (u - (p * u).sum(axis=0))).dot(X.T)
        return product

    def class_blocks(self) -> Floats:
        """For each row of weights, the part of H that pairs its own weights with each other."""
        sums = np.diag(self._l2)
        for X, p, p_shares in self._pieces:
            check_cancelled()
            sums = sums + np.array([gram(X * root) for root in np.sqrt(p_shares * (1 - p))])
        return sums
