"""The flat picture of a dataset: two of its features or, if it has only one, that and the label."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.explain.hidden_features import HiddenFeatures
from lrgui.model.data.dataset import CANVAS_RANGE, Dataset
from lrgui.model.results.predictor import Predictor

_MARGIN = 0.07
_PROBABILITY_RANGE = (-0.15, 1.15)
_SAMPLE_ROWS, _CHECKED_ROWS = 4000, 300
_JITTER = 0.3  # to each side of a level
_JITTER_STEPS = (0.7548776662466927, 0.5698402909980532)  # their multiples fill a square evenly


class Extent(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def jitter(rows: Rows, side: int = 0) -> Floats:
    """From -1 to 1, and always the same for one row, so that points which share a place stand apart."""
    turns = (rows + 1) * _JITTER_STEPS[side]
    shifts: Floats = 2 * (turns - np.floor(turns)) - 1
    return shifts


class Plane(NamedTuple):
    """On a category's axis, the levels stand at 0, 1, 2 and so on."""

    dataset: Dataset
    axes: tuple[int, ...]
    fill: tuple[float, ...] | None = None  # what the model puts in each feature's gaps

    @property
    def is_curve(self) -> bool:
        """With one feature, the height is the label or its probability."""
        return len(self.axes) == 1

    @property
    def is_slice(self) -> bool:
        return self.dataset.feature_count > 2

    @property
    def levels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Of the feature across and of the one up; none for a number."""
        across, up, *_ = *(self.dataset.features[axis].levels for axis in self.axes), ()
        return across, up

    @property
    def held_levels(self) -> list[tuple[str, str]]:
        """Each category that is on no axis, and the level at which the picture holds it."""
        return [
            (feature.name, feature.levels[int(self._hidden().fill[place])])
            for place, feature in enumerate(self.dataset.features)
            if feature.is_category and place not in self.axes
        ]

    def coordinates(self, rows: Rows | slice = slice(None)) -> tuple[Floats, Floats]:
        """Where these rows are drawn. A gap stands at the value that fills it."""
        if not self.is_curve:
            return self._places(rows, 0), self._places(rows, 1)
        y, classes = self.dataset.y[rows].astype(np.float64), len(self.dataset.class_names)
        # More than two classes stand in rows under the curves.
        return self._places(rows, 0), y if classes == 2 else -0.035 - 0.08 * y / (classes - 1)

    def lift(self, across: Floats, up: Floats, rest: Floats | None = None) -> Floats:
        """Whole rows for these spots. Other features come from `rest`, or else follow the two on screen."""
        shown = self._shown(across, up)
        if rest is None and self.is_slice:
            x = self._hidden().at(shown)
        else:
            x = np.tile(np.zeros(len(self.axes)) if rest is None else rest, (len(across), 1))
        for axis, values in zip(self.axes, shown, strict=False):
            x[:, axis] = values
        return x

    def can_show(self, other: Dataset) -> bool:
        """Whether a model of those points is one of this label, and needs no feature that these lack."""
        own = self.dataset
        has_same_label = (other.label_name, other.class_names) == (own.label_name, own.class_names)
        return has_same_label and set(other.features) <= set(own.features)

    def scores_at(self, predictor: Predictor, across: Floats, up: Floats) -> Floats:
        """z at these spots. The model may be one of fewer features."""
        x = self.lift(across, up)
        own, used = self.dataset.features, predictor.transform.terms.dataset_features
        if used != own and set(used) <= set(own):
            x = x[:, [own.index(feature) for feature in used]]
        return predictor.scores(x)

    def scores(self, predictor: Predictor, across: Floats, up: Floats) -> Floats:
        """z on a grid, shaped (up, across), or (class, up, across). It is NaN outside a function's domain.

        Without functions such as log(x), z is a polynomial, and its values at a few nodes give it everywhere.
        """
        terms = predictor.transform.terms
        order = max(len(across), len(up)) if terms.functions else terms.order
        columns, rows = (_Nodes.of(*each, order) for each in zip((across, up), self.levels, strict=True))
        z = self.scores_at(predictor, *_grid(columns.at, rows.at))
        z = z.reshape(*z.shape[:-1], len(rows.at), len(columns.at))
        return columns.spread(rows.spread(z.swapaxes(-1, -2)).swapaxes(-1, -2))

    def disagreement(self, predictor: Predictor, threshold: float) -> float:
        """The share of the points that the picture puts in another class than the whole model does."""
        rows = _some_rows(self.dataset, _CHECKED_ROWS)
        shown = predictor.predicted(predictor.scores(self.lift(*self.coordinates(rows))), threshold)
        actual = predictor.predicted(predictor.scores(self.dataset.x[rows]), threshold)
        counts = (actual >= 0) * (1.0 if self.dataset.counts is None else self.dataset.counts[rows])
        return float(counts @ (shown != actual) / (counts.sum() or 1))

    def fitted_extent(self) -> Extent:
        return Extent(*self._range(0), *(_PROBABILITY_RANGE if self.is_curve else self._range(1)))

    def _range(self, side: int) -> tuple[float, float]:
        if levels := self.levels[side]:
            return -0.5, len(levels) - 0.5
        return _padded(self._places(slice(None), side), self.dataset.placed)

    def _places(self, rows: Rows | slice, side: int) -> Floats:
        dataset, axis = self.dataset, self.axes[side]
        values = dataset.x[rows, axis]
        if dataset.fills_missing:
            values = np.where(np.isnan(values), (self.fill or self._hidden().fill)[axis], values)
        if not self.levels[side]:
            return values
        numbers = np.arange(*rows.indices(len(dataset))) if isinstance(rows, slice) else rows
        lines = dataset.lines[rows]  # so that erasing a point moves no other; one added by hand has none
        if dataset.counts is not None:  # a line's events and its failures are two points
            lines = lines * len(dataset.class_names) + dataset.y[rows] * (lines > 0)
        numbers = np.where(lines > 0, lines, numbers)
        return values + _JITTER * jitter(numbers, side)

    def _hidden(self) -> HiddenFeatures:
        known = _hidden_features.setdefault(self.dataset, {})
        if self.axes not in known:
            sample = self.dataset.subset(_some_rows(self.dataset, _SAMPLE_ROWS))
            known[self.axes] = HiddenFeatures(sample, self.axes)
        return known[self.axes]

    def _shown(self, across: Floats, up: Floats) -> list[Floats]:
        return [_nearest_level(*each) for each in zip((across, up), self.levels, strict=True)]


_hidden_features: WeakKeyDictionary[Dataset, dict[tuple[int, ...], HiddenFeatures]] = WeakKeyDictionary()


class _Nodes(NamedTuple):
    """The few places on an axis at which z is needed."""

    at: Floats
    to_values: Any  # for each value asked for: its node's index, or a row of weights for all nodes

    @classmethod
    def of(cls, values: Floats, levels: tuple[str, ...], order: int) -> "_Nodes":
        if levels:
            return cls(*np.unique(_nearest_level(values, levels), return_inverse=True))
        if len(values) <= order + 1:
            return cls(values, np.arange(len(values)))
        middle, reach = (values[0] + values[-1]) / 2, (values[-1] - values[0]) / 2 or 1.0
        chebyshev = np.cos(np.linspace(0, np.pi, order + 1))
        weights = np.vander((values - middle) / reach, order + 1) @ np.linalg.inv(np.vander(chebyshev))
        return cls(middle + reach * chebyshev, weights)

    def spread(self, z: Floats) -> Floats:
        """From the nodes to the values, along the last axis."""
        spread: Floats = z[..., self.to_values] if self.to_values.ndim == 1 else z @ self.to_values.T
        return spread


def _grid(across: Floats, up: Floats) -> tuple[Floats, Floats]:
    """Every spot of the grid, row by row."""
    return np.tile(across, len(up)), up.repeat(len(across))


def _nearest_level(values: Floats, levels: tuple[str, ...]) -> Floats:
    return values.round().clip(0, len(levels) - 1) + 0.0 if levels else values


def _some_rows(dataset: Dataset, most: int) -> Rows:
    """Spread evenly, but with no period that the rows' own order might share."""
    if len(dataset) <= most:
        return np.arange(len(dataset))
    return ((jitter(np.arange(most)) + 1) / 2 * len(dataset)).astype(np.intp)


def _padded(values: Floats, placed: bool) -> tuple[float, float]:
    if not len(values):
        return CANVAS_RANGE
    low, high = float(values.min()), float(values.max())
    if placed and CANVAS_RANGE[0] <= low and high <= CANVAS_RANGE[1]:
        return CANVAS_RANGE
    margin = max(_MARGIN * (high - low), 1e-13 * abs(low)) if high > low else abs(low) / 2 or 1.0
    return low - margin, high + margin
