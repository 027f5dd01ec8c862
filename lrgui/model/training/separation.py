"""Whether some boundary has no point on its wrong side, in which case no finite optimum exists."""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Poll

TIE = 1e-8  # a point this near the boundary, in scaled units, is on it
_CLEARLY_RIGHT = 1e-6


def is_separable(design: Floats, poll: Poll) -> bool:
    """Project the mean point onto the cone of boundaries that get nothing wrong.

    The projection is 0 exactly when that cone holds no useful boundary. Finding it is a nonnegative least
    squares problem (Lawson and Hanson, Solving Least Squares Problems, chapter 23).
    """
    size = len(design)
    target = -design.mean(axis=1)
    held = np.empty((size, 0))  # the points that the boundary rests on
    pushes = np.empty(0)
    boundary = target
    for _ in range(50 * size):
        poll()
        length = np.linalg.norm(boundary)
        if length < 1e-14 or held.shape[1] >= size:
            return False
        wrongness = (boundary / length) @ design
        worst = wrongness.argmax()
        if wrongness[worst] <= TIE:
            return bool(wrongness.min() < -_CLEARLY_RIGHT)
        held, pushes = _settle(np.column_stack([held, design[:, worst]]), np.append(pushes, 0.0), target)
        free = np.linalg.qr(held, mode="complete").Q[:, held.shape[1] :]
        boundary = free @ (target @ free)
    return False


def _settle(held: Floats, pushes: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Fit the target with the held points, letting go of each one that would have to pull."""
    while True:
        wanted = np.linalg.lstsq(held, target, rcond=None)[0].astype(np.float64)
        pulling = np.flatnonzero(wanted < 0)
        if not len(pulling):
            return held, wanted
        shares = pushes[pulling] / (pushes[pulling] - wanted[pulling])
        released = pulling[shares.argmin()]
        pushes = np.delete(np.maximum(pushes + shares.min() * (wanted - pushes), 0), released)
        held = np.delete(held, released, axis=1)
