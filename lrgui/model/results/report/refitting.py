"""Refitting with some weights held, which likelihood-ratio tests and profile intervals both come from.

A *constraint* is a row c that holds c'w at its start value. The work is done in coordinates u, where
w = optimum + R'u and the Hessian at the optimum is the identity. There the gradient is already Newton's
step, so a refit near the optimum forms no Hessian.
"""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation
from lrgui.model.results.inference import Z_95
from lrgui.model.solvers.line_search import line_search
from lrgui.model.training.problem import Problem

RISE_95 = Z_95**2  # in the deviance, at the ends of a 95% interval
HIGHEST_RISE = 10.0  # to which a profile is traced

_LEAST_GAIN = 1e-10  # in the deviance; a step that promises less is not taken
_LOSS_ROUNDING = 1e-15
_SLOW_PROGRESS = 0.02  # a step that leaves this share of the gain calls for the true Hessian
_LEAST_CURVATURE = 1e-14  # of the largest; H is singular where points are saturated, and with more classes
_MOST_STEPS, _MOST_TRIALS = 300, 60
_CLOSE_RISE = 1e-3  # one more of Newton's steps, which takes no refit, squares this error
_POINTS_A_SIDE = 12


class RefitError(ArithmeticError):
    """A refit did not settle, as happens with powers of values that lie many magnitudes apart."""


class Profile(NamedTuple):
    """The rise in deviance as one weight is moved and the others are refitted."""

    estimate: float
    standard_error: float
    interval: tuple[float, float]
    values: Floats  # ascending
    rises: Floats

    def rise_at(self, values: Floats) -> Floats:
        """Between the refitted points. The signed square root is nearly straight, so that is interpolated."""
        roots = np.sign(self.values - self.estimate) * np.sqrt(self.rises)
        return np.asarray(np.interp(values, self.values, roots) ** 2)


class Refitter:
    def __init__(self, problem: Problem) -> None:
        """For a problem with no penalty and a unique optimum."""
        self._problem, self._objective = problem, problem.objective
        self._factor = problem.covariance_factor(problem.optimum().weights)
        self._root = self._factor * math.sqrt(self._objective.n)
        with problem.computing():
            self._best = self._objective.evaluate(problem.optimum().weights)

    def rise_without(self, constraints: Floats) -> float:
        """How much the deviance rises when these combinations of the weights are held at 0."""
        best, held = self._best.weights, self._factor @ constraints.T
        # The parabola's lowest point is a good start, unless it is far out.
        start = best - self._factor.T @ np.linalg.lstsq(held.T, constraints @ best)[0]
        with self._problem.computing():
            current = self._objective.evaluate(start)
            if not current.loss < self._objective.zero_loss:
                current = self._objective.evaluate(np.zeros_like(best))
            return self._rise(self._lowest(current, np.asarray(np.linalg.qr(held)[0], np.float64)))

    def interval(self, constraint: Floats) -> tuple[float, float]:
        """The 95% profile interval of this combination of the weights."""
        estimate, error = self._estimate(constraint)
        lower, upper = (error * self._distance(side * constraint, RISE_95)[0] for side in (-1, 1))
        return estimate - lower, estimate + upper

    def profile(self, constraint: Floats) -> Profile:
        estimate, error = self._estimate(constraint)
        lower, upper = (self._side(side * constraint) for side in (-1, 1))
        points = {-distance: rise for distance, rise in lower.items()} | upper
        distances, rises = np.array(sorted(points.items())).T
        values = estimate + distances * error
        interval = values[rises == RISE_95]
        return Profile(estimate, error, (float(interval[0]), float(interval[-1])), values, rises)

    def _side(self, constraint: Floats) -> dict[float, float]:
        """The rise at some distances, which lie closest where it climbs fastest."""
        rises, shifts = {0.0: 0.0}, {}
        for goal in (RISE_95, HIGHEST_RISE):
            end, shift = self._distance(constraint, goal)
            rises[end], shifts[end] = goal, shift
        for _ in range(_POINTS_A_SIDE):
            distances, heights = np.array(sorted(rises.items())).T
            lengths = np.diff(distances) / distances[-1] + np.diff(np.sqrt(heights / HIGHEST_RISE))
            near, far = distances[lengths.argmax() :][:2].tolist()
            middle = (near + far) / 2
            rises[middle], _, shifts[middle] = self._moved(constraint, middle, shifts[far])
        return rises

    def _estimate(self, constraint: Floats) -> tuple[float, float]:
        return float(constraint @ self._best.weights), float(np.linalg.norm(self._factor @ constraint))

    def _distance(self, constraint: Floats, goal: float) -> tuple[float, Floats]:
        """How many standard errors up the rise reaches `goal`, and the weights' shift for each of them.

        The rise is convex, so Newton's method finds that from any start.
        """
        distance, below, above = math.sqrt(goal), 0.0, math.inf
        shift = self._factor.T @ (self._factor @ constraint) / self._estimate(constraint)[1]
        for _ in range(_MOST_TRIALS):
            rise, slope, shift = self._moved(constraint, distance, shift)
            below, above = (distance, above) if rise < goal else (below, distance)
            # On a nearly level side, a whole step would overshoot by far.
            distance += min((goal - rise) / slope, 3 * distance) if slope > 0 else 3 * distance
            if not below <= distance <= above:  # a far point has spoiled the slope
                distance = (below + above) / 2
            if abs(goal - rise) < _CLOSE_RISE + self._rounding:
                return distance, shift
        raise RefitError

    def _moved(self, constraint: Floats, distance: float, shift: Floats) -> tuple[float, float, Floats]:
        """The rise so many standard errors up, its slope, and the weights' shift for each standard error."""
        best, held = self._best.weights, self._factor @ constraint
        held /= np.linalg.norm(held)
        with self._problem.computing():
            end = self._lowest(self._objective.evaluate(best + distance * shift), held[:, None])
        slope = 2 * self._objective.n * float(held @ self._factor @ end.gradient)
        return self._rise(end), slope, (end.weights - best) / distance

    def _lowest(self, current: Evaluation, held: Floats) -> Evaluation:
        """Newton's method, at right angles to the orthonormal columns of `held`."""
        objective, root = self._objective, self._root
        is_near, last_gain = True, math.inf  # near the optimum, its Hessian serves
        for _ in range(_MOST_STEPS):
            g = root @ current.gradient
            g -= held @ (g @ held)
            is_near = is_near and float(g @ g) < _SLOW_PROGRESS * last_gain
            d = g if is_near else self._newton_direction(current, g, held)
            last_gain = float(g @ d)
            if objective.n * last_gain < _LEAST_GAIN + self._rounding:
                return current
            current, t = line_search(objective, current, d @ root, last_gain)
            if not t:
                return current
        raise RefitError

    def _newton_direction(self, current: Evaluation, g: Floats, held: Floats) -> Floats:
        free = np.eye(len(g)) - held @ held.T
        H = free @ self._root @ self._objective.hessian(current.weights) @ self._root.T @ free
        curvatures, axes = np.linalg.eigh(H)
        least = _LEAST_CURVATURE * max(curvatures[-1], 1e-6)
        return np.asarray(free @ axes @ (g @ axes / np.maximum(curvatures, least)))

    def _rise(self, end: Evaluation) -> float:
        return max(2 * self._objective.n * (end.loss - self._best.loss), 0.0)

    @property
    def _rounding(self) -> float:
        """Of the deviance, which matters with huge counts."""
        return _LOSS_ROUNDING * self._objective.n
