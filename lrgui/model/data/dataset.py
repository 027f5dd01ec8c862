"""Labeled points. A Dataset never changes: an edit makes a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Labels, Rows
from lrgui.common.cancellation import blocks
from lrgui.common.messages import InputError
from lrgui.common.parallel import CORES, map_in_parallel
from lrgui.model.data.feature import Feature, default_features

CANVAS_RANGE = (0.0, 10.0)
NO_GROUP = ADDED = -1
# The optional arrays with a value for each row, and that value for a point that is added by hand.
ROW_DEFAULTS = {"counts": 1.0, "groups": NO_GROUP, "from_test_file": False, "table_rows": ADDED}

_CACHED_CELLS = 400_000  # so many are still in the cache when their maximum follows their minimum

RowValues = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # (rows, features)
    y: Labels  # places in `class_names`; of two classes, 1 is the positive one
    features: tuple[Feature, ...] = default_features(2)
    label_name: str = "y"
    class_names: tuple[str, ...] = ("0", "1")
    placed: bool = False  # begun on an empty canvas, so its scaling is fixed
    counts: Floats | None = None  # how many times each row stands there; None: once
    groups: Rows | None = None  # the same number for the events and the failures of one set of trials
    from_test_file: Flags | None = None  # rows that a second file gave, for testing
    fills_missing: bool = False  # x may hold NaN, which the model fills in from the training rows
    # Rising numbers for the places in a table that the points came from, until they are saved.
    table_rows: NDArray[np.int32] | None = None

    def __post_init__(self) -> None:
        limits.check_table_size(*self.x.shape)
        vars(self)["y"] = self.y.astype(np.int8, copy=False)
        parts = [self.x[rows] for rows in blocks(len(self.x), _CACHED_CELLS // max(self.x.shape[1], 1))]
        if self.x.size and not all(map_in_parallel(_is_in_range, parts, CORES)):
            self._refuse_bad_values()
        if self.counts is not None and not ((self.counts >= 0) & (self.counts <= limits.MAX_COUNT)).all():
            raise InputError("Each count must be from 0 to {limit:,.0f}.", limit=limits.MAX_COUNT)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def row_count(self) -> int:
        """As a table would have them, with the events and the failures of a group in one row."""
        if self.groups is None:
            return len(self)
        is_grouped = self.groups != NO_GROUP
        return len(self) - int(is_grouped.sum()) + len(np.unique(self.groups[is_grouped]))

    @property
    def feature_count(self) -> int:
        return len(self.features)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def class_counts(self) -> tuple[float, ...]:
        """How many points each class has, with each row counted as often as it stands there."""
        if self.counts is None:
            return tuple(int(np.count_nonzero(self.y == label)) for label in range(len(self.class_names)))
        totals = np.bincount(self.y, self.counts, len(self.class_names)).tolist()
        return tuple(int(total) if total % 1 == 0 else total for total in totals)

    @cached_property
    def means(self) -> Floats:
        """The mean of each number's known values; for a category, which has none, its reference level."""
        means = np.array([feature.reference for feature in self.features], dtype=float)
        for place, column in enumerate(self.x.T):
            known = column[~np.isnan(column)] if self.fills_missing else column
            if len(known) and not self.features[place].is_category:
                means[place] = known.mean()
        return means

    @property
    def can_train(self) -> bool:
        """Whether two classes, at least, have points."""
        return sum(map(bool, self.class_counts)) > 1

    @property
    def reported_labels(self) -> range:
        """The classes whose probabilities a table shows: of two, only the positive one."""
        return range(len(self.class_names) == 2, len(self.class_names))

    @property
    def row_values(self) -> RowValues:
        """Each array that has a value for each row, by its field's name."""
        values = {name: getattr(self, name) for name in ("x", "y", *ROW_DEFAULTS)}
        return {name: array for name, array in values.items() if array is not None}

    def with_rows(self, values: RowValues) -> "Dataset":
        fields: dict[str, Any] = values
        return replace(self, **fields)

    def subset(self, rows: Rows | Flags | slice) -> "Dataset":
        return self.with_rows({name: array[rows] for name, array in self.row_values.items()})

    def _refuse_bad_values(self) -> None:
        sizes = np.abs(self.x)
        is_bad = sizes > limits.MAX_VALUE if self.fills_missing else ~(sizes <= limits.MAX_VALUE)
        for row, column in np.argwhere(is_bad)[:1]:
            raise InputError(
                "Row {row:,} of {feature} is {value:g}; values must be finite and at most {limit:g} in size.",
                row=int(row) + 1,
                feature=self.feature_names[column],
                value=float(self.x[row, column]),
                limit=limits.MAX_VALUE,
            )


def _is_in_range(x: Floats) -> bool:
    """False for NaN too."""
    return bool(x.min() >= -limits.MAX_VALUE and x.max() <= limits.MAX_VALUE)


def empty_canvas() -> Dataset:
    return Dataset(np.empty((0, 2)), np.empty(0, dtype=np.int8), placed=True)
