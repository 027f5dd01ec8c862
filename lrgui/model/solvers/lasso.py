"""Newton's direction with an L1 penalty, by feature-sign search (Lee, Battle, Raina and Ng, 2006)."""

import numpy as np

from lrgui.common.arrays import Floats


def lasso_direction(H: Floats, g: Floats, w: Floats, l1: Floats) -> tuple[Floats, float]:
    """The d that minimizes d'Hd / 2 - g'd + l1 |w - d|, and how fast the loss falls along -d.

    With each weight's sign fixed, that is Newton's equations for the weights that are not 0. A weight that
    would cross 0 stops there, and a zero whose slope is steeper than its penalty is set free.
    """
    H = H + np.diag(1e-13 * H.diagonal() + 1e-30)  # so that terms which repeat each other can be solved for
    goal, slopes = w, g  # the new weights so far, and the gradient of the bowl there
    signs = np.sign(w * l1)  # 0 for an intercept
    is_free = (w != 0) | (l1 == 0)
    for _ in range(20 * len(w)):
        free, move = is_free.nonzero()[0], np.zeros(len(w))
        move[free] = np.linalg.solve(H.take(free, 0).take(free, 1), (slopes + l1 * signs)[free])
        crossing = ((goal - move) * signs < 0).nonzero()[0]
        if len(crossing):
            shares = goal[crossing] / move[crossing]  # of the move, at which each of them reaches 0
            goal, stopped = goal - shares.min() * move, crossing[shares == shares.min()]
            goal[stopped], signs[stopped], is_free[stopped] = 0.0, 0.0, False
        else:
            goal = goal - move
        slopes = g - H.dot(w - goal)
        if not len(crossing):
            steep = (~is_free & (abs(slopes) > l1 * (1 + 1e-10))).nonzero()[0]
            if not len(steep):
                break
            signs[steep], is_free[steep] = -np.sign(slopes[steep]), True
    return w - goal, max(float(g.dot(w - goal) + l1.dot(abs(w) - abs(goal))), 0.0)
