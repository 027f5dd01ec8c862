"""Limited-memory BFGS (Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 7.5)."""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.directions import ROUNDING_GRADIENT
from lrgui.model.loss.objective import Point, Surface
from lrgui.model.solvers.step import Notes, Step, line_search

PAIRS = 10


def lbfgs(objective: Surface, here: Point, memory: Notes, settings: object) -> Step:
    """It remembers the last few steps s, and the change y that each made to the gradient."""
    g = here.gradient
    nothing = np.empty((0, len(g)))
    s, y = memory.get("s", nothing), memory.get("y", nothing)
    if np.linalg.norm(g) < ROUNDING_GRADIENT:
        return here, {"s": s, "y": y, "d": 0 * g, "t": 0.0}
    d, working = _two_loops(g, s, y)
    there, t = line_search(objective, here, d, abs(float(g @ d)))
    step, change = there.weights - here.weights, there.gradient - g
    if step @ change > 1e-10 * np.linalg.norm(step) * np.linalg.norm(change):
        s, y = np.vstack([s, step])[-PAIRS:], np.vstack([y, change])[-PAIRS:]
    else:
        s = y = nothing
    return there, {"s": s, "y": y, "d": d, "t": t, **working}


def _two_loops(g: Floats, s: Floats, y: Floats) -> tuple[Floats, Notes]:
    """An estimate of the d in Hd = g, and the values on the way to it."""
    if not len(s):
        return g / max(1.0, float(np.linalg.norm(g))), {}
    q, curvatures, alpha, beta = g.copy(), np.vecdot(s, y), np.empty(len(s)), np.empty(len(s))
    for i in reversed(range(len(s))):
        alpha[i] = s[i] @ q / curvatures[i]
        q -= alpha[i] * y[i]
    gamma = curvatures[-1] / (y[-1] @ y[-1])
    d = gamma * q
    for i in range(len(s)):
        beta[i] = y[i] @ d / curvatures[i]
        d += (alpha[i] - beta[i]) * s[i]
    return d, {"curvatures": curvatures, "alpha": alpha, "q": q, "gamma": gamma, "beta": beta}
