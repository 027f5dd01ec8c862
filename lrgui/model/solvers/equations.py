"""Newton's equations Hd = g, for one objective."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.inverses import accurate_inverse, root_of_inverse
from lrgui.model.solvers.lasso import lasso_direction
from lrgui.model.solvers.step import Searchable

LEVEL_SLOPE = 1e-18  # this step would change the weights in their ninth digit


class Direction(NamedTuple):
    d: Floats | None  # None where Hd = g has no finite solution
    slope: float  # g'd, which is how fast the loss falls along -d
    is_ill_conditioned: bool = False  # it was found in other coordinates, where rounding does less harm
    hessian: Floats | None = None  # the estimate of H that d solves, where it is not H itself
    shortcut: Message | None = None  # how that estimate was made


NO_DIRECTION = Direction(None, math.inf, is_ill_conditioned=True)


class Solved(NamedTuple):
    at: Evaluation
    direction: Direction


class Equations(Searchable, Protocol):
    """What the Newton solvers take in place of a bare objective."""

    def direction(self, current: Evaluation) -> Direction: ...


class NewtonEquations:
    """An objective that can also solve Hd = g. It remembers its last answer, so it serves one thread."""

    def __init__(
        self, objective: Objective, fallback: Callable[[Floats], Direction], *, is_raw: bool
    ) -> None:
        """`fallback` gives the direction where H is too ill-conditioned. `is_raw`: not standardized."""
        self.objective, self.fallback, self._is_raw = objective, fallback, is_raw
        self.evaluate, self.rounding = objective.evaluate, objective.rounding
        self.zero_loss = objective.zero_loss
        self._last: Solved | None = None

    def direction(self, current: Evaluation) -> Direction:
        """Newton's direction. The last is kept, since the stopping rule and the step both ask for it."""
        if self._last is None or self._last.at is not current:
            self._last = Solved(current, self._centering(current, self._solve(current)))
        return self._last.direction

    def confirmed_direction(self, current: Evaluation) -> Direction:
        """The direction by which to judge that the optimum is reached."""
        return self.direction(current)

    def _centering(self, current: Evaluation, direction: Direction) -> Direction:
        """An L2 penalty is lowest where the classes' weights sum to zero, so the step goes there."""
        layout, penalty, d = self.objective.layout, self.objective.penalty, direction.d
        if layout.is_binary or penalty.l2 is None or penalty.l1 is not None or d is None:
            return direction
        penalized = current.weights * (penalty.l2 > 0)
        centering = penalized + layout.centered(d - penalized)
        slope = direction.slope + float(current.gradient.dot(centering - d))
        return direction._replace(d=centering, slope=abs(slope))

    def _solve(self, current: Evaluation) -> Direction:
        """Forms H and solves Hd = g. On large data, estimated.py and conjugate.py do it in less time."""
        weights, g = current.weights, current.gradient
        l1 = self.objective.penalty.l1
        if l1 is not None and self._is_raw:  # an offset can make a term nearly repeat the intercept
            return self.fallback(weights)
        H = self.objective.hessian(weights)
        if l1 is not None:
            return Direction(*lasso_direction(H, g, weights, l1))
        H = definite_hessian(self.objective, H)
        if self._is_raw:  # terms in unlike units would mislead the pivoting of a plain inverse
            root = root_of_inverse(H)
            return self.fallback(weights) if root is None else checked(root @ g @ root, g)
        inverse = accurate_inverse(H)
        return self.fallback(weights) if inverse is None else checked(inverse.dot(g), g)


def definite_hessian(objective: Objective, H: Floats) -> Floats:
    """H, made invertible where there are three or more classes.

    Moving all their weights alike changes no probability, so H is singular. Curvature is added along those
    moves, which keeps d from making them.
    """
    layout = objective.layout
    if layout.is_binary:
        return H
    curvature = layout.shaped(H.diagonal()).sum(axis=0) / layout.row_count**2
    by_class: Floats = H.reshape(2 * layout.shape) + np.diag(curvature)[:, None]
    return by_class.reshape(H.shape)


def checked(d: Floats, g: Floats, *, is_ill_conditioned: bool = False) -> Direction:
    """The direction d, unless it is too long to step along."""
    is_in_range = d.dot(d) < limits.MAX_WEIGHT**2
    return Direction(d, abs(float(g.dot(d))), is_ill_conditioned) if is_in_range else NO_DIRECTION
