"""Newton's equations Hd = g, for one objective."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.lasso import lasso_direction
from lrgui.model.solvers.step import Searchable

_MOST_INFLATION = 1e8  # of the inverse's diagonal by nearly repeated terms; it then keeps some seven digits


class Direction(NamedTuple):
    d: Floats | None  # None where Hd = g has no finite solution
    slope: float  # g'd, which is how fast the loss falls along -d
    is_ill_conditioned: bool = False  # it was found in other coordinates, where rounding does less harm
    hessian: Floats | None = None  # the estimate of H that d solves, where it is not H itself
    shortcut: Message | None = None  # how that estimate was made


NO_DIRECTION = Direction(None, math.inf, is_ill_conditioned=True)


class Equations(Searchable, Protocol):
    """What the Newton solvers take in place of a bare objective."""

    def direction(self, current: Evaluation) -> Direction: ...


class NewtonEquations:
    """On the solver's own numbers. It serves one thread."""

    def __init__(
        self, objective: Objective, fallback: Callable[[Floats], Direction], *, is_raw: bool
    ) -> None:
        """`fallback` gives the direction at some weights where H is too ill-conditioned to invert."""
        self.objective, self.fallback, self._is_raw = objective, fallback, is_raw
        self.evaluate, self.rounding = objective.evaluate, objective.rounding
        self.zero_loss = objective.zero_loss
        self._solved: tuple[Evaluation, Direction] | None = None

    def direction(self, current: Evaluation) -> Direction:
        """The last one is kept, since the stopping rule and then the step both ask for it."""
        if not (self._solved and self._solved[0] is current):
            self._solved = current, self._centering(current, self._solve(current))
        return self._solved[1]

    def _centering(self, current: Evaluation, direction: Direction) -> Direction:
        """An L2 penalty is lowest where the classes' weights sum to zero, so the step goes there."""
        layout, (l2, l1), (weights, _, g) = self.objective.layout, self.objective.penalty, current
        if layout.is_binary or l2 is None or l1 is not None or direction.d is None:
            return direction
        d = layout.centered(direction.d) + (weights - layout.centered(weights)) * (l2 > 0)
        return direction._replace(d=d, slope=abs(float(g.dot(d))))

    def _solve(self, current: Evaluation) -> Direction:
        weights, _, g = current
        if (l1 := self.objective.penalty.l1) is not None:
            if self._is_raw:  # an offset can make a term nearly repeat the intercept
                return self.fallback(weights)
            return Direction(*lasso_direction(self.objective.hessian(weights), g, weights, l1))
        inverse = inverse_hessian(self.objective, weights)
        return self.fallback(weights) if inverse is None else checked(inverse.dot(g), g)


def inverse_hessian(objective: Objective, weights: Floats) -> Floats | None:
    """None where rounding would spoil it."""
    H = definite_hessian(objective, objective.hessian(weights))
    try:
        inverse: Floats = np.linalg.inv(H)  # type: ignore[assignment]
    except np.linalg.LinAlgError:
        return None
    inflation = (inverse.diagonal() * H.diagonal()).tolist()
    return inverse if min(inflation) > 0.5 and sum(inflation) < _MOST_INFLATION else None


def definite_hessian(objective: Objective, H: Floats) -> Floats:
    """Moving all classes' weights alike changes no probability, so with many classes H is singular.

    Curvature is added along those moves, and `_centering` takes care of them.
    """
    layout = objective.layout
    if layout.is_binary:
        return H
    curvature = layout.shaped(H.diagonal()).sum(axis=0) / layout.row_count**2
    by_class: Floats = H.reshape(2 * layout.shape) + np.diag(curvature)[:, None]
    return by_class.reshape(H.shape)


def checked(d: Floats, g: Floats, *, is_ill_conditioned: bool = False) -> Direction:
    is_in_range = d.dot(d) < limits.MAX_WEIGHT**2
    return Direction(d, abs(float(g.dot(d))), is_ill_conditioned) if is_in_range else NO_DIRECTION
