"""The loss over a plane of weights: a slice of the whole surface."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks, check_cancelled
from lrgui.explain.landscape.sample import shared_sample
from lrgui.explain.landscape.weight_plane import WeightPlane
from lrgui.explain.plane import Extent
from lrgui.model.solvers.newton import newton_direction
from lrgui.model.training.problem import Problem

_MOST_LINES, _STEPS_UPHILL = 72, 18
_FINE_SCORES = 6000  # rows times classes; with more at each node, the mesh has fewer lines
_BLOCK_CELLS = 50_000


class Mesh(NamedTuple):
    """A bent grid, and the loss at its nodes."""

    spots: Floats  # (lines, nodes, 2)
    loss: Floats


class LossSlice:
    """The loss at the spots of one plane."""

    def __init__(self, problem: Problem, plane: WeightPlane) -> None:
        whole, sample, layout = problem.objective, shared_sample(problem), problem.layout
        self.plane, optimum = plane, problem.optimum()
        self.is_optimum, self.is_separable = optimum.is_found, optimum.separable
        self.rows, self.training_rows = sample.rows, whole.rows
        self._shares = (np.ones(sample.rows) if sample.counts is None else sample.counts) / sample.n
        self._loss, self._penalty = layout.loss, whole.penalty
        self._targets = layout.loss.targets(sample.y, len(layout.classes))[..., None, :]
        # The scores are linear in a spot: those at (0, 0), plus a multiple of those along each axis.
        X = np.hstack([block.columns for block in sample.design.blocks])
        self._origin = (layout.shaped(plane.weights_at(np.zeros(2))) @ X)[..., None, :]
        self._along = np.stack([layout.shaped(direction) @ X for direction in plane.directions], axis=-2)
        self._l2, self._l1 = (np.zeros(layout.size) if each is None else each for each in self._penalty)
        self._tilt = np.zeros(2)
        if self.is_optimum and sample is not whole:
            # A sample's lowest point is a little off the whole table's, so it is given the same slope there.
            slopes = [each.evaluate(plane.best).gradient for each in (whole, sample)]
            self._tilt = plane.directions @ (slopes[0] - slopes[1])

    def loss(self, spots: Floats) -> Floats:
        """`spots` is shaped (points, 2)."""
        loss: Floats = (spots - self.plane.center) @ self._tilt
        for block in blocks(len(spots), _BLOCK_CELLS // self._origin.size + 1):
            loss[block] += self._losses_and_residuals(spots[block])[0] @ self._shares
        if not self._penalty.is_none:
            weights = self.plane.weights_at(spots)
            loss += weights**2 @ self._l2 / 2 + abs(weights) @ self._l1
        return loss

    def mesh(self, extent: Extent) -> Mesh:
        """Lines across the valley, with nodes that crowd toward its floor.

        A square grid would step over a narrow valley and draw it as a string of beads.
        """
        bounds = np.reshape(extent, (2, 2))
        steep = int((abs(self._along) @ self._shares).reshape(-1, 2).sum(axis=0).argmax())
        lines = round(_MOST_LINES * min(_FINE_SCORES / self._origin.size, 1) ** 0.5)
        floor = np.empty((lines, 2))
        floor[:, 1 - steep] = np.linspace(bounds[1 - steep, 0], bounds[1 - steep, 1], lines)
        low, high = (np.full(lines, bound) for bound in bounds[steep])
        for _ in range(24):  # the loss is convex, so bisection finds each line's lowest point
            check_cancelled()
            floor[:, steep] = middle = (low + high) / 2
            is_rising = self._slopes(floor)[:, steep] > 0
            low, high = np.where(is_rising, low, middle), np.where(is_rising, middle, high)
        uphill = np.linspace(-1, 1, 2 * _STEPS_UPHILL + 1)
        spots = np.repeat(floor[:, None], len(uphill), axis=1)
        spots[..., steep] += (bounds[steep, (uphill > 0).astype(int)] - spots[..., steep]) * uphill**2
        return Mesh(spots, self.loss(spots.reshape(-1, 2)).reshape(lines, -1))

    def _losses_and_residuals(self, spots: Floats) -> tuple[Floats, Floats]:
        """A row for each spot and a column for each point."""
        return self._loss.losses_and_residuals(self._origin + spots @ self._along, self._targets)

    def _slopes(self, spots: Floats) -> Floats:
        by_class = (self._losses_and_residuals(spots)[1] * self._shares) @ self._along.swapaxes(-1, -2)
        slopes: Floats = by_class.reshape(-1, *spots.shape).sum(axis=0) + self._tilt
        weights = self.plane.weights_at(spots)
        return slopes + (self._l2 * weights + self._l1 * np.sign(weights)) @ self.plane.directions.T


def newton_ellipse(problem: Problem, weights: Floats, plane: WeightPlane) -> Floats | None:
    """The quadratic model's contour through these weights, in the parallel plane through its own optimum."""
    with np.errstate(all="ignore"):
        d = newton_direction(problem.objective, problem.objective.evaluate(weights)).d
        if d is None:
            return None
        hessian = plane.directions @ problem.objective.hessian(weights) @ plane.directions.T
        radius = plane.directions @ d
        hessian = hessian / hessian.trace()
        conjugate = (hessian @ radius)[::-1] * [-1, 1] / np.sqrt(np.linalg.det(hessian))
        angles = np.pi * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 161)) ** 3  # dense near the weights
        offsets = np.outer(np.cos(angles) - 1, radius) + np.outer(np.sin(angles), conjugate)
        ellipse: Floats = plane.spots_of(weights) + offsets
    return ellipse if np.isfinite(ellipse).all() else None
