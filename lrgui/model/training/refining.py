"""The last of the search for an optimum, where rounding in H stalls Newton's method.

In high powers of skewed data, a few far points set the scale of each term but add no curvature. What the
others add is lost in H, but not in its square root, which gives coordinates where the curvature is even.
"""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks
from lrgui.model.loss.objective import Objective, Point
from lrgui.model.solvers.newton import newton

_ROUNDS = 50
_STEPS = 20
_LEAST_GAIN = 1e-10
_LEAST_ROOT = 1e-12


def refined(objective: Objective, here: Point) -> Point:
    """The lowest point of an unpenalized objective, searched for from near it."""
    for _ in range(_ROUNDS):
        root = _hessian_root(objective, here.weights)
        back = np.linalg.inv(root)
        even = Objective(back.T @ objective.design, curved=True, poll=objective.poll)
        point = even.at(root @ here.weights)
        for _ in range(_STEPS):
            point, _notes = newton(even, point, {}, None)
        there = objective.at(back @ point.weights)
        if not there.loss < here.loss - _LEAST_GAIN:
            break
        here = there
    return here


def _hessian_root(objective: Objective, weights: Floats) -> Floats:
    """R with R'R = nH."""
    root = _LEAST_ROOT * np.eye(len(weights))
    for block in blocks(objective.rows, objective.poll):
        part = objective.design[:, block]
        e = np.exp(-abs(weights @ part) / 2)  # sqrt(p (1 - p)) = e / (1 + e^2)
        root[:] = np.linalg.qr(np.vstack([root, (part * e / (1 + e * e)).T]), mode="r")
    return root
