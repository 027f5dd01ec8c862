"""Newton's direction with an L1 penalty, by feature-sign search (Lee, Battle, Raina and Ng, 2006)."""

import numpy as np

from lrgui.common.arrays import Floats


def lasso_direction(H: Floats, g: Floats, w: Floats, l1: Floats) -> tuple[Floats, float]:
    """The d that minimizes d'Hd / 2 - g'd + l1 |w - d|, and how fast the loss falls along -d.

    With each weight's sign fixed, that is Newton's equations for the weights that are not 0. A weight that
    would cross 0 stops there, and a zero whose slope is steeper than its penalty is set free.
    """
    H = H + np.diag(1e-11 * H.diagonal() + 1e-30)  # so that terms which repeat each other can be solved for
    goal, signs, slopes = w.copy(), np.sign(w) * (l1 > 0), g
    is_free = (w != 0) | (l1 == 0)
    for _ in range(20 * len(w)):
        free, move = np.flatnonzero(is_free), np.zeros(len(w))
        move[free] = -np.linalg.solve(H.take(free, 0).take(free, 1), (slopes + l1 * signs)[free])
        crossing = np.flatnonzero((goal + move) * signs < 0)
        shares = -goal[crossing] / move[crossing]  # of the move, at which each of them reaches 0
        share = shares.min(initial=1.0)
        goal += share * move
        stopped = crossing[shares == share]
        goal[stopped], signs[stopped], is_free[stopped] = 0.0, 0.0, False
        slopes = g + H @ (goal - w)
        if not len(crossing):
            is_steep = ~is_free & (np.abs(slopes) > l1 * (1 + 1e-10))
            if not is_steep.any():
                break
            signs[is_steep], is_free[is_steep] = -np.sign(slopes[is_steep]), True
    d = w - goal
    return d, max(float(g @ d + l1 @ (np.abs(w) - np.abs(goal))), 0.0)
