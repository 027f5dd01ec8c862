"""Shortening a step, or the weights themselves, until the loss is low enough."""

import math
from typing import Any

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation
from lrgui.model.solvers.notation import Heading, Math
from lrgui.model.solvers.step import Searchable, TakenStep, Working

_ENOUGH = 1e-4  # of the fall in the loss that the slope promises
_LAST_DIGITS = 1e-15  # of a loss, which rounding alone can change
_SOFT_MARGIN = 0.7 - math.log(2)  # so that two classes are softened to a loss of 0.7


def line_search(
    objective: Searchable, current: Evaluation, d: Floats, slope: float
) -> tuple[Evaluation, float]:
    """The step w - t d, with t cut back until the loss falls enough; and that t.

    `slope` is how fast the loss falls along -d.
    See Nocedal and Wright, Numerical Optimization, algorithm 3.1.
    """
    t = rejected = 1.0
    for _ in range(70):
        candidate = objective.evaluate(current.weights - t * d)
        shortfall = candidate.loss - (current.loss - _ENOUGH * t * slope)
        if shortfall <= _LAST_DIGITS * current.loss:
            break
        # Rounding in the scores may explain a little more. To estimate it takes a pass over the data.
        if shortfall < 1e-5 and shortfall <= objective.rounding(current):
            break
        rejected = t
        # Far out the loss grows in proportion to t, so a wild overshoot is undone in one go.
        t *= min(0.5, 4 * (1 + current.loss) / candidate.loss) if candidate.loss > 0 else 0.5
    else:
        return current, 0.0
    # Bisect between t and the last rejected step. One outlier can make backtracking cut t far too much.
    while rejected > 2 * t > 0:
        middle = math.sqrt(t) * math.sqrt(rejected)
        farther = objective.evaluate(current.weights - middle * d)
        if farther.loss < candidate.loss:
            candidate, t = farther, middle
        else:
            rejected = middle
    return candidate, t


def line_search_working(step: TakenStep[Any], d: Floats | None, t: float) -> Working:
    yield Heading(Message("The step length"))
    if t == 1:
        yield Message("The full step passes the line search's test of the loss, so it is taken.")
    elif t:
        yield Message("The full step does not lower the loss enough, so it is shortened until it does.")
    else:
        yield Message("No step was found that lowers the loss, so the weights stay.")
    yield Math("t = #", t)
    yield from step.update(("t d", 0.0 if d is None else t * d))


def soften(objective: Searchable, current: Evaluation) -> tuple[Evaluation, float]:
    """The weights halved until their loss is about that of zero weights, and the factor.

    The boundary stays where it is.
    """
    factor, goal = 1.0, objective.zero_loss + _SOFT_MARGIN
    while current.loss > goal:
        # A halving takes at most three quarters off the loss above zero_loss, so these cannot be too many.
        halvings = int(math.log(min(max((current.loss - objective.zero_loss) / goal, 4), 1e300), 4))
        current, factor = objective.evaluate(current.weights / 2.0**halvings), factor / 2.0**halvings
    return current, factor
