"""Newton's equations Hd = g, for one objective."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.lasso import lasso_direction
from lrgui.model.solvers.step import Searchable

# How much worse than its diagonal H may be conditioned, so that its inverse keeps six digits; or two.
_MOST_INFLATION = {np.float64: 1e8, np.float32: 1e4}


class Direction(NamedTuple):
    d: Floats | None  # None where Hd = g has no finite solution
    slope: float  # g'd, which is how fast the loss falls along -d
    is_ill_conditioned: bool = False  # it was found in other coordinates, where rounding does less harm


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
            self._solved = current, self._solve(current)
        return self._solved[1]

    def _solve(self, current: Evaluation) -> Direction:
        weights, _, g = current
        if (l1 := self.objective.penalty.l1) is not None:
            if self._is_raw:  # an offset can make a term nearly repeat the intercept
                return self.fallback(weights)
            return Direction(*lasso_direction(self.objective.hessian(weights), g, weights, l1))
        inverse = inverse_hessian(self.objective, weights)
        return self.fallback(weights) if inverse is None else checked(inverse.dot(g), g)


def inverse_hessian(
    objective: Objective, weights: Floats, dtype: type[np.floating] = np.float64
) -> Floats | None:
    """None where rounding would spoil it."""
    H, layout = objective.hessian(weights, dtype), objective.layout
    if not layout.is_binary:
        # Moving all classes' weights alike changes nothing, so H is singular. This rules such moves out.
        curvature = layout.shaped(H.diagonal()).mean(axis=0)
        if objective.penalty.l2 is not None:
            curvature[:-1] = 0.0
        H = H + np.kron(np.ones((layout.row_count,) * 2), np.diag(curvature))
    try:
        inverse = np.asarray(np.linalg.inv(H), np.float64)
    except np.linalg.LinAlgError:
        return None
    inflation = (inverse.diagonal() * H.diagonal()).tolist()
    return inverse if min(inflation) > 0.5 and sum(inflation) < _MOST_INFLATION[dtype] else None


def checked(d: Floats, g: Floats, *, is_ill_conditioned: bool = False) -> Direction:
    is_in_range = d.dot(d) < limits.MAX_WEIGHT**2
    return Direction(d, abs(float(g.dot(d))), is_ill_conditioned) if is_in_range else NO_DIRECTION
