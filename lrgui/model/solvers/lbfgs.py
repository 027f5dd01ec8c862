"""Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 7.5)."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.line_search import line_search, line_search_working
from lrgui.model.solvers.notation import Heading, Line, Math, Rule, Vectors, WorkTable, indexed
from lrgui.model.solvers.step import Options, TakenStep, Working

PAIRS = 10
_ROUNDING_GRADIENT = 1e-14


class TwoLoops(NamedTuple):
    """The values on the way to d."""

    curvatures: Floats
    alpha: Floats
    q: Floats
    gamma: float
    beta: Floats


class LbfgsState(NamedTuple):
    s: Floats | None = None  # a row for each of the last few steps
    y: Floats | None = None  # the change that each of them made to the gradient
    d: Floats | None = None
    t: float = 0.0
    loops: TwoLoops | None = None


def lbfgs(
    objective: Objective, current: Evaluation, state: LbfgsState, options: Options
) -> tuple[Evaluation, LbfgsState]:
    g, nothing = current.gradient, np.empty((0, len(current.weights)))
    s, y = (nothing if each is None else each for each in (state.s, state.y))
    if np.linalg.norm(g) < _ROUNDING_GRADIENT:
        return current, LbfgsState(s, y)
    d, loops = two_loops(g, s, y) if len(s) else (g / max(1.0, float(np.linalg.norm(g))), None)
    candidate, t = line_search(objective, current, d, abs(float(g @ d)))
    step, change = candidate.weights - current.weights, candidate.gradient - g
    if step @ change > 1e-10 * np.linalg.norm(step) * np.linalg.norm(change):
        s, y = np.vstack([s, step])[-PAIRS:], np.vstack([y, change])[-PAIRS:]
    else:  # the loss does not curve up along this step, so the pairs would mislead
        s = y = nothing
    return candidate, LbfgsState(s, y, d, t, loops)


def two_loops(g: Floats, s: Floats, y: Floats) -> tuple[Floats, TwoLoops]:
    """An estimate of the d in Hd = g."""
    q, curvatures, alpha, beta = g.copy(), (s * y).sum(axis=1), np.empty(len(s)), np.empty(len(s))
    for i in reversed(range(len(s))):
        alpha[i] = s[i] @ q / curvatures[i]
        q -= alpha[i] * y[i]
    gamma = float(curvatures[-1] / (y[-1] @ y[-1]))
    d = gamma * q
    for i in range(len(s)):
        beta[i] = y[i] @ d / curvatures[i]
        d += (alpha[i] - beta[i]) * s[i]
    return d, TwoLoops(curvatures, alpha, q, gamma, beta)


def lbfgs_working(step: TakenStep[LbfgsState]) -> Working:
    s, y = step.state.s, step.state.y
    d, t, loops = step.new_state.d, step.new_state.t, step.new_state.loops
    yield Rule("w′ = w − t d,   d ≈ H^{−1} g")
    yield Heading(Message("The memory"))
    if d is None:
        yield Message("The gradient is 0 but for rounding, so the weights stay.")
        yield from step.update()
        return
    if loops is None or s is None or y is None:
        yield Message("No earlier step is remembered, so d is the gradient, cut to a length of at most 1.")
        yield Math("d = g / max(1, |g|),   |g| = #", float(np.linalg.norm(step.g)))
        yield Vectors(("g", step.g), ("d", d))
    else:
        yield Message("It remembers its last steps s, oldest first, and the change r that each made to g.")
        for letter, rows in (("s", s), ("r", y)):  # y is taken by the labels
            yield Vectors(*((indexed(letter, i), row) for i, row in enumerate(rows)), has_result=False)
        yield from _two_loops_working(loops, step.g, d)
    yield from line_search_working(step, d, t)


def _two_loops_working(loops: TwoLoops, g: Floats, d: Floats) -> Working:
    yield Heading(Message("The direction"))
    yield Message("Begin with q = g, and go from the newest pair to the oldest:")
    yield Rule("α = [s · q;s · r],   q ← q − α r")
    yield Message("Scale by the newest pair:")
    yield Math("d = γ q,   γ = (s · r) / (r · r) = #", loops.gamma)
    yield Message("Then go from the oldest pair to the newest:")
    yield Rule("β = [r · d;s · r],   d ← d + (α − β) s")
    pairs = enumerate(zip(loops.curvatures, loops.alpha, loops.beta, strict=True), 1)
    head = map(Math, ("s · r", "α", "β"))
    yield WorkTable([Message("pair"), *head], [Line([number, *values]) for number, values in pairs])
    yield Vectors(("g", g), ("q", loops.q), ("γ q", loops.gamma * loops.q), ("d", d))
