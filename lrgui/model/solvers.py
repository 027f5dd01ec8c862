"""One step of each solver, from the point `here` to the next. g is the gradient, and d solves Hd = g."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lrgui.model.arrays import Floats
from lrgui.model.objective import Point, Surface, is_in_range

if TYPE_CHECKING:
    from lrgui.model.settings import Settings

LN2 = math.log(2)  # the loss of zero weights, which know nothing
SOFT_LOSS = 0.7


class StepError(ArithmeticError):
    """The formula has no finite answer here."""


def gradient_descent(objective: Surface, here: Point, settings: "Settings") -> Point:
    """w - rate * g"""
    return objective.at(here.weights - settings.learning_rate * here.gradient)


def plain_newton(objective: Surface, here: Point, settings: "Settings") -> Point:
    """w - d"""
    return objective.at(here.weights - _direction(here))


def normalized_newton(objective: Surface, here: Point, settings: "Settings") -> Point:
    """w - d / abs(min(d))"""
    d = _direction(here)
    if not d.any():
        return here
    divisor = abs(float(d.min()))
    if divisor == 0 or not is_in_range(d / max(divisor, 1e-150)):
        raise StepError
    return objective.at(here.weights - d / divisor)


def newton(objective: Surface, here: Point, settings: object = None) -> Point:
    """w - t d, with t from a line search."""
    there, t = _line_search(objective, here)
    if t < 1 / 16 or there.loss > 2 * LN2:
        # Where the probabilities are saturated, H is near 0 and says nothing. Smaller weights revive it.
        shrunk = _shrink(objective, here)
        if shrunk.loss < there.loss:
            return shrunk
    return there


def soften(objective: Surface, here: Point) -> Point:
    """Halve the weights until the loss is at most 0.7. The boundary stays where it is."""
    while here.loss > SOFT_LOSS:
        # Scaling by s leaves a data loss of at least s (loss - ln 2), so these halvings cannot be too many.
        halvings = int(math.log2(max((here.loss - LN2) / SOFT_LOSS, 2)))
        here = objective.at(here.weights / 2.0**halvings)
    return here


def _direction(here: Point) -> Floats:
    if here.direction is None:
        raise StepError
    return here.direction


def _line_search(objective: Surface, here: Point) -> tuple[Point, float]:
    """Backtrack until the loss falls enough (Nocedal and Wright, Numerical Optimization, algorithm 3.1)."""
    if here.direction is not None:
        slope = float(here.gradient.dot(here.direction))
        if slope == 0:
            return here, 1.0
        rounding = 1e-15 * here.loss
        t = 1.0
        for _ in range(30):
            there = objective.at(here.weights - t * here.direction)
            if there.loss <= here.loss - 1e-4 * t * slope + rounding:
                return there, t
            # Far out the loss grows in proportion to t, so a wild overshoot is undone in one go.
            t *= min(0.5, 4 * (1 + here.loss) / there.loss) if there.loss > 0 else 0.5
    return here, 0.0


def _shrink(objective: Surface, here: Point) -> Point:
    here = soften(objective, here)
    while (halved := objective.at(here.weights / 2)).loss < here.loss * (1 - 1e-6):
        here = halved
    return here


@dataclass(frozen=True)
class Solver:
    name: str
    title: str
    summary: str
    step: Callable[[Surface, Point, "Settings"], Point]
    uses_learning_rate: bool = False
    uses_hessian: bool = False
    comes_to_rest: bool = False  # its steps vanish so fast that it can stop on their size


SOLVERS = {
    solver.name: solver
    for solver in (
        Solver(
            "gd",
            "Gradient descent",
            "Steps downhill by the learning rate times the gradient.",
            gradient_descent,
            uses_learning_rate=True,
        ),
        Solver(
            "newton",
            "Newton",
            "Uses the curvature, and shortens a step that would overshoot. Always finds the best fit.",
            newton,
            uses_hessian=True,
            comes_to_rest=True,
        ),
        Solver(
            "newton-plain",
            "Newton, plain",
            "Takes the full Newton step every time, so it can blow up from a poor start.",
            plain_newton,
            uses_hessian=True,
            comes_to_rest=True,
        ),
        Solver(
            "newton-normalized",
            "Newton, normalized",
            "Divides the Newton step by its smallest component, so it often hovers and never settles.",
            normalized_newton,
            uses_hessian=True,
        ),
    )
}
