"""Newton's direction with an L1 penalty, by feature-sign search (Lee, Battle, Raina and Ng, 2006)."""

import numpy as np

from lrgui.common.arrays import Floats


def lasso_direction(H: Floats, g: Floats, w: Floats, l1: Floats) -> tuple[Floats, float]:
    """The d that minimizes d'Hd / 2 - g'd + l1 |w - d|, and how fast the loss falls along -d.

    With each weight's sign fixed, that is Newton's equations for the weights that are not 0. A weight that
    would cross 0 stops there, and a zero whose slope is steeper than its penalty is set free.
    """

    def model_loss(weights: Floats) -> float:
        d = w - weights
        return float(d.dot(H.dot(d) / 2 - g) + l1.dot(abs(weights)))

    H = H.copy()
    H.flat[:: len(w) + 1] = H.diagonal() * (1 + 1e-13) + 1e-30  # so that repeated terms can be solved for
    new_w, slopes = w, g  # the new weights so far, and the gradient of the bowl there
    # Where terms are correlated, the step without a penalty guesses the first signs better than g does.
    guess, is_zero = g if np.count_nonzero(w) else np.linalg.solve(H, g) * H.diagonal(), w == 0
    l1_slopes = np.copysign(l1, w - is_zero * guess)  # on the side of 0 where each weight is, or will go
    is_free = ~is_zero | (abs(guess) >= l1)
    for _ in range(50 + 2 * len(w)):  # more would be rounding going in circles
        free, lowest = is_free.nonzero()[0], new_w.copy()
        lowest[free] -= np.linalg.solve(H.take(free, 0).take(free, 1), (slopes + l1_slopes)[free])
        crossing = (lowest * l1_slopes < 0).nonzero()[0]
        if len(crossing):
            move = new_w - lowest
            shares = new_w[crossing] / move[crossing]  # of the move, at which each of them reaches 0
            first, stopped = shares.min(), crossing
            short, lowest[crossing] = new_w - first * move, 0.0
            # To stop where the first reaches 0 always leads down. To go on and stop them all may lead lower.
            if len(crossing) == 1 or model_loss(short) <= model_loss(lowest):
                lowest, stopped = short, crossing[shares == first]
            lowest[stopped], is_free[stopped] = 0.0, False
        new_w, d = lowest, w - lowest
        slopes = g - H.dot(d)
        if not len(crossing):
            steep = (~is_free & (abs(slopes) > l1 * (1 + 1e-10))).nonzero()[0]
            if not len(steep):
                break
            l1_slopes[steep], is_free[steep] = np.copysign(l1, -slopes)[steep], True
    return d, max(float(g.dot(d) + l1.dot(abs(w) - abs(new_w))), 0.0)
