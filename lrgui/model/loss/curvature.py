"""The Hessian as something to multiply by, which takes far less work than to form it.

A change v of the weights changes the scores by u = v X, and so the residuals by p (u - sum(p u)), where the
sum is over the rows of weights. For two classes that is p (1 - p) u. It is all in single precision.
"""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.model.features.design import Block
from lrgui.model.loss.objective import Objective
from lrgui.model.loss.products import gram


def single_precision_blocks(objective: Objective) -> list[Block]:
    return objective.design.map(lambda block: Block(block.rows, block.columns.astype(np.float32)))


class Curvature:
    """H at some weights, with its L2 penalty. The vectors here have a row for each row of weights."""

    def __init__(self, objective: Objective, blocks: list[Block], weights: Floats) -> None:
        """`blocks` are the objective's `single_precision_blocks`."""
        layout, l2, counts = objective.layout, objective.penalty.l2, objective.counts
        shaped = layout.shaped(weights).astype(np.float32)
        z = np.hstack([shaped.dot(block.columns) for block in blocks])
        p = layout.loss.probabilities(z)[-layout.row_count :]
        shares = p * np.asarray((1.0 if counts is None else counts) / objective.n, np.float32)  # of the mean
        self._blocks = [(X, p[:, rows].copy(), shares[:, rows].copy()) for rows, X in blocks]
        self._l2 = np.zeros(layout.width) if l2 is None else l2[: layout.width]

    def times(self, v: Floats) -> Floats:
        """Hv."""
        product, single = self._l2 * v, v.astype(np.float32)
        for X, p, shares in self._blocks:
            check_cancelled()
            u = single.dot(X)
            product += (shares * (u - (p * u).sum(axis=0))).dot(X.T)
        return product

    def class_blocks(self) -> Floats:
        """For each row of weights, the part of H that pairs its own weights with each other."""
        sums = np.diag(self._l2)
        for X, p, shares in self._blocks:
            check_cancelled()
            sums = sums + np.array([gram(X * root) for root in np.sqrt(shares * (1 - p))])
        return sums
