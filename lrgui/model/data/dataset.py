"""Labeled points, as the solver and the views see them. A Dataset never changes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Labels, LineNumbers, Rows
from lrgui.common.cancellation import blocks
from lrgui.common.messages import InputError
from lrgui.common.parallel import CORES, map_in_parallel
from lrgui.model.data.column import Column, Declaration
from lrgui.model.data.feature import Feature, default_features
from lrgui.model.data.names import distinct_names
from lrgui.model.data.table import NO_GROUP, Table
from lrgui.model.formula.expression import Expression, Name
from lrgui.model.formula.formula import Formula

CANVAS_RANGE = (0.0, 10.0)

_DEFAULT_MODEL = (None, None, None, ())  # the key in `Table.datasets` of its own formula, on all rows
_ROW_FIELDS = ("x", "y", "counts", "groups", "is_test", "table_rows")
_CACHED_CELLS = 400_000  # so many are still in the cache when their maximum follows their minimum


class Query(NamedTuple):
    """What a dataset is selected from a table with."""

    table: Table
    formula: Formula
    where: Expression | None = None  # true of the rows to use
    test_where: Expression | None = None  # true of those among them that are for testing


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
    is_test: Flags | None = None  # rows that a second file or a condition sets aside for testing
    fills_missing: bool = False  # x may hold NaN, which the model fills in from the training rows
    query: Query | None = None  # None for points that were made from arrays, with a term for each feature
    table_rows: Rows | None = None  # with a query: each point's row in its table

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

    @cached_property
    def table(self) -> Table:
        """Points that were made from arrays get theirs when it is first needed, which a plain fit spares."""
        if self.query:
            return self.query.table
        table = _table_of(self)
        table.datasets[_DEFAULT_MODEL] = self
        return table

    @property
    def formula(self) -> Formula:
        formula = self.query.formula if self.query else self.table.formula
        assert formula is not None
        return formula

    @property
    def rows_in_table(self) -> Rows:
        return np.arange(len(self)) if self.table_rows is None else self.table_rows

    @cached_property
    def lines(self) -> LineNumbers:
        """Each point's line in its file; 0 for one that was added by hand."""
        return self.table.lines[self.rows_in_table]

    @property
    def row_count(self) -> int:
        """As a table would have them, with the events and the failures of a group in one row."""
        if self.groups is None:
            return len(self) - int(np.count_nonzero(np.diff(self.rows_in_table) == 0))
        is_grouped = self.groups != NO_GROUP
        return len(self) - int(is_grouped.sum()) + len(np.unique(self.groups[is_grouped]))

    @property
    def feature_count(self) -> int:
        return len(self.features)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def features_by_column(self) -> dict[str, Feature]:
        """By their columns' names in the table, which are distinct even where their own are not."""
        return dict(zip(self.formula.feature_names, self.features, strict=True))

    @property
    def point_counts(self) -> Floats:
        """`counts`, or else a 1 for each point."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @cached_property
    def class_counts(self) -> tuple[float, ...]:
        """How many points each class has, with each row counted as often as it stands there."""
        if self.counts is None:
            return tuple(int(np.count_nonzero(self.y == label)) for label in range(len(self.class_names)))
        totals = np.bincount(self.y, self.counts, len(self.class_names)).tolist()
        return tuple(int(total) if total % 1 == 0 else total for total in totals)

    @cached_property
    def has_training_points(self) -> tuple[bool, ...]:
        """For each class, whether it has any points beside the dataset's own test rows."""
        if self.is_test is None:
            return tuple(map(bool, self.class_counts))
        counts = ~self.is_test if self.counts is None else self.counts * ~self.is_test
        return tuple(map(bool, np.bincount(self.y, counts, len(self.class_names))))

    @property
    def can_train(self) -> bool:
        return sum(self.has_training_points) > 1

    @property
    def reported_labels(self) -> range:
        """The classes whose probabilities a table shows: of two, only the positive one."""
        return range(len(self.class_names) == 2, len(self.class_names))

    @property
    def row_values(self) -> dict[str, NDArray[Any]]:
        """Each array that has a value for each row, by its field's name."""
        values = {name: getattr(self, name) for name in _ROW_FIELDS}
        return {name: array for name, array in values.items() if array is not None}

    def subset(self, rows: Rows | Flags | slice) -> "Dataset":
        values: dict[str, Any] = {name: array[rows] for name, array in self.row_values.items()}
        return replace(self, **values)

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


def empty_canvas() -> Dataset:
    return Dataset(np.empty((0, 2)), np.empty(0, dtype=np.int8), placed=True)


def _is_in_range(x: Floats) -> bool:
    """False for NaN too."""
    return bool(x.min() >= -limits.MAX_VALUE and x.max() <= limits.MAX_VALUE)


def _table_of(points: Dataset) -> Table:
    """The table from which these very points are selected. It shares their memory."""
    *names, label, counts = distinct_names([*points.feature_names, points.label_name, "count"])
    has_header = points.feature_names != tuple(each.name for each in default_features(len(names)))
    columns = []
    for position, (name, feature, values) in enumerate(zip(names, points.features, points.x.T, strict=True)):
        known: dict[str, Any] = {"header": feature.name * has_header, "position": position}
        if levels := feature.levels:
            declared = Declaration(True, levels, reference=levels[feature.reference])
            places = np.nan_to_num(values, nan=-1).astype(np.intp)
            columns.append(Column.of_values(name, levels, places, declared=declared, **known))
        else:
            columns.append(Column.of_numbers(name, values, declared=Declaration(False), **known))
    declared = Declaration(True, points.class_names, classes=points.class_names)
    known = {"header": points.label_name * has_header, "position": len(names), "declared": declared}
    columns.append(Column.of_values(label, points.class_names, points.y, **known))
    if points.counts is not None:
        columns.append(Column.of_numbers(counts, points.counts, position=len(columns), is_default=False))
    return Table(
        tuple(columns),
        np.arange(1, len(points) + 1, dtype=np.intc),
        Formula.of_columns(Name(label), names),
        None if points.counts is None else counts,
        points.groups,
        points.is_test,
        points.fills_missing,
        points.placed,
    )
