"""Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 7.5)."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.line_search import line_search
from lrgui.model.solvers.step import Options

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
        return current, LbfgsState(s, y, 0 * g)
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
    q, curvatures, alpha, beta = g.copy(), np.vecdot(s, y), np.empty(len(s)), np.empty(len(s))
    for i in reversed(range(len(s))):
        alpha[i] = s[i] @ q / curvatures[i]
        q -= alpha[i] * y[i]
    gamma = float(curvatures[-1] / (y[-1] @ y[-1]))
    d = gamma * q
    for i in range(len(s)):
        beta[i] = y[i] @ d / curvatures[i]
        d += (alpha[i] - beta[i]) * s[i]
    return d, TwoLoops(curvatures, alpha, q, gamma, beta)
