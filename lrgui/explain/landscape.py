"""The loss over two weights while the others are held still: a slice of the whole surface."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks, check_cancelled
from lrgui.explain.plane import Extent
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.problem import Problem

MOST_ROWS = 2000
_LINES, _STEPS_UPHILL = 72, 36
_BLOCK_CELLS = 50_000


class Mesh(NamedTuple):
    """A bent grid, and the loss at its nodes."""

    spots: Floats  # (lines, nodes, 2)
    loss: Floats


class LossSlice:
    """Through the problem's best weights. A spot is a value for each of the two weights on the axes."""

    def __init__(self, problem: Problem, axes: tuple[int, int]) -> None:
        self.problem, objective, layout = problem, problem.objective, problem.layout
        self.axes, self.held, self.is_optimum = list(axes), problem.best_weights(), problem.optimum().is_found
        rows, self._shares = _sample(problem.training)
        self.rows, self.training_rows = len(rows), objective.rows
        self._loss, self._penalty = layout.loss, objective.penalty
        self._targets = layout.loss.targets(objective.y[rows], len(layout.classes))[..., None, :]
        # The scores are linear in a spot: those at (0, 0), plus a multiple of those along each axis.
        X, directions = problem.transform.columns(problem.training.x[rows]), np.eye(layout.size)[self.axes]
        self._origin = (layout.shaped(self.weights_at(np.zeros(2))) @ X)[..., None, :]
        self._along = np.stack([layout.shaped(direction) @ X for direction in directions], axis=-2)
        self._l2, self._l1 = (np.zeros(2) if each is None else each[self.axes] for each in self._penalty)
        self._tilt = np.zeros(2)
        if self.is_optimum and self.rows < self.training_rows:
            # A sample's lowest point is a little off the whole table's, so its slope there is taken out.
            slope, slack = self._slopes(self.center[None])[0], self._l1 * (self.center == 0)
            self._tilt = slope.clip(-slack, slack) - slope

    @property
    def center(self) -> Floats:
        return self.held[self.axes]

    def weights_at(self, spot: Floats) -> Floats:
        weights = self.held.copy()
        weights[self.axes] = spot
        return weights

    def loss(self, spots: Floats) -> Floats:
        """`spots` is shaped (points, 2)."""
        loss: Floats = spots**2 @ self._l2 / 2 + abs(spots) @ self._l1 + (spots - self.center) @ self._tilt
        for block in blocks(len(spots), _BLOCK_CELLS // self._origin.size + 1):
            loss[block] += self._losses_and_residuals(spots[block])[0] @ self._shares
        return loss + self._penalty.value(self.weights_at(np.zeros(2)))

    def mesh(self, extent: Extent) -> Mesh:
        """Lines across the valley, with nodes that crowd toward its floor.

        A square grid would step over a narrow valley and draw it as a string of beads.
        """
        bounds = np.reshape(extent, (2, 2))
        steep = int((abs(self._along) @ self._shares).reshape(-1, 2).sum(axis=0).argmax())
        floor = np.empty((_LINES, 2))
        floor[:, 1 - steep] = np.linspace(bounds[1 - steep, 0], bounds[1 - steep, 1], _LINES)
        low, high = (np.full(_LINES, bound) for bound in bounds[steep])
        for _ in range(24):  # the loss is convex, so bisection finds each line's lowest point
            check_cancelled()
            floor[:, steep] = middle = (low + high) / 2
            is_rising = self._slopes(floor)[:, steep] > 0
            low, high = np.where(is_rising, low, middle), np.where(is_rising, middle, high)
        uphill = np.linspace(-1, 1, 2 * _STEPS_UPHILL + 1)
        spots = np.repeat(floor[:, None], len(uphill), axis=1)
        spots[..., steep] += (bounds[steep, (uphill > 0).astype(int)] - spots[..., steep]) * uphill**2
        return Mesh(spots, self.loss(spots.reshape(-1, 2)).reshape(_LINES, -1))

    def _losses_and_residuals(self, spots: Floats) -> tuple[Floats, Floats]:
        """A row for each spot and a column for each point."""
        return self._loss.losses_and_residuals(self._origin + spots @ self._along, self._targets)

    def _slopes(self, spots: Floats) -> Floats:
        by_class = (self._losses_and_residuals(spots)[1] * self._shares) @ self._along.swapaxes(-1, -2)
        slopes: Floats = by_class.reshape(-1, *spots.shape).sum(axis=0) + self._tilt
        return slopes + self._l2 * spots + self._l1 * np.sign(spots)


def valid_axes(wanted: tuple[int, ...], weight_count: int) -> tuple[int, int]:
    across, up = wanted if len(set(wanted)) == 2 and max(wanted) < weight_count else (0, 1)
    return across, up


def newton_ellipse(problem: Problem, weights: Floats, axes: list[int]) -> Floats | None:
    """The quadratic model's contour through these weights, with the others at the model's own optimum."""
    with np.errstate(all="ignore"):
        d = problem.equations().direction(problem.objective.evaluate(weights)).d
        if d is None:
            return None
        hessian, radius = problem.objective.hessian(weights)[np.ix_(axes, axes)], d[axes]
        hessian = hessian / hessian.trace()
        conjugate = (hessian @ radius)[::-1] * [-1, 1] / np.sqrt(np.linalg.det(hessian))
        angles = np.pi * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 161)) ** 3  # dense near the weights
        ellipse: Floats = (
            weights[axes] + np.outer(np.cos(angles) - 1, radius) + np.outer(np.sin(angles), conjugate)
        )
    return ellipse if np.isfinite(ellipse).all() else None


def _sample(training: Dataset) -> tuple[Rows, Floats]:
    """Some of the rows, and the share of the mean that each stands for. Rare classes are kept whole."""
    counts = np.ones(len(training)) if training.counts is None else training.counts
    classes = sorted(
        (np.flatnonzero(training.y == label) for label in np.flatnonzero(training.class_counts)), key=len
    )
    random, room, rows, shares = np.random.default_rng(0), MOST_ROWS, [], []
    for place, members in enumerate(classes):
        rows.append(random.choice(members, min(len(members), room // (len(classes) - place)), replace=False))
        shares.append(counts[rows[-1]] * (counts[members].sum() / counts[rows[-1]].sum()))
        room -= len(rows[-1])
    return np.concatenate(rows), np.concatenate(shares) / counts.sum()
