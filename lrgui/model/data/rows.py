"""Which rows of a table a model can use, and why not the others."""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, LineNumbers
from lrgui.common.messages import Message
from lrgui.common.wording import line_numbers, row_count, shortened
from lrgui.model.data.column import Column
from lrgui.model.data.feature import Feature, in_numbers
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import Expression, evaluate, names_in, written

Reasons = Iterable[tuple[Message, Flags]]  # why rows cannot be used, and which


def rows_without(
    table: Table,
    note: Callable[[Message, LineNumbers], Message],
    *reasons: Reasons,
    among: Flags | None = None,
) -> tuple[Flags, list[Message]]:
    """The rows that no reason applies to, and a note on the lines of each reason. No row is named twice."""
    keep, notes = np.ones(table.row_count, dtype=bool) if among is None else among, []
    for reason, unusable in chain(*reasons):
        if len(lines := table.lines[keep & unusable]):
            notes.append(note(reason, lines))
            keep &= ~unusable
    return keep, notes


def skipped(reason: Message, lines: LineNumbers) -> Message:
    rows, named = row_count(len(lines)), line_numbers(lines)
    return Message("Skipped {rows} ({reason}): {lines}.", rows=rows, reason=reason, lines=named)


def no_prediction(reason: Message, lines: LineNumbers) -> Message:
    rows, named = row_count(len(lines)), line_numbers(lines)
    return Message("No prediction for {rows} ({reason}): {lines}.", rows=rows, reason=reason, lines=named)


def values_of(table: Table, expression: Expression) -> Floats:
    """The expression's value in each row of the table."""
    columns = {
        name: table[name].as_feature(is_category=table[name].is_category) for name in names_in(expression)
    }
    numeric = in_numbers(expression, lambda name: columns[name][0])
    return np.broadcast_to(evaluate(numeric, lambda name: columns[name][1]), table.row_count)


def gaps(table: Table, features: Iterable[Feature]) -> Reasons:
    """The rows that lack one of these features, unless gaps are filled."""
    for feature in features:
        column = table[feature.name]
        if not feature.is_category:
            yield from without_numbers(column, fill=table.fills_missing)
        elif not table.fills_missing:
            yield from without_values(column)


def without_values(column: Column) -> Reasons:
    if column.filled_count < len(column.numbers):
        yield missing_reason(column.name), ~column.filled()


def without_numbers(column: Column, *, fill: bool = False) -> Reasons:
    """A word such as "unknown" is missing. Any other is a slip, which is never filled in."""
    if column.number_count == len(column.numbers):
        return
    is_slip = column.real_words()
    if not fill:
        yield missing_reason(column.name), np.isnan(column.numbers) & ~is_slip
    example = shortened(column.text(int(is_slip.argmax())))
    yield (
        Message('{column} is no number, as in "{cell}"', column=shortened(column.name), cell=example),
        is_slip,
    )


def outside_domains(table: Table, functions: Iterable[Expression]) -> Reasons:
    """The rows in which a function has no value, though its columns have: log(x) where x is 0."""
    for function in functions:
        is_known = np.all([table[name].filled() for name in names_in(function)], axis=0)
        is_outside = is_known & ~(abs(values_of(table, function)) <= limits.MAX_VALUE)
        if is_outside.any():
            name, row = names_in(function)[0], int(is_outside.argmax())
            reason = Message(
                "{term} is undefined or too large, as where {column} is {value}",
                term=shortened(written(function)),
                column=shortened(name),
                value=table[name].text(row),
            )
            yield reason, is_outside


def missing_reason(name: str) -> Message:
    return Message("{column} is missing", column=shortened(name))
