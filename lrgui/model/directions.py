"""Newton's direction: the way to the bottom of the loss's quadratic model."""

import numpy as np

from lrgui.model import limits
from lrgui.model.arrays import Floats

ROUNDING_GRADIENT = 1e-14
_DAMPINGS = (0.0, 1e-14, 1e-10, 1e-6)


def is_in_range(weights: Floats) -> bool:
    return sum(map(abs, weights.tolist())) < limits.MAX_WEIGHT


def newton_direction(hessian: Floats, gradient: Floats) -> tuple[Floats | None, float]:
    """d in Hd = g, with the least damping that makes it point downhill, and the slope g'd."""
    if gradient.dot(gradient) < ROUNDING_GRADIENT**2:
        return np.zeros_like(gradient), 0.0
    for damping in _DAMPINGS:
        damped = hessian + damping * hessian.trace() * np.eye(len(gradient)) if damping else hessian
        try:
            direction: Floats = np.linalg.solve(damped, gradient)
        except np.linalg.LinAlgError:
            continue
        if is_in_range(direction) and (slope := float(gradient.dot(direction))) > 0:
            return direction, slope
    return None, np.inf


def lasso_direction(hessian: Floats, gradient: Floats, weights: Floats, l1: Floats) -> tuple[Floats, float]:
    """The same with an L1 penalty, by feature-sign search (Lee, Battle, Raina and Ng, 2006).

    Newton's equations are solved for the nonzero weights. One that would cross 0 stops there, and a zero
    whose slope is steeper than the penalty is set free.
    """
    hessian = hessian + (1e-13 * hessian.trace() + 1e-30) * np.eye(len(weights))
    goal, signs = weights.copy(), np.sign(weights)
    free = (weights != 0) | (l1 == 0)
    for _ in range(20 * len(weights)):
        slopes = gradient + hessian @ (goal - weights)
        move = np.zeros_like(goal)
        move[free] = -np.linalg.solve(hessian[np.ix_(free, free)], (slopes + l1 * signs)[free])
        crossing = np.flatnonzero(free & (l1 > 0) & ((goal + move) * signs < 0))
        if len(crossing):
            shares = -goal[crossing] / move[crossing]
            first = crossing[shares.argmin()]
            goal += shares.min() * move
            goal[first], free[first] = 0.0, False
            continue
        goal += move
        slopes += hessian @ move
        excess = np.where(free, 0.0, np.abs(slopes) - l1 * (1 + 1e-10))
        steepest = excess.argmax()
        if excess[steepest] <= 0:
            break
        free[steepest], signs[steepest] = True, -np.sign(slopes[steepest])
    direction = weights - goal
    return direction, max(float(gradient @ direction + l1 @ (np.abs(weights) - np.abs(goal))), 0.0)
