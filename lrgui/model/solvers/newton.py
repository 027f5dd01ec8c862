"""Solvers that follow d, the solution of Hd = g."""

from lrgui.common.arrays import Floats
from lrgui.model.loss.directions import is_in_range
from lrgui.model.loss.objective import Point, Surface
from lrgui.model.solvers.step import LN2, Notes, Step, StepError, line_search, soften


def plain_newton(objective: Surface, here: Point, memory: Notes, settings: object) -> Step:
    return objective.at(here.weights - _direction(here)), {"t": 1.0}


def normalized_newton(objective: Surface, here: Point, memory: Notes, settings: object) -> Step:
    d = _direction(here)
    if not d.any():
        return here, {"t": 0.0}
    divisor = abs(float(d.min()))
    if divisor < 1e-150 or not is_in_range(d / divisor):
        raise StepError
    return objective.at(here.weights - d / divisor), {"t": 1 / divisor}


def newton(objective: Surface, here: Point, memory: Notes, settings: object) -> Step:
    there, t = (
        (here, 0.0) if here.direction is None else line_search(objective, here, here.direction, here.slope)
    )
    if t < 1 / 16 or there.loss > 2 * LN2:
        # Where the probabilities are saturated, H is near 0 and says nothing. Smaller weights revive it.
        shrunk, factor = _shrink(objective, here)
        if shrunk.loss < there.loss:
            return shrunk, {"shrink": factor}
    return there, {"t": t}


def _direction(here: Point) -> Floats:
    if here.direction is None:
        raise StepError
    return here.direction


def _shrink(objective: Surface, here: Point) -> tuple[Point, float]:
    here, factor = soften(objective, here)
    while (halved := objective.at(here.weights / 2)).loss < here.loss * (1 - 1e-6):
        here, factor = halved, factor / 2
    return here, factor
