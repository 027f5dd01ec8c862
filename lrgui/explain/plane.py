"""The flat picture of a dataset: two of its features or, if it has only one, that and the label."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.dataset import CANVAS_RANGE, Dataset
from lrgui.model.results.predictor import Predictor

_MARGIN = 0.07
_PROBABILITY_RANGE = (-0.15, 1.15)


class Extent(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


class Plane(NamedTuple):
    dataset: Dataset
    axes: tuple[int, ...]

    @property
    def is_curve(self) -> bool:
        """With one feature, the height is the label or its probability."""
        return len(self.axes) == 1

    @property
    def is_slice(self) -> bool:
        return self.dataset.feature_count > 2

    def coordinates(self, rows: Rows | slice = slice(None)) -> tuple[Floats, Floats]:
        """A missing value is drawn at its feature's mean."""
        dataset = self.dataset
        values = [dataset.x[rows, axis] for axis in self.axes]
        if dataset.fills_missing:
            values = [
                np.nan_to_num(each, nan=dataset.means[axis])
                for each, axis in zip(values, self.axes, strict=True)
            ]
        return values[0], dataset.y[rows].astype(np.float64) if self.is_curve else values[1]

    def lift(self, across: Floats, up: Floats, rest: Floats | None = None) -> Floats:
        """Whole rows for these spots. Other features come from `rest`, or else are at their means."""
        x = np.tile(self._rest() if rest is None else rest, (len(across), 1))
        for axis, values in zip(self.axes, (across, up), strict=False):
            levels = self.dataset.features[axis].levels
            x[:, axis] = _nearest_level(values, len(levels)) if levels else values
        return x

    def scores(self, predictor: Predictor, across: Floats, up: Floats) -> Floats:
        """z on a grid, shaped (up, across), or (class, up, across).

        On the plane z is a polynomial, so its values at a few nodes give it everywhere.
        """
        order = predictor.transform.terms.order
        levels = [len(self.dataset.features[axis].levels) for axis in self.axes] + [0]
        columns, to_columns = _interpolation(across, order, levels[0])
        rows, to_rows = _interpolation(up, order, levels[1])
        z = predictor.scores(self.lift(np.tile(columns, len(rows)), rows.repeat(len(columns))))
        z[np.isnan(z)] = 0.0  # a level that training never saw stays unshaded
        grid: Floats = to_rows @ z.reshape(*z.shape[:-1], len(rows), len(columns)) @ to_columns.T
        return grid

    def fitted_extent(self) -> Extent:
        across, up = (_padded(values, self.dataset.placed) for values in self.coordinates())
        return Extent(*across, *(_PROBABILITY_RANGE if self.is_curve else up))

    def _rest(self) -> Floats:
        return self.dataset.means if self.is_slice else np.zeros(self.dataset.feature_count)


def _interpolation(values: Floats, order: int, levels: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes or a category's levels, and the matrix from the scores there to those at `values`."""
    if levels:
        return np.arange(float(levels)), np.eye(levels)[_nearest_level(values, levels).astype(np.intp)]
    if len(values) <= order + 1:
        return values, np.eye(len(values))
    middle, reach = (values[0] + values[-1]) / 2, (values[-1] - values[0]) / 2 or 1.0
    nodes = np.cos(np.linspace(0, np.pi, order + 1))
    return middle + reach * nodes, np.vander((values - middle) / reach, order + 1) @ np.linalg.inv(
        np.vander(nodes)
    )


def _nearest_level(values: Floats, levels: int) -> Floats:
    nearest: Floats = np.clip(np.rint(values), 0, levels - 1)
    return nearest


def _padded(values: Floats, placed: bool) -> tuple[float, float]:
    if not len(values):
        return CANVAS_RANGE
    low, high = float(values.min()), float(values.max())
    if placed and CANVAS_RANGE[0] <= low and high <= CANVAS_RANGE[1]:
        return CANVAS_RANGE
    margin = max(_MARGIN * (high - low), 1e-13 * abs(low)) if high > low else abs(low) / 2 or 1.0
    return low - margin, high + margin
