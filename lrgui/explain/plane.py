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
        x, y = self.dataset.x, self.dataset.y
        return x[rows, self.axes[0]], y[rows].astype(np.float64) if self.is_curve else x[rows, self.axes[1]]

    def lift(self, across: Floats, up: Floats, rest: Floats | None = None) -> Floats:
        """Whole rows for these spots. Other features come from `rest`, or else are at their means."""
        x = np.tile(self._rest() if rest is None else rest, (len(across), 1))
        for axis, values in zip(self.axes, (across, up), strict=False):
            x[:, axis] = values
        return x

    def scores(self, predictor: Predictor, across: Floats, up: Floats) -> Floats:
        """z on a grid, shaped (up, across), or (class, up, across).

        On the plane z is a polynomial, so its values at a few nodes give it everywhere.
        """
        order = predictor.transform.terms.order
        (columns, to_columns), (rows, to_rows) = _interpolation(across, order), _interpolation(up, order)
        z = predictor.scores(self.lift(np.tile(columns, len(rows)), rows.repeat(len(columns))))
        grid: Floats = to_rows @ z.reshape(*z.shape[:-1], len(rows), len(columns)) @ to_columns.T
        return grid

    def fitted_extent(self) -> Extent:
        across, up = (_padded(values, self.dataset.placed) for values in self.coordinates())
        return Extent(*across, *(_PROBABILITY_RANGE if self.is_curve else up))

    def _rest(self) -> Floats:
        return self.dataset.means if self.is_slice else np.zeros(self.dataset.feature_count)


def _interpolation(values: Floats, order: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes, and the matrix from a polynomial's values at them to those at `values`."""
    if len(values) <= order + 1:
        return values, np.eye(len(values))
    middle, reach = (values[0] + values[-1]) / 2, (values[-1] - values[0]) / 2 or 1.0
    nodes = np.cos(np.linspace(0, np.pi, order + 1))
    return middle + reach * nodes, np.vander((values - middle) / reach, order + 1) @ np.linalg.inv(
        np.vander(nodes)
    )


def _padded(values: Floats, placed: bool) -> tuple[float, float]:
    if not len(values):
        return CANVAS_RANGE
    low, high = float(values.min()), float(values.max())
    if placed and CANVAS_RANGE[0] <= low and high <= CANVAS_RANGE[1]:
        return CANVAS_RANGE
    margin = max(_MARGIN * (high - low), 1e-13 * abs(low)) if high > low else abs(low) / 2 or 1.0
    return low - margin, high + margin
