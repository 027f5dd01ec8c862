"""What every solver shares."""

import math
from typing import Any

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Point, Surface

LN2 = math.log(2)  # the loss of zero weights, which know nothing
SOFT_LOSS = 0.7

# A step returns the next point and its named working values. The next step gets them back as its memory,
# and the window shows them.
Notes = dict[str, Any]
Step = tuple[Point, Notes]


class StepError(ArithmeticError):
    """The formula has no finite answer here."""


def line_search(objective: Surface, here: Point, direction: Floats, slope: float) -> tuple[Point, float]:
    """Backtrack until the loss falls enough (Nocedal and Wright, Numerical Optimization, algorithm 3.1)."""
    rounding = 1e-15 * here.loss
    t = too_long = 1.0
    for _ in range(30):
        there = objective.at(here.weights - (direction if t == 1 else t * direction))
        if there.loss <= here.loss - 1e-4 * t * slope + rounding:
            return (
                (there, t) if too_long <= 2 * t else _regain(objective, here, direction, there, t, too_long)
            )
        too_long = t
        # Far out the loss grows in proportion to t, so a wild overshoot is undone in one go.
        t *= min(0.5, 4 * (1 + here.loss) / there.loss) if there.loss > 0 else 0.5
    return here, 0.0


def _regain(
    objective: Surface, here: Point, direction: Floats, there: Point, t: float, too_long: float
) -> tuple[Point, float]:
    """One far point that changes sides looks like a wild overshoot too, and then t was cut too much."""
    while too_long > 2 * t > 0:
        middle = math.sqrt(t) * math.sqrt(too_long)
        farther = objective.at(here.weights - middle * direction)
        if farther.loss < there.loss:
            there, t = farther, middle
        else:
            too_long = middle
    return there, t


def soften(objective: Surface, here: Point) -> tuple[Point, float]:
    """Halve the weights until the loss is at most 0.7. The boundary stays. Also returns the factor."""
    factor = 1.0
    while here.loss > SOFT_LOSS:
        # A halving takes at most three quarters off the loss above ln 2, so these cannot be too many.
        halvings = int(math.log(min(max((here.loss - LN2) / SOFT_LOSS, 4), 1e300), 4))
        here, factor = objective.at(here.weights / 2.0**halvings), factor / 2.0**halvings
    return here, factor
