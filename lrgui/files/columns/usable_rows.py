"""From the rows of a table to points, once each column has its role."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.class_choice import Classes
from lrgui.files.columns.counts import outcome_counts
from lrgui.files.columns.options import Counting
from lrgui.files.tables.table import Column, Lines, Table
from lrgui.files.tables.wording import line_numbers, row_count, shortened
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature

Reasons = Iterator[tuple[Message, Flags]]  # why rows cannot be used, and which


class Outcome(NamedTuple):
    """The columns that say what happened, and how often."""

    label: int
    classes: Classes  # empty for grouped rows, whose label counts the events
    counting: Counting | None


def usable_rows(
    table: Table, outcome: Outcome, features: Mapping[int, bool], *, fill: bool
) -> tuple[Flags, list[Message]]:
    """The rows to keep, and a note for each reason to skip. `features` says whether each is a category."""
    gaps = unknown_features(table, features, fill=fill)
    keep, skips = rows_without(table, _skipped, faulty_rows(table), _unknown_outcomes(table, outcome), gaps)
    if not keep.any():
        raise InputError("No row can be used. {reason}", reason=skips[-1])
    return keep, skips


def rows_without(
    table: Table, note: Callable[[Message, Lines], Message], *reasons: Reasons
) -> tuple[Flags, list[Message]]:
    """The rows that no reason applies to, and a note on the lines of each reason. No row is named twice."""
    keep, notes = np.ones(table.row_count, dtype=bool), []
    for reason, unusable in chain(*reasons):
        if len(lines := table.lines[keep & unusable]):
            notes.append(note(reason, lines))
            keep &= ~unusable
    return keep, notes


def faulty_rows(table: Table) -> Reasons:
    for reason, rows in table.faults:
        yield reason, np.isin(np.arange(table.row_count), rows)


def unknown_features(table: Table, features: Mapping[int, bool], *, fill: bool) -> Reasons:
    for index, is_category in features.items():
        if not is_category:
            yield from _no_numbers(table.columns[index], fill=fill)
        elif not fill:
            yield _is_missing(table.columns[index]), ~table.columns[index].filled()


def feature_values(table: Table, columns: Sequence[int], features: Sequence[Feature], rows: Flags) -> Floats:
    """The x of these rows. NaN where a cell is missing, or is none of its feature's levels."""
    count = int(np.count_nonzero(rows))
    limits.check_table_size(count, len(features))
    x = np.empty((count, len(features)), order="F")  # it is written and read a column at a time
    for place, (index, feature) in enumerate(zip(columns, features, strict=True)):
        check_cancelled()
        column = table.columns[index]
        values = (
            column.values.column(feature.levels) if feature.is_category and column.values else column.numbers
        )
        x[:, place] = values if count == len(rows) else values[rows]
    return x


def points_of(table: Table, outcome: Outcome, columns: Sequence[int], rows: Flags, like: Dataset) -> Dataset:
    """These rows as a dataset with the features and the classes of `like`."""
    x = feature_values(table, columns, like.features, rows)
    label, classes, counting = outcome
    counts = counting and outcome_counts(table, label, counting, rows)
    places = np.flatnonzero(rows)
    table_rows = (2 * places).astype(np.int32)  # with room for the second point of a grouped row
    if counting and counting.is_grouped:
        y, groups = np.tile(np.array([0, 1], np.int8), len(x)), np.repeat(places, 2)
        table_rows = np.repeat(table_rows, 2) + y
        return replace(
            like, x=np.repeat(x, 2, axis=0), y=y, counts=counts, groups=groups, table_rows=table_rows
        )
    y = np.full(table.row_count, classes.index(None) if None in classes else 0, np.int8)
    for place, name in enumerate(classes):
        if name is not None:
            y[table.columns[label].holding(name)] = place
    return replace(like, x=x, y=y[rows], counts=counts, table_rows=table_rows)


def no_prediction(reason: Message, lines: Lines) -> Message:
    rows, named = row_count(len(lines)), line_numbers(lines)
    return Message("No prediction for {rows} ({reason}): {lines}.", rows=rows, reason=reason, lines=named)


def _skipped(reason: Message, lines: Lines) -> Message:
    rows, named = row_count(len(lines)), line_numbers(lines)
    return Message("Skipped {rows} ({reason}): {lines}.", rows=rows, reason=reason, lines=named)


def _unknown_outcomes(table: Table, outcome: Outcome) -> Reasons:
    column, names = table.columns[outcome.label], [name for name in outcome.classes if name is not None]
    if outcome.classes:
        yield _is_missing(column), ~column.filled()
    else:
        yield from _no_numbers(column)
    if names and len(names) == len(outcome.classes) and tuple(sorted(names)) != tuple(sorted(column.classes)):
        is_known = np.any([column.holding(name) for name in names], axis=0)
        yield Message("{column} is none of the classes", column=shortened(column.name)), ~is_known
    if outcome.counting:
        yield from _no_numbers(table.columns[outcome.counting.column])


def _no_numbers(column: Column, *, fill: bool = False) -> Reasons:
    """The rows without a number. A word such as "unknown" is missing; a slip is never filled in."""
    if column.number_count == len(column.numbers):
        return
    is_slip = column.real_words()
    if not fill:
        yield _is_missing(column), np.isnan(column.numbers) & ~is_slip
    example = shortened(column.text(int(is_slip.argmax())))
    yield (
        Message('{column} is no number, as in "{cell}"', column=shortened(column.name), cell=example),
        is_slip,
    )


def _is_missing(column: Column) -> Message:
    return Message("{column} is missing", column=shortened(column.name))
