"""The loss and its derivatives.

With z = Xw + b, p = sigmoid(z) and n rows:

    loss     = mean(log(1 + exp(z)) - y z)
    gradient = X'(p - y) / n
    Hessian  = X' diag(p (1 - p)) X / n

Weights are ordered features first, intercept last. A *design* is the table with a column of ones,
transposed, and with the green rows negated. Then m = weights @ design says how far each point is on its
wrong side, its loss is log(1 + exp(m)), and one exp for each point serves all three formulas.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from lrgui.model import limits
from lrgui.model.arrays import Floats

Poll = Callable[[], object]  # called often during long work; it may wait, or raise to cancel

BLOCK_ROWS = 10_000  # stays in the cache, and below the size at which BLAS starts threads
_EXP_LIMIT = 700.0  # exp overflows soon after; log(1 + exp(m)) has long been m
_FEW_WEIGHTS = 8  # up to here, dot products beat a matrix product
_ROUNDING_GRADIENT = 1e-14
_DAMPINGS = (0.0, 1e-14, 1e-10, 1e-6)


def keep_going() -> None:
    """The Poll of work that nobody cancels."""


class Point(NamedTuple):
    """Some weights, and the objective there."""

    weights: Floats
    loss: float
    gradient: Floats
    hessian: Floats | None = None
    direction: Floats | None = None  # d in Hd = g; None where that has no finite solution


class Surface(Protocol):
    """All that a solver needs of an objective."""

    def at(self, weights: Floats) -> Point: ...


class Objective:
    """The loss over one design, plus w' penalty w / 2. It owns buffers, so keep it to one thread."""

    def __init__(
        self, design: Floats, *, curved: bool, penalty: Floats | None = None, poll: Poll = keep_going
    ) -> None:
        self.design = design
        self.curved = curved
        self.penalty = penalty
        self.poll = poll
        size, self._rows = design.shape
        self._reach = np.maximum(design.max(axis=1), -design.min(axis=1))
        buffers = np.empty((3 + size * curved, min(self._rows, BLOCK_ROWS)))
        buffers[0] = 1.0
        self._blocks = []
        for start in range(0, self._rows, BLOCK_ROWS):
            block = design[:, start : start + BLOCK_ROWS]
            part = buffers[:, : block.shape[1]]
            self._blocks.append((block, part[0], part[1], part[2], part[3:]))

    def at(self, weights: Floats) -> Point:
        may_overflow = abs(weights).dot(self._reach) > _EXP_LIMIT
        loss, gradients, hessian = 0.0, [], None
        for block, ones, e, work, weighted in self._blocks:
            self.poll()
            m = np.matmul(weights, block, e)
            if may_overflow and m.max() > _EXP_LIMIT:
                clipped = np.minimum(m, _EXP_LIMIT)
                loss += np.subtract(m, clipped, work).dot(ones)
                m = clipped
            np.exp(m, e)
            loss += np.log1p(e, work).dot(ones)
            one_plus_e = np.add(e, ones, work)
            miss = np.divide(e, one_plus_e, e)  # |p - y|
            gradients.append(block @ miss)
            if self.curved:
                np.multiply(block, np.divide(miss, one_plus_e, work), weighted)
                part = outer_sums(weighted, block)
                hessian = part if hessian is None else hessian + part

        rows = float(self._rows)
        loss = float(loss) / rows
        gradient = (gradients[0] if len(gradients) == 1 else np.sum(gradients, axis=0)) / rows
        if self.penalty is not None:
            pull = self.penalty.dot(weights)
            loss += float(pull.dot(weights)) / 2
            gradient += pull
        if hessian is None:
            return Point(weights, loss, gradient)
        hessian /= rows
        if self.penalty is not None:
            hessian += self.penalty
        return Point(weights, loss, gradient, hessian, newton_direction(hessian, gradient))


def outer_sums(left: Floats, right: Floats) -> Floats:
    """left @ right.T, which some BLAS builds do five times slower for a few long rows."""
    sums: Floats = np.vecdot(left[:, None], right) if len(left) <= _FEW_WEIGHTS else left @ right.T
    return sums


def newton_direction(hessian: Floats, gradient: Floats) -> Floats | None:
    """Solve Hd = g, with the least damping that makes d point downhill."""
    if gradient.dot(gradient) < _ROUNDING_GRADIENT**2:
        return np.zeros_like(gradient)
    for damping in _DAMPINGS:
        damped = hessian + damping * hessian.trace() * np.eye(len(gradient)) if damping else hessian
        try:
            direction: Floats = np.linalg.solve(damped, gradient)
        except np.linalg.LinAlgError:
            continue
        if is_in_range(direction) and gradient.dot(direction) > 0:
            return direction
    return None


def is_in_range(weights: Floats) -> bool:
    return sum(map(abs, weights.tolist())) < limits.MAX_WEIGHT
