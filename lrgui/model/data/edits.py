"""Changes to the points, each made in their table. Applying one also gives its inverse, for Undo."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Floats, Labels, Rows
from lrgui.common.messages import InputError
from lrgui.model.data.class_words import has_class_names
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.data.outcome import class_codes, class_parts, outcome_of
from lrgui.model.data.rows import values_of
from lrgui.model.data.table import ROW_DEFAULTS, Table
from lrgui.model.formula.expression import Call, Name, written

_NO_ROWS = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Splice:
    """Takes some rows out of a table and puts others in. An undo step holds only these rows."""

    removed: Rows  # ascending
    added: Table  # it also brings what is then known of the columns, such as a new class
    places: Rows  # where the added rows end up, ascending

    def apply(self, table: Table) -> tuple[Table, "Splice"]:
        before = table.take(self.removed)
        is_in_place = np.array_equal(self.removed, self.places)
        kept = None if is_in_place else np.delete(np.arange(table.row_count), self.removed)

        def spliced(whole: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
            if kept is not None:
                left = whole.take(kept) if len(self.removed) else whole
                return np.insert(left, self.places - np.arange(len(new)), new) if len(new) else left
            if np.array_equal(whole[self.places], new, equal_nan=True):
                return whole
            whole = whole.copy()
            whole[self.places] = new
            return whole

        def spliced_column(old: Column, new: Column) -> Column:
            numbers = spliced(old.stored_numbers, new.stored_numbers)
            codes = spliced(old.stored_codes, new.stored_codes)
            if numbers is old.stored_numbers and codes is old.stored_codes and new.declared == old.declared:
                return old  # with all that it has worked out
            return replace(new, stored_numbers=numbers, stored_codes=codes)

        names = [name for name in ROW_DEFAULTS if getattr(table, name) is not None]
        arrays: dict[str, Any] = {
            name: spliced(getattr(table, name), getattr(self.added, name)) for name in names
        }
        columns = tuple(map(spliced_column, table.columns, self.added.columns))
        return replace(table, columns=columns, **arrays), Splice(self.places, before, self.removed)


class Edit(Protocol):
    """A change in terms of the points on screen."""

    def splice(self, dataset: Dataset) -> Splice: ...


@dataclass(frozen=True, eq=False)
class Insert:
    """New points. Their rows are empty in the columns that the model does not use."""

    x: Floats
    y: Labels  # a class's first point adds that class

    def splice(self, dataset: Dataset) -> Splice:
        table = dataset.table
        rows = _with_features(table.take(np.full(len(self.y), -1)), dataset, self.x)
        if table.counts:
            rows = rows.with_column(_with_numbers(rows[table.counts], np.ones(len(self.y))))
        if dataset.formula.count_parts:
            rows = _with_counts(rows, dataset, 1.0 * (self.y == np.arange(len(dataset.class_names))[:, None]))
        else:
            rows = _with_classes(rows, dataset, self.y)
        return Splice(_NO_ROWS, rows, table.row_count + np.arange(len(self.y)))


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Rows  # of the dataset, ascending

    def splice(self, dataset: Dataset) -> Splice:
        nothing, label = dataset.table.take(_NO_ROWS), dataset.formula.outcome
        is_all = len(dataset) == dataset.table.row_count
        are_numbered = len(dataset.class_names) > 2 and not has_class_names(dataset)
        if isinstance(label, Name) and is_all and are_numbered:
            # Classes that have no names go with their last points.
            classes = dataset.class_names[: max(int(np.delete(dataset.y, self.rows).max(initial=0)) + 1, 2)]
            nothing = nothing.with_column(nothing[label.name].declaring(classes=classes, levels=classes))
        return Splice(np.unique(dataset.rows_in_table[self.rows]), nothing, _NO_ROWS)


@dataclass(frozen=True, eq=False)
class Update:
    rows: Rows  # of the dataset, ascending
    x: Floats
    y: Labels
    counts: Floats | None = None  # if those change

    def splice(self, dataset: Dataset) -> Splice:
        table, counts = dataset.table, self.counts
        places, firsts = np.unique(dataset.rows_in_table[self.rows], return_index=True)
        rows = _with_features(table.take(places), dataset, self.x[firsts])
        if not np.array_equal(self.y, dataset.y[self.rows]):
            is_changed = self.y != dataset.y[self.rows]
            rows = _with_classes(rows, dataset, self.y[firsts], is_changed[firsts])
        if counts is not None and dataset.formula.count_parts:
            each_class = np.array(outcome_of(rows, dataset.formula).counts)
            each_class[self.y[firsts], np.arange(len(places))] = counts[firsts]
            rows = _with_counts(rows, dataset, each_class)
        elif counts is not None and table.counts:
            rows = rows.with_column(_with_numbers(rows[table.counts], counts[firsts]))
        return Splice(places, rows, places)


def _with_features(rows: Table, dataset: Dataset, x: Floats) -> Table:
    columns = dict(zip(rows.names, rows.columns, strict=True))
    for (name, feature), values in zip(dataset.features_by_column.items(), x.T, strict=True):
        columns[name] = _with_feature(columns[name], feature, values)
    return rows.with_columns(list(columns.values()))


def _with_feature(column: Column, feature: Feature, values: Floats) -> Column:
    if not feature.is_category:
        return _with_numbers(column, values)
    places = np.nan_to_num(values, nan=-1).astype(np.intp)
    return column.with_cells(slice(None), [*column.codes_of(feature.levels), ""], places)


def _with_numbers(column: Column, numbers: Floats) -> Column:
    return replace(column, stored_numbers=numbers, stored_codes=np.zeros(len(numbers), np.int16))


def _with_classes(rows: Table, dataset: Dataset, y: Labels, changed: Any = slice(None)) -> Table:
    if not isinstance(label := dataset.formula.outcome, Name):
        raise _cannot_be_set(dataset)
    column, names = rows[label.name], list(dataset.class_names)
    if y.max(initial=0) >= len(names):
        known = class_codes(dataset.table[label.name])
        unused = (name for number in count(len(names) + 1) if (name := f"class {number}") not in names)
        new = [
            next(unused) if has_class_names(dataset) else str(each) for each in range(len(names), y.max() + 1)
        ]
        if len(classes := tuple(dict.fromkeys([*known, *new]))) > limits.MAX_CLASSES:
            raise InputError(
                "{column} already has {limit} classes, counting those of rows that are not in use.",
                column=label.name,
                limit=limits.MAX_CLASSES,
            )
        column, names = column.declaring(classes=classes), names + new
    return rows.with_column(column.with_cells(changed, column.codes_of(names), y[changed]))


def _with_counts(rows: Table, dataset: Dataset, each_class: Floats) -> Table:
    """Sets the columns of cbind(events, failures), or of cbind(events, trials - events)."""
    pairs = list(zip(class_parts(dataset.formula), each_class, strict=True))
    for part, counts in reversed(pairs):
        match part:
            case Name(name):
                rows = rows.with_column(_with_numbers(rows[name], counts))
            case Call("-", (Name(name), events)):
                rows = rows.with_column(_with_numbers(rows[name], counts + values_of(rows, events)))
    if not all(np.array_equal(values_of(rows, part), counts) for part, counts in pairs):
        raise _cannot_be_set(dataset)
    return rows


def _cannot_be_set(dataset: Dataset) -> InputError:
    return InputError(
        "The classes are worked out as {label}, so this cannot be set by hand.",
        label=written(dataset.formula.outcome),
    )
