"""Newton's method. Near the weights w, the loss is about a bowl with the gradient g and the Hessian H.

The bowl's lowest point is w - d, where d solves Hd = g. equations.py finds d; the solvers here step along it.
"""

from typing import NamedTuple

import numpy as np

from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation
from lrgui.model.solvers.equations import NO_DIRECTION, Direction, Equations
from lrgui.model.solvers.line_search import line_search, line_search_working, soften
from lrgui.model.solvers.notation import Formula, Heading, Rule, Vectors
from lrgui.model.solvers.step import Step, StepError, Working

_ROUNDING_SLOPE = 1e-27
_ROUNDING_SHARE = 1e-14  # of d's largest entry; a smaller one is what rounding has left of 0


class NewtonState(NamedTuple):
    direction: Direction = NO_DIRECTION
    t: float = 0.0  # the share of d that was taken
    shrink: float | None = None  # the factor on the weights, where they were shrunk instead


def newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - t d, where t is 1 unless that would overshoot."""
    direction = equations.direction(current)
    candidate, t = current, 0.0
    if direction.d is not None:
        candidate, t = line_search(equations, current, direction.d, direction.slope)
    if t < 1 / 16 or candidate.loss > 2 * equations.zero_loss:
        # Where the probabilities are saturated, H is near 0 and says nothing. Smaller weights revive it.
        shrunk, factor = _shrink(equations, current)
        if shrunk.loss < candidate.loss:
            return shrunk, NewtonState(direction, shrink=factor)
    return candidate, NewtonState(direction, t)


def plain_newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - d."""
    direction = equations.direction(current)
    if direction.d is None:
        raise StepError
    return equations.evaluate(current.weights - direction.d), NewtonState(direction, t=1.0)


def normalized_newton(
    equations: Equations, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - d / |min d|."""
    direction = equations.direction(current)
    if direction.slope < _ROUNDING_SLOPE:  # dividing would blow rounding errors up to a whole step
        return current, NewtonState(direction)
    d = direction.d
    if d is None or abs(d.min()) <= _ROUNDING_SHARE * np.abs(d).max():  # a division by 0
        raise StepError
    divisor = abs(d.min())
    return equations.evaluate(current.weights - d / divisor), NewtonState(direction, t=1 / divisor)


def _shrink(equations: Equations, current: Evaluation) -> tuple[Evaluation, float]:
    """The weights halved for as long as that lowers the loss, and the factor."""
    current, factor = soften(equations, current)
    while (halved := equations.evaluate(current.weights / 2)).loss < current.loss * (1 - 1e-6):
        current, factor = halved, factor / 2
    return current, factor


def newton_working(step: Step[NewtonState]) -> Working:
    t, shrink = step.new_state.t, step.new_state.shrink
    yield Rule("w′ = f w" if shrink else "w′ = w − t d" if step.l1 else "w′ = w − t d,   H d = g")
    yield from _direction_working(step)
    if not shrink:
        yield from line_search_working(step, step.new_state.direction.d, t)
        return
    yield Heading(Message("The step length"))
    yield Message(
        "The probabilities are so near 0 or 1 that H is a poor guide. Halving the weights until the "
        "loss stops falling does better than Newton's step, so the solver does that instead."
    )
    yield Formula("w′ = f w,   f = #", shrink)
    yield from step.update()


def plain_newton_working(step: Step[NewtonState]) -> Working:
    yield Rule("w′ = w − d,   H d = g")
    yield from _direction_working(step)
    if (d := step.new_state.direction.d) is not None:
        yield Message("The step length is always 1.")
        yield from step.update(("d", d))


def normalized_newton_working(step: Step[NewtonState]) -> Working:
    d, t = step.new_state.direction.d, step.new_state.t
    yield Rule("w′ = w − [d;|min d|],   H d = g")
    yield from _direction_working(step)
    if d is not None:
        yield Heading(Message("The step length"))
        if t:
            yield Formula("min d = #", d.min())
            yield Formula("t = 1 / |min d| = 1 / # = #", abs(d.min()), t)
        else:
            yield Message("The gradient is 0 but for rounding, so the weights stay.")
        yield from step.update(("t d", t * d))


def _direction_working(step: Step[NewtonState]) -> Working:
    d, g = step.new_state.direction.d, step.g
    yield Heading(Message("The direction"))
    if d is None:
        yield Message("H is singular, or so near 0 that Hd = g has no usable solution.")
    elif step.l1:
        yield Message("With L1, d is the lowest point of this lasso problem, in which b has no penalty:")
        yield Rule("[1;2] d · H d − g · d + [λ_1;n] Σ |w − d|")
        yield Formula("λ_1 / n = #", step.l1)
        yield Message(
            "To check it: Hd − g is this number with the sign of w − d, no larger in size where w − d is 0, "
            "and 0 for b."
        )
        product = step.H @ d
        excess = np.where(np.isclose(product, g, rtol=1e-9, atol=0), 0.0, product - g)  # b's is rounding
        checks = ("w − d", step.weights - d), ("H d", product), ("g", g), ("H d − g", excess)
        yield Vectors(("d", d), *checks, has_result=False)
    else:
        direction = step.new_state.direction
        if direction.shortcut and direction.hessian is None:
            yield Message("d nearly solves Hd = g. To check it, multiply each row of H by d.")
        else:
            yield Message("d solves Hd = g. To check it, multiply each row of H by d.")
        yield Vectors(("d", d), ("H d", step.H @ d), ("g", g), has_result=False)
