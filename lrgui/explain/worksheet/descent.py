"""The updates of the solvers that follow the gradient."""

from collections.abc import Iterator

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.worksheet.blocks import Block, Formula, Heading, Rule, by_weight
from lrgui.explain.worksheet.working import Working
from lrgui.model.solvers.descent import BETA, BETA_SQUARES, EPSILON


def update(working: Working, *vectors: tuple[str, Floats]) -> Iterator[Block]:
    """From the weights, through these values, to the new weights."""
    yield Heading(Message("The new weights"))
    after = [("w′", working.there.weights)] if working.there else []
    yield by_weight(working, ("w", working.here.weights), *vectors, *after, result=bool(after))


def gradient_descent(working: Working) -> Iterator[Block]:
    rate, l1 = working.settings.learning_rate, working.settings.l1
    move = rate * working.gradient
    unshrunk = [("w − η g", working.here.weights - move)] if l1 else []
    yield from update(working, ("g", working.gradient), ("η g", move), *unshrunk)
    if l1:
        yield Message("The soft threshold moves every weight but b this far toward 0, and stops at 0:")
        count = working.training_count
        yield Formula("η λ_1 / n = # · # / # = #", rate, l1, count, rate * l1 / count)


def momentum(working: Working) -> Iterator[Block]:
    before, after = _remembered(working, "v"), working.notes["v"]
    yield Heading(Message("The memory"))
    yield Rule(f"v′ = {BETA} v + g")
    yield by_weight(
        working, ("v", before), (f"{BETA} v", BETA * before), ("g", working.gradient), ("v′", after)
    )
    yield from update(working, ("η v′", working.settings.learning_rate * after))


def adam(working: Working) -> Iterator[Block]:
    notes, g = working.notes, working.gradient
    yield Heading(Message("The memory"))
    yield Rule(f"m′ = {BETA} m + {1 - BETA:g} g")
    yield by_weight(working, ("m", _remembered(working, "m")), ("g", g), ("m′", notes["m"]))
    yield Rule(f"v′ = {BETA_SQUARES} v + {1 - BETA_SQUARES:g} g^2")
    yield by_weight(working, ("v", _remembered(working, "v")), ("g^2", g**2), ("v′", notes["v"]))
    yield Message("Both began at 0, so they are corrected by the number of steps k.")
    yield Rule(f"m̂ = [m′;1 − {BETA}^k],   v̂ = [v′;1 − {BETA_SQUARES}^k]")
    yield Formula("k = #,   ε = #", notes["k"], EPSILON)
    divisor = np.sqrt(notes["v_hat"]) + EPSILON
    yield by_weight(working, ("m̂", notes["m_hat"]), ("v̂", notes["v_hat"]), ("√v̂ + ε", divisor), result=False)
    yield Formula("r = m̂ / (√v̂ + ε)")
    ratio = notes["m_hat"] / divisor
    yield from update(working, ("r", ratio), ("η r", working.settings.learning_rate * ratio))


def _remembered(working: Working, name: str) -> Floats:
    return np.asarray(working.memory.get(name, np.zeros_like(working.gradient)))
