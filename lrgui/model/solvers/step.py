"""What every solver shares.

A solver is a function `step(objective, current, state, options) -> (evaluation, state)`. Its state is a
NamedTuple whose defaults are where a run starts. It holds what the next step needs, and the working values
that This step shows.
"""

import math
from typing import NamedTuple, Protocol

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation

LN2 = math.log(2)  # the loss of zero weights on two classes


class Options(Protocol):
    """The settings that a step may read."""

    @property
    def learning_rate(self) -> float: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def seed(self) -> int: ...


class Searchable(Protocol):
    """What a line search needs of an objective."""

    @property
    def zero_loss(self) -> float: ...
    def evaluate(self, weights: Floats) -> Evaluation: ...
    def rounding(self, evaluation: Evaluation) -> float: ...


class NoState(NamedTuple):
    """For a solver that remembers nothing."""


class StepError(ArithmeticError):
    """The formula has no finite answer here."""
