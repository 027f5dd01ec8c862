"""The rows of a second table: to score a model on, or to predict."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.class_choice import Classes, rest_name
from lrgui.files.columns.origin import Origin
from lrgui.files.columns.usable_rows import (
    Outcome,
    Reasons,
    faulty_rows,
    feature_values,
    no_prediction,
    points_of,
    rows_without,
    unknown_features,
    usable_rows,
)
from lrgui.files.disk import reading
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import about_file, listing
from lrgui.model.data.dataset import NO_GROUP, Dataset, RowValues
from lrgui.model.data.edits import Insert
from lrgui.model.data.feature import Feature
from lrgui.model.data.levels import too_many_levels, unseen_levels


def rows_for(dataset: Dataset, origin: Origin, new: Table) -> tuple[Floats, Flags, list[Message]]:
    """The x of the rows of `new` that a model of `dataset` can predict, which they are, and notes."""
    table = origin.aligned(new, dataset, origin.features)
    gaps = unknown_features(table, _kinds(dataset, origin), fill=dataset.fills_missing)
    unseen = _unseen_levels(table, dataset, origin)
    keep, notes = rows_without(table, no_prediction, faulty_rows(table), gaps, unseen)
    x = feature_values(table, origin.features, dataset.features, keep)
    return x, keep, _reading_notes(table, origin) + notes


def with_test_file(
    dataset: Dataset,
    origin: Origin,
    path: Path,
    encoding: str | None = None,
) -> tuple[Dataset, list[Message]]:
    from lrgui.files.tables.reader import read_table

    new = read_table(path, encoding=encoding)
    with reading(path):
        dataset, notes = with_test_rows(dataset, origin, new)
    return dataset, about_file(path.name, notes)


def with_test_rows(dataset: Dataset, origin: Origin, new: Table) -> tuple[Dataset, list[Message]]:
    """The dataset with the rows of `new` as its test rows, in place of any that it had, and notes on them."""
    if dataset.groups is not None and origin.counting is None:
        raise InputError("These points are events and trials. Open their table to test on a second one.")
    dataset = without_test_rows(dataset)
    counting, needed = origin.counting, [*origin.features, origin.label]
    try:
        table = origin.aligned(new, dataset, [*needed, counting.column] if counting else needed)
    except InputError:
        if not counting or counting.is_grouped:
            raise
        counting, table = None, origin.aligned(new, dataset, needed)  # with no counts, each row counts once
    classes = () if counting and counting.is_grouped else _classes(dataset, table, origin)
    outcome = Outcome(origin.label, classes, counting)
    keep, skips = usable_rows(table, outcome, _kinds(dataset, origin), fill=dataset.fills_missing)
    unseen = ((reason, rows & keep) for reason, rows in _unseen_levels(table, dataset, origin))
    notes = _reading_notes(table, origin) + skips + rows_without(table, no_prediction, unseen)[1]
    dataset = replace(dataset, features=tuple(_with_new_levels(table, dataset, origin, keep)))
    test = points_of(table, outcome, origin.features, keep, dataset.subset(slice(0)))
    others: RowValues = {"from_test_file": np.ones(len(test), dtype=bool)}
    if test.counts is not None:
        others["counts"] = test.counts
    if test.groups is not None and dataset.groups is not None:
        others["groups"] = test.groups + dataset.groups.max(initial=NO_GROUP) + 1
    marked = replace(dataset, from_test_file=np.zeros(len(dataset), dtype=bool))
    return Insert(test.x, test.y, others=others).apply(marked)[0], notes


def without_test_rows(dataset: Dataset) -> Dataset:
    if dataset.from_test_file is None:
        return dataset
    return replace(dataset.subset(~dataset.from_test_file), from_test_file=None)


def _kinds(dataset: Dataset, origin: Origin) -> dict[int, bool]:
    return {index: each.is_category for index, each in zip(origin.features, dataset.features, strict=True)}


def _classes(dataset: Dataset, table: Table, origin: Origin) -> Classes:
    """The classes to read this table with. One that stood for "all the others" does so here too."""
    column, names = table.columns[origin.label], dataset.class_names
    if any(column.holding(name).any() for name in origin.classes):
        names = (*origin.classes, *names[len(origin.classes) :])
    rests = set(map(rest_name, names)) if len(names) == 2 else set()
    return tuple(None if name in rests and not column.holding(name).any() else name for name in names)


def _unseen_levels(table: Table, dataset: Dataset, origin: Origin) -> Reasons:
    training = without_test_rows(dataset)
    for index, feature, codes in zip(origin.features, dataset.features, training.x.T, strict=True):
        if not feature.is_category:
            continue
        if (values := table.columns[index].values) is None:
            raise too_many_levels(feature.name)
        seen = [level for code, level in enumerate(feature.levels) if (codes == code).any()]
        if unseen := values.absent_from(seen):
            yield unseen_levels(feature.name, listing(unseen)), ~np.isnan(values.column(unseen))


def _with_new_levels(table: Table, dataset: Dataset, origin: Origin, rows: Flags) -> Iterator[Feature]:
    for index, feature in zip(origin.features, dataset.features, strict=True):
        values = table.columns[index].values if feature.is_category else None
        added = values.among(rows).absent_from(feature.levels) if values else ()
        yield replace(feature, levels=feature.levels + added)


def _reading_notes(table: Table, origin: Origin) -> list[Message]:
    return [*table.notes, *(note for index in origin.features for note in table.columns[index].notes)]
