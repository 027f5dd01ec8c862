"""Adam (Kingma and Ba, 2015, algorithm 1)."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.notation import Heading, Math, Rule, Vectors
from lrgui.model.solvers.step import Options, TakenStep, Working

BETA = 0.9  # how much of the earlier gradients is kept
BETA_SQUARES = 0.999
EPSILON = 1e-8


class AdamState(NamedTuple):
    k: int = 0  # steps taken
    m: Floats | float = 0.0  # a running mean of the gradient
    v: Floats | float = 0.0  # and one of its square
    m_hat: Floats | float = 0.0
    v_hat: Floats | float = 0.0


def adam(
    objective: Objective, current: Evaluation, state: AdamState, options: Options
) -> tuple[Evaluation, AdamState]:
    g, k = current.gradient, state.k + 1
    m = BETA * state.m + (1 - BETA) * g
    v = BETA_SQUARES * state.v + (1 - BETA_SQUARES) * g**2
    m_hat, v_hat = m / (1 - BETA**k), v / (1 - BETA_SQUARES**k)
    weights = current.weights - options.learning_rate * m_hat / (np.sqrt(v_hat) + EPSILON)
    return objective.evaluate(weights), AdamState(k, m, v, m_hat, v_hat)


def adam_working(step: TakenStep[AdamState]) -> Working:
    k, m, v, m_hat, v_hat = step.new_state
    divisor = np.sqrt(v_hat) + EPSILON
    yield Rule("w′ = w − η [m̂;√v̂ + ε]")
    yield Heading(Message("The memory"))
    yield Rule(f"m′ = {BETA} m + {1 - BETA:g} g")
    yield Vectors(("m", step.state.m), ("g", step.g), ("m′", m))
    yield Rule(f"v′ = {BETA_SQUARES} v + {1 - BETA_SQUARES:g} g^2")
    yield Vectors(("v", step.state.v), ("g^2", step.g**2), ("v′", v))
    yield Message("Both began at 0, so they are corrected by the number of steps k.")
    yield Rule(f"m̂ = [m′;1 − {BETA}^k],   v̂ = [v′;1 − {BETA_SQUARES}^k]")
    yield Math("k = #,   ε = #", k, EPSILON)
    yield Vectors(("m̂", m_hat), ("v̂", v_hat), ("√v̂ + ε", divisor), has_result=False)
    yield Math("r = m̂ / (√v̂ + ε)")
    yield from step.update(("r", m_hat / divisor), ("η r", step.rate * m_hat / divisor))
