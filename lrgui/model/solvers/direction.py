"""The records of a Newton step: its direction d, how that was found, and how much of it was taken."""

import math
from typing import NamedTuple

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective


class Shortcut(NamedTuple):
    """What stood in for the exact H on large data."""

    description: Message
    H: Floats  # empty where no matrix was formed
    at: Evaluation  # where it stands for H
    summed_at: Floats  # the weights at which it last came from the points


class Direction(NamedTuple):
    d: Floats | None  # None where Hd = g has no finite solution
    slope: float  # g'd, which is how fast the loss falls along -d
    is_ill_conditioned: bool = False  # so d came from the fallback
    shortcut: Shortcut | None = None

    @classmethod
    def of(cls, d: Floats, g: Floats, shortcut: Shortcut | None = None) -> "Direction":
        """The direction d, unless it is too long to step along."""
        is_in_range = d.dot(d) < limits.MAX_WEIGHT**2
        return cls(d, abs(float(g.dot(d))), shortcut=shortcut) if is_in_range else NO_DIRECTION


NO_DIRECTION = Direction(None, math.inf, is_ill_conditioned=True)


class NewtonState(NamedTuple):
    """What the last step did."""

    direction: Direction = NO_DIRECTION
    t: float = 0.0  # the share of d that was taken
    shrink: float | None = None  # the factor on the weights, where they were shrunk instead
    steps: int = 0  # so far


def centered(objective: Objective, current: Evaluation, direction: Direction) -> Direction:
    """With three or more classes, an L2 penalty is lowest where their weights sum to zero. Steps go there."""
    layout, penalty, d = objective.layout, objective.penalty, direction.d
    if layout.is_binary or penalty.l2 is None or penalty.l1 is not None or d is None:
        return direction
    penalized = current.weights * (penalty.l2 > 0)
    new_d = penalized + layout.centered(d - penalized)
    return direction._replace(d=new_d, slope=abs(direction.slope + float(current.gradient.dot(new_d - d))))
