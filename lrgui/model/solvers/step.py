"""What every solver shares.

A solver is a function `step(objective, current, state, options) -> (evaluation, state)`. Its state is a
NamedTuple whose defaults are where a run starts. It holds what the next step needs, and the working values
that This step shows. Exported scripts copy the source, so it is written in plain NumPy.

Beside it stands its working: a function that takes a `TakenStep` and yields first the solver's formula, then
the lines that lead from the gradient to the new weights.
"""

import math
from collections.abc import Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation
from lrgui.model.solvers.notation import Element, Heading, Vectors

State = TypeVar("State")
Working = Iterator[Element | Vectors]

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


class TakenStep(NamedTuple, Generic[State]):
    """A step that a solver has taken, for its working to tell of."""

    weights: Floats
    new_weights: Floats
    state: State
    new_state: State
    g: Floats  # of the batch, where there is one
    H: Floats  # empty unless the solver uses it
    rate: float
    l1: float  # the L1 penalty divided by n

    def update(self, *lines: tuple[str, Floats | float]) -> Working:
        """The end of a working: from the weights, through these lines, to the new weights."""
        yield Heading(Message("The new weights"))
        yield Vectors(("w", self.weights), *lines, ("w′", self.new_weights))
