"""Solvers that follow d, the solution of Hd = g."""

from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.model.loss.objective import Evaluation
from lrgui.model.solvers.equations import NO_DIRECTION, Direction, Equations
from lrgui.model.solvers.line_search import line_search, soften
from lrgui.model.solvers.step import StepError

_ROUNDING_SLOPE = 1e-27


class NewtonState(NamedTuple):
    direction: Direction = NO_DIRECTION
    t: float = 0.0  # the share of d that was taken
    shrink: float | None = None  # the factor on the weights, where they were shrunk instead


def newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    d, slope, *_ = direction = equations.direction(current)
    candidate, t = (current, 0.0) if d is None else line_search(equations, current, d, slope)
    if t < 1 / 16 or candidate.loss > 2 * equations.zero_loss:
        # Where the probabilities are saturated, H is near 0 and says nothing. Smaller weights revive it.
        shrunk, factor = _shrink(equations, current)
        if shrunk.loss < candidate.loss:
            return shrunk, NewtonState(direction, shrink=factor)
    return candidate, NewtonState(direction, t)


def plain_newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    d, *_ = direction = equations.direction(current)
    if d is None:
        raise StepError
    return equations.evaluate(current.weights - d), NewtonState(direction, 1.0)


def normalized_newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    d, slope, *_ = direction = equations.direction(current)
    if slope < _ROUNDING_SLOPE:  # dividing would blow rounding errors up to a whole step
        return current, NewtonState(direction)
    if d is None or np.abs(d).max() >= abs(d.min()) * limits.MAX_WEIGHT:
        raise StepError
    return equations.evaluate(current.weights - d / abs(d.min())), NewtonState(direction, 1 / abs(d.min()))


def _shrink(equations: Equations, current: Evaluation) -> tuple[Evaluation, float]:
    """The weights halved for as long as that lowers the loss, and the factor."""
    current, factor = soften(equations, current)
    while (halved := equations.evaluate(current.weights / 2)).loss < current.loss * (1 - 1e-6):
        current, factor = halved, factor / 2
    return current, factor
