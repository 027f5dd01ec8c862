"""The loss over two weights while the others are held still: a slice of the whole surface."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import Poll, blocks
from lrgui.explain.plane import Extent
from lrgui.model.loss.objective import Point
from lrgui.model.results.predictor import sigmoid
from lrgui.model.training.design import design_under
from lrgui.model.training.recording import Recording

MOST_ROWS = 2000
_LINES, _STEPS_UPHILL = 72, 36
_BLOCK_CELLS = 50_000


class Mesh(NamedTuple):
    """A bent grid, and the loss at its nodes."""

    spots: Floats  # (lines, nodes, 2)
    loss: Floats


class LossSlice:
    def __init__(
        self, recording: Recording, axes: tuple[int, int], held: Floats, poll: Poll, *, is_optimum: bool
    ) -> None:
        self.axes, self.held, self.is_optimum = list(axes), held, is_optimum
        dataset, settings = recording.dataset, recording.settings
        rows, self._shares, self.training_rows = _sample(recording)
        self.rows = len(rows)
        design = design_under(recording.transform, dataset.x[rows], dataset.y[rows] == 1, poll)
        others = held.copy()
        others[self.axes] = 0
        self._design, self._offsets = design[self.axes], others @ design
        is_penalized = np.arange(len(held)) < len(held) - 1
        l2, l1 = (is_penalized * (strength / self.training_rows) for strength in (settings.l2, settings.l1))
        self._l2, self._l1 = l2[self.axes], l1[self.axes]
        self._held_penalty = float(l2 @ others**2 / 2 + l1 @ abs(others))
        self._tilt = np.zeros(2)
        if is_optimum and self.rows < self.training_rows:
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

    def loss(self, spots: Floats, poll: Poll) -> Floats:
        """`spots` is shaped (points, 2)."""
        loss: Floats = spots**2 @ self._l2 / 2 + abs(spots) @ self._l1 + (spots - self.center) @ self._tilt
        for block in blocks(len(spots), poll, _BLOCK_CELLS // self.rows):
            m = spots[block] @ self._design + self._offsets
            loss[block] += (np.maximum(m, 0) + np.log1p(np.exp(-np.minimum(abs(m), 700)))) @ self._shares
        return loss + self._held_penalty

    def mesh(self, extent: Extent, poll: Poll) -> Mesh:
        """Lines across the valley, with nodes that crowd toward its floor.

        A square grid would step over a narrow valley and draw it as a string of beads.
        """
        bounds = np.reshape(extent, (2, 2))
        steep = int((abs(self._design) @ self._shares).argmax())
        floor = np.empty((_LINES, 2))
        floor[:, 1 - steep] = np.linspace(bounds[1 - steep, 0], bounds[1 - steep, 1], _LINES)
        low, high = (np.full(_LINES, bound) for bound in bounds[steep])
        for _ in range(24):  # the loss is convex, so bisection finds each line's lowest point
            poll()
            floor[:, steep] = middle = (low + high) / 2
            is_rising = self._slopes(floor)[:, steep] > 0
            low, high = np.where(is_rising, low, middle), np.where(is_rising, middle, high)
        uphill = np.linspace(-1, 1, 2 * _STEPS_UPHILL + 1)
        spots = np.repeat(floor[:, None], len(uphill), axis=1)
        spots[..., steep] += (bounds[steep, (uphill > 0).astype(int)] - spots[..., steep]) * uphill**2
        return Mesh(spots, self.loss(spots.reshape(-1, 2), poll).reshape(_LINES, -1))

    def _slopes(self, spots: Floats) -> Floats:
        misses = sigmoid(spots @ self._design + self._offsets) * self._shares
        slopes: Floats = misses @ self._design.T + self._l2 * spots + self._l1 * np.sign(spots) + self._tilt
        return slopes


def valid_axes(wanted: tuple[int, ...], weight_count: int) -> tuple[int, int]:
    across, up = wanted if len(set(wanted)) == 2 and max(wanted) < weight_count else (0, 1)
    return across, up


def newton_ellipse(here: Point, axes: list[int]) -> Floats | None:
    """The quadratic model's contour through `here`, with the other weights at the model's own optimum."""
    if here.hessian is None or here.direction is None:
        return None
    with np.errstate(all="ignore"):
        hessian, radius = here.hessian[np.ix_(axes, axes)], here.direction[axes]
        hessian = hessian / hessian.trace()
        conjugate = (hessian @ radius)[::-1] * [-1, 1] / np.sqrt(np.linalg.det(hessian))
        angles = np.pi * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 161)) ** 3  # dense near `here`
        ellipse: Floats = (
            here.weights[axes] + np.outer(np.cos(angles) - 1, radius) + np.outer(np.sin(angles), conjugate)
        )
    return ellipse if np.isfinite(ellipse).all() else None


def _sample(recording: Recording) -> tuple[Rows, Floats, int]:
    """Training rows, the share of the mean that each stands for, and how many there are in all."""
    y = recording.dataset.y
    is_training = True if recording.is_test is None else ~recording.is_test
    rare, common = sorted((np.flatnonzero(is_training & (y == label)) for label in (False, True)), key=len)
    total, random = len(rare) + len(common), np.random.default_rng(0)
    rare_count = min(len(rare), MOST_ROWS // 2)
    sides = ((rare, rare_count), (common, min(len(common), MOST_ROWS - rare_count)))
    rows = np.concatenate([random.choice(side, count, replace=False) for side, count in sides])
    shares = np.concatenate([np.full(count, len(side) / count / total) for side, count in sides])
    return rows, shares, total
