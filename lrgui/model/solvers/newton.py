"""Newton's method. Near the weights w, the loss is about a bowl with the gradient g and the Hessian H.

The bowl's lowest point is w - d, where d solves Hd = g. A step forms H, solves for d and searches along it:
`newton_direction` does the first two, and `step_along` the third.
"""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.conjugate import conjugate_direction, is_wide_ridge
from lrgui.model.solvers.direction import Direction, NewtonState, centered
from lrgui.model.solvers.fallback import fallback_direction, needs_fallback
from lrgui.model.solvers.inverses import solve
from lrgui.model.solvers.lasso import lasso_direction
from lrgui.model.solvers.line_search import line_search, line_search_working, soften
from lrgui.model.solvers.notation import Heading, Math, Rule, Vectors
from lrgui.model.solvers.shortcut import estimated_hessian, may_take_shortcut
from lrgui.model.solvers.step import Searchable, StepError, TakenStep, Working

_ROUNDING_SLOPE = 1e-27  # a direction with a smaller slope is only rounding error
_ROUNDING_SHARE = 1e-14  # of d's largest entry; a smaller one is what rounding has left of 0


def newton(
    objective: Objective, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - t d, where t is 1 unless that would overshoot."""
    direction = newton_direction(objective, current, state)
    candidate, t, shrink = step_along(objective, current, direction.d, direction.slope)
    return candidate, NewtonState(direction, t, shrink, state.steps + 1)


def newton_direction(
    objective: Objective, current: Evaluation, state: NewtonState | None = None
) -> Direction:
    """Forms H and solves Hd = g. Every way of finding d is chosen here. A run's `state` allows a shortcut."""
    w, _, g = current
    l1, shortcut = objective.penalty.l1, None
    if state and may_take_shortcut(objective, state):  # only on large data
        if is_wide_ridge(objective, state) and (direction := conjugate_direction(objective, current)):
            return centered(objective, current, direction)
        shortcut = estimated_hessian(objective, current, state)

    H = shortcut.H if shortcut else objective.definite_hessian(w)
    if not shortcut and needs_fallback(objective, H):  # rounding would spoil d
        direction = fallback_direction(objective, w)
    elif l1 is not None:
        direction = Direction(*lasso_direction(H, g, w, l1), shortcut=shortcut)
    else:
        d = solve(H, g)
        direction = Direction.of(d, g, shortcut)
    return centered(objective, current, direction)


def step_along(
    objective: Searchable, current: Evaluation, d: Floats | None, slope: float
) -> tuple[Evaluation, float, float | None]:
    """Searches along d. Returns the new weights, t, and the factor if the weights were shrunk instead."""
    candidate, t = (current, 0.0) if d is None else line_search(objective, current, d, slope)
    if t < 1 / 16 or candidate.loss > 2 * objective.zero_loss:
        # Where the probabilities are saturated, H is near 0 and d is useless. Smaller weights mend that.
        shrunk, factor = _shrink(objective, current)
        if shrunk.loss < candidate.loss:
            return shrunk, 0.0, factor
    return candidate, t, None


def plain_newton(
    objective: Objective, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - d."""
    direction = newton_direction(objective, current)
    if direction.d is None:
        raise StepError
    return objective.evaluate(current.weights - direction.d), NewtonState(direction, t=1.0)


def normalized_newton(
    objective: Objective, current: Evaluation, state: NewtonState, options: object
) -> tuple[Evaluation, NewtonState]:
    """w - d / |min d|."""
    direction = newton_direction(objective, current)
    if direction.slope < _ROUNDING_SLOPE:  # dividing would blow rounding errors up to a whole step
        return current, NewtonState(direction)
    d = direction.d
    if d is None or abs(d.min()) <= _ROUNDING_SHARE * np.abs(d).max():  # a division by 0
        raise StepError
    divisor = abs(d.min())
    return objective.evaluate(current.weights - d / divisor), NewtonState(direction, t=1 / divisor)


def _shrink(objective: Searchable, current: Evaluation) -> tuple[Evaluation, float]:
    """The weights halved for as long as that lowers the loss, and the factor."""
    current, factor = soften(objective, current)
    while (halved := objective.evaluate(current.weights / 2)).loss < current.loss * (1 - 1e-6):
        current, factor = halved, factor / 2
    return current, factor


def newton_working(step: TakenStep[NewtonState]) -> Working:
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
    yield Math("w′ = f w,   f = #", shrink)
    yield from step.update()


def plain_newton_working(step: TakenStep[NewtonState]) -> Working:
    yield Rule("w′ = w − d,   H d = g")
    yield from _direction_working(step)
    if (d := step.new_state.direction.d) is not None:
        yield Message("The step length is always 1.")
        yield from step.update(("d", d))


def normalized_newton_working(step: TakenStep[NewtonState]) -> Working:
    d, t = step.new_state.direction.d, step.new_state.t
    yield Rule("w′ = w − [d;|min d|],   H d = g")
    yield from _direction_working(step)
    if d is not None:
        yield Heading(Message("The step length"))
        if t:
            yield Math("min d = #", d.min())
            yield Math("t = 1 / |min d| = 1 / # = #", abs(d.min()), t)
        else:
            yield Message("The gradient is 0 but for rounding, so the weights stay.")
        yield from step.update(("t d", t * d))


def _direction_working(step: TakenStep[NewtonState]) -> Working:
    d, g = step.new_state.direction.d, step.g
    yield Heading(Message("The direction"))
    if d is None:
        yield Message("H is singular, or so near 0 that Hd = g has no usable solution.")
    elif step.l1:
        yield Message("With L1, d is the lowest point of this lasso problem, in which b has no penalty:")
        yield Rule("[1;2] d · H d − g · d + [λ_1;n] Σ |w − d|")
        yield Math("λ_1 / n = #", step.l1)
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
        if direction.shortcut and not direction.shortcut.H.size:
            yield Message("d nearly solves Hd = g. To check it, multiply each row of H by d.")
        else:
            yield Message("d solves Hd = g. To check it, multiply each row of H by d.")
        yield Vectors(("d", d), ("H d", step.H @ d), ("g", g), has_result=False)
