"""What training minimizes: the mean loss of all points, plus the penalty.

With counts c, everything is as if point i stood there c_i times, and n = sum(c):

    loss     = sum(c * each point's loss) / n  +  penalty
    gradient = X (c * residuals) / n           +  l2/n w       the L1 term is left to the solver
    Hessian  = the loss's Hessian / n          +  l2/n I

X is the design, with a column for each point. binary.py and softmax.py give each point's loss and residuals.
Nothing here solves anything.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Labels, Rows
from lrgui.model.features.design import Block, Design
from lrgui.model.loss.layout import Layout
from lrgui.model.loss.penalty import NO_PENALTY, Penalty

EPSILON = float(np.finfo(np.float64).eps)
_MANY_POINTS = 1_000  # from here on, `total_loss_and_residuals` saves more time than it takes


class Evaluation(NamedTuple):
    """Some weights, and the objective there."""

    weights: Floats
    loss: float
    gradient: Floats


class Objective:
    """A function of the weights. It never changes, so any number of threads may share it."""

    def __init__(
        self, design: Design, y: Labels, counts: Floats | None, layout: Layout, penalty: Penalty = NO_PENALTY
    ) -> None:
        """`y` counts the layout's own classes from 0."""
        self.design, self.y, self.counts, self.layout, self.penalty = design, y, counts, layout, penalty
        self.rows = design.rows
        self.n = float(design.rows if counts is None else counts.sum())
        self.zero_loss = math.log(len(layout.classes))  # of zero weights, which make the classes equal
        self._loss, self._shape = layout.loss, layout.shape
        self._targets = self._loss.targets(y, len(layout.classes))

    def evaluate(self, weights: Floats) -> Evaluation:
        """The loss and its gradient at these weights."""

        def block_sums(block: Block) -> tuple[float, Floats]:
            loss, residuals = self._total_loss_and_residuals(weights, block)
            return loss, residuals.dot(block.columns.T)

        sums = self.design.map(block_sums)
        loss, gradient = sums[0]
        for block_loss, block_gradient in sums[1:]:
            loss, gradient = loss + block_loss, gradient + block_gradient
        loss = float(loss) / self.n + self.penalty.value(weights)
        gradient = gradient.ravel() / self.n
        if self.penalty.l2 is not None:
            gradient += self.penalty.l2 * weights
        return Evaluation(weights, loss, gradient)

    def hessian(self, weights: Floats, dtype: type[np.floating] = np.float64, stride: int = 1) -> Floats:
        """For a quicker estimate, multiply in single precision, or take only every so many points."""
        shaped = weights.reshape(self._shape).astype(dtype, copy=False)

        def block_hessian(block: Block) -> Floats:
            X = block.columns.astype(dtype, copy=False)
            z = shaped.dot(X)
            if self.counts is not None:
                X = X * np.sqrt(self.counts[block.rows], dtype=dtype)
            return self._loss.hessian(X, z)

        first, *others = self.design.map_sample(block_hessian, stride)
        hessian = sum(others, first.astype(np.float64, copy=False)) * (stride / self.n)
        if self.penalty.l2 is not None:
            hessian.flat[:: len(hessian) + 1] += self.penalty.l2  # the diagonal
        return hessian

    def definite_hessian(
        self, weights: Floats, dtype: type[np.floating] = np.float64, stride: int = 1
    ) -> Floats:
        """The Hessian, made invertible where there are three or more classes.

        Moving all their weights alike changes no probability, so H is singular. Curvature is added along
        those moves, which keeps the d of Hd = g from making them. L1 has need of them, and gets H as it is.
        """
        H, layout = self.hessian(weights, dtype, stride), self.layout
        if layout.is_binary or self.penalty.l1 is not None:
            return H
        curvature = layout.shaped(H.diagonal()).sum(axis=0) / layout.row_count**2
        by_class: Floats = H.reshape(2 * layout.shape) + np.diag(curvature)[:, None]
        return by_class.reshape(H.shape)

    def hessian_roots(self, weights: Floats) -> Iterator[Floats]:
        """For each block B, such that the sum of B B' is the Hessian without the penalty."""
        for rows, X in self.design.blocks:
            shares = (1.0 if self.counts is None else self.counts[rows]) / self.n
            yield self._loss.hessian_root(X * np.sqrt(shares), weights.reshape(self._shape).dot(X))

    def of_rows(self, rows: Rows) -> "Objective":
        """The mean loss of these points alone, with the whole table's penalty."""
        counts = None if self.counts is None else self.counts[rows]
        return Objective(self.design.take(rows), self.y[rows], counts, self.layout, self.penalty)

    def gradient_rounding(self, weights: Floats) -> Floats:
        """About how far rounding can move each entry of the gradient."""
        sizes = self.design.map(
            lambda block: abs(self._losses_and_residuals(weights, block)[1]) @ abs(block.columns).T
        )
        return np.ravel(sum(sizes) * (EPSILON / self.n))

    def rounding(self, evaluation: Evaluation) -> float:
        """About how far rounding, in the sum and in the scores, can move this loss."""
        weights, summed = evaluation.weights, self.design.blocks[0].rows.stop
        roundings: float = 4 + summed / 16  # equal points round alike, so their errors add up
        return roundings * EPSILON * evaluation.loss + float(abs(weights) @ self.gradient_rounding(weights))

    def largest_score_change(self, d: Floats) -> float:
        """Of any point, when the weights change by d."""
        return float(max(self.design.map(lambda block: abs(d.reshape(self._shape).dot(block.columns)).max())))

    def _total_loss_and_residuals(self, weights: Floats, block: Block) -> tuple[float, Floats]:
        rows, X = block
        if self.counts is None and X.shape[1] >= _MANY_POINTS:
            z = weights.reshape(self._shape).dot(X)
            with np.errstate(over="ignore", invalid="ignore"):
                if sums := self._loss.total_loss_and_residuals(z, self._targets[..., rows]):
                    return sums
        losses, residuals = self._losses_and_residuals(weights, block)
        return losses.dot(X[-1]), residuals  # X ends in ones, and a dot product is the quickest sum

    def _losses_and_residuals(self, weights: Floats, block: Block) -> tuple[Floats, Floats]:
        rows, X = block
        z = weights.reshape(self._shape).dot(X)
        losses, residuals = self._loss.losses_and_residuals(z, self._targets[..., rows])
        if self.counts is None:
            return losses, residuals
        return losses * self.counts[rows], residuals * self.counts[rows]
