"""The loss and its derivatives.

With z = Xw + b, p = sigmoid(z) and n rows:

    loss     = mean(log(1 + exp(z)) - y z)  +  l2/(2n) |w|^2  +  l1/n |w|_1
    gradient = X'(p - y) / n  +  l2/n w                        the L1 term is left to the solver
    Hessian  = X' diag(p (1 - p)) X / n  +  l2/n I

Weights are ordered features first, intercept last, and the intercept is never penalized. A *design* is the
table with a column of ones, transposed, and with the green rows negated. Then m = weights @ design says how
far each point is on its wrong side, its loss is log(1 + exp(m)), and one exp serves all three formulas.
"""

from typing import NamedTuple, Protocol

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import Poll, keep_going
from lrgui.model.loss.directions import lasso_direction, newton_direction
from lrgui.model.loss.sums import Sums


class Point(NamedTuple):
    """Some weights, and the objective there."""

    weights: Floats
    loss: float
    gradient: Floats
    hessian: Floats | None = None
    direction: Floats | None = None  # d in Hd = g; None where that has no finite solution
    slope: float = np.inf  # how fast the loss falls along -d


class Penalty(NamedTuple):
    """|ridge @ w|^2 / 2 + lasso @ |w|, in the coordinates of one design."""

    ridge: Floats | None = None
    lasso: Floats | None = None

    @property
    def is_none(self) -> bool:
        return self.ridge is None and self.lasso is None


NO_PENALTY = Penalty()


class Surface(Protocol):
    """All that a Newton solver or a line search needs of an objective."""

    def at(self, weights: Floats) -> Point: ...


class Objective:
    """The loss over one design. It owns buffers, so keep it to one thread."""

    def __init__(
        self,
        design: Floats,
        penalty: Penalty = NO_PENALTY,
        *,
        curved: bool = False,
        poll: Poll = keep_going,
        threads: int = 1,
    ) -> None:
        self.design = design
        self.penalty = penalty
        self.poll = poll
        self.rows = design.shape[1]
        self._sums = Sums(design, curved, poll, threads)
        self._ridge_hessian = None if penalty.ridge is None or not curved else penalty.ridge.T @ penalty.ridge

    def at(self, weights: Floats) -> Point:
        loss, gradient, hessian = self._sums.means(weights)
        ridge, lasso = self.penalty
        if ridge is not None:
            stretch = ridge.dot(weights)
            loss += float(stretch.dot(stretch)) / 2
            gradient += stretch.dot(ridge)
        if lasso is not None:
            loss += float(lasso.dot(abs(weights)))
        if hessian is None:
            return Point(weights, loss, gradient)
        if self._ridge_hessian is not None:
            hessian += self._ridge_hessian
        if lasso is not None:
            return Point(
                weights, loss, gradient, hessian, *lasso_direction(hessian, gradient, weights, lasso)
            )
        return Point(weights, loss, gradient, hessian, *newton_direction(hessian, gradient))

    def of_rows(self, rows: Rows | slice, *, curved: bool = False) -> "Objective":
        """The mean loss of these rows alone, with the whole table's penalty."""
        design = np.ascontiguousarray(self.design[:, rows])
        return Objective(design, self.penalty, curved=curved, poll=self.poll)

    def toward_zero(self, weights: Floats, rate: float) -> Floats:
        """L1's share of a descent step: each weight moves toward 0 by rate * l1/n, and stops there."""
        if self.penalty.lasso is None:
            return weights
        reach = rate * self.penalty.lasso
        shrunk: Floats = weights - np.clip(weights, -reach, reach)
        return shrunk
