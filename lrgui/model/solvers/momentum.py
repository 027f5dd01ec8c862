"""Gradient descent with momentum (Polyak, 1964)."""

from typing import NamedTuple

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.notation import Heading, Rule, Vectors
from lrgui.model.solvers.step import Options, TakenStep, Working

BETA = 0.9  # how much of the earlier gradients is kept


class MomentumState(NamedTuple):
    v: Floats | float = 0.0


def momentum(
    objective: Objective, current: Evaluation, state: MomentumState, options: Options
) -> tuple[Evaluation, MomentumState]:
    v = BETA * state.v + current.gradient
    return objective.evaluate(current.weights - options.learning_rate * v), MomentumState(v)


def momentum_working(step: TakenStep[MomentumState]) -> Working:
    v, new_v = step.state.v, step.new_state.v
    yield Rule("w′ = w − η v′")
    yield Heading(Message("The memory"))
    yield Rule(f"v′ = {BETA} v + g")
    yield Vectors(("v", v), (f"{BETA} v", BETA * v), ("g", step.g), ("v′", new_v))
    yield from step.update(("η v′", step.rate * new_v))
