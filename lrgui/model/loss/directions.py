"""Newton's direction: the way to the bottom of the loss's quadratic model."""

import math

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats

ROUNDING_GRADIENT = 1e-14
_DAMPINGS = (0.0, 1e-14, 1e-10, 1e-6)


def is_in_range(weights: Floats) -> bool:
    return sum(map(abs, weights.tolist())) < limits.MAX_WEIGHT


def has_eigenvalues_above(matrix: Floats, least: float) -> bool:
    """Gershgorin's circles often settle it, and spare a small fit the call to LAPACK."""
    circles = (2 * row[index] - sum(map(abs, row)) for index, row in enumerate(matrix.tolist()))
    return all(edge > least for edge in circles) or bool(np.linalg.eigvalsh(matrix)[0] > least)


def newton_direction(hessian: Floats, gradient: Floats) -> tuple[Floats | None, float]:
    """d in Hd = g, with the least damping that makes it point downhill, and the slope g'd."""
    if math.hypot(*gradient.tolist()) < ROUNDING_GRADIENT:
        return np.zeros_like(gradient), 0.0
    if len(gradient) == 3 and (solved := _solve_three(hessian, gradient)):
        return solved
    for damping in _DAMPINGS:
        damped = hessian + damping * hessian.trace() * np.eye(len(gradient)) if damping else hessian
        try:
            direction: Floats = np.linalg.solve(damped, gradient)
        except np.linalg.LinAlgError:
            continue
        if is_in_range(direction) and (slope := float(gradient.dot(direction))) > 0:
            return direction, slope
    return None, np.inf


def _solve_three(hessian: Floats, gradient: Floats) -> tuple[Floats, float] | None:
    """Elimination, for three well-conditioned weights. Calling LAPACK would be a fifth of a small fit."""
    (a, b, c), (_, e, f), (_, _, i) = hessian.tolist()
    g1, g2, g3 = gradient.tolist()
    least = 1e-6 * (a + e + i) + 1e-30
    if a > least and (e := e - b * b / a) > least:
        f, g2 = f - b * c / a, g2 - b * g1 / a
        if (i := i - c * c / a - f * f / e) > least:
            g3 -= c * g1 / a + f * g2 / e
            d2 = (g2 - f * (d3 := g3 / i)) / e
            return np.array([(g1 - b * d2 - c * d3) / a, d2, d3]), g1 * g1 / a + g2 * g2 / e + g3 * d3
    return None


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
