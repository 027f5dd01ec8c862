"""Which of the label's values are the classes: all of them, two, or one against the rest."""

from collections.abc import Sequence

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import line_numbers, listing, shortened
from lrgui.files.columns.options import GROUPED_ADVICE, NamedColumns, Question, missing_option, option
from lrgui.files.tables.table import FileTable
from lrgui.model.data.classes import ordered_classes, strays_in, too_many_classes
from lrgui.model.data.column import Column
from lrgui.model.data.labels import label_key, negative_and_positive
from lrgui.model.data.names import place_of

Classes = tuple[str | None, ...]  # None stands for all the other values


def regular_values(column: Column) -> list[str]:
    """Its values but the stray ones; none if it has many."""
    strays = strays_in(column)
    return [value for value in column.classes if value not in strays]


def is_measurement(column: Column) -> bool:
    """True for more values than there can be classes, and for numbers that hardly repeat."""
    if column.values is None:
        return True
    counts = column.values.counts
    if counts and not 0 < len(regular_values(column)) <= limits.MAX_CLASSES:
        return True
    is_varied = len(counts) > 3 and 2 * counts.count(1) > sum(counts)
    return is_varied and (column.is_numeric or len(counts) > limits.MAX_CLASSES)


def measurement_question(column: Column) -> Message:
    if 0 < len(column.classes) <= limits.MAX_CLASSES:
        return Message(
            "Most values of {column} occur once. Is it really a measurement? "
            "Logistic regression predicts a class.",
            column=shortened(column.name),
        )
    return too_many_classes(shortened(column.name)).message


def chosen_classes(table: FileTable, named: NamedColumns, label: int, values: Sequence[str]) -> Classes:
    """Empty for a label that is a count or a condition. `values` are those that the user has named."""
    column, choice = table.columns[label], named.choice
    if not named.has_classes:
        if choice.class_values:
            raise InputError("The label is a count or a condition, so it has no classes to choose.")
        return ()
    if choice.class_values:
        return two_classes(column, choice.negative, choice.positive)
    if label == table.label_index and table.is_exported:
        if column.declared.levels:
            return _all_classes(table, label, are_confirmed=True)
        return two_classes(column, None, table.exported_positive)
    return _all_classes(table, label, are_confirmed=label in named.categorical, named=values)


def _all_classes(table: FileTable, label: int, *, are_confirmed: bool, named: Sequence[str] = ()) -> Classes:
    """Every value of the label. Unless they `are_confirmed`, a stray one that is not `named` is refused."""
    column = table.columns[label]
    if column.is_empty:
        raise InputError("The label column, {column}, is empty.", column=column.name)
    strays = [] if are_confirmed else strays_in(column, named)
    has_too_many = not 0 < len(column.classes) - len(strays) <= limits.MAX_CLASSES
    if has_too_many or (is_measurement(column) and not are_confirmed):
        advice = "To set one value against the rest, add --positive VALUE."
        raise Question.of(measurement_question(column), advice, GROUPED_ADVICE)
    if strays:
        raise _ask_about_strays(table, label, strays)
    return ordered_classes(column, column.classes)


def two_classes(column: Column, negative: str | None, positive: str | None) -> Classes:
    """Completes the one or two classes that were given, and spells them as the column does."""

    def spelled(value: str | None) -> str | None:
        place = None if value is None else place_of(column.label_of(column.code_of(value)), column.classes)
        return value if place is None else column.classes[place]

    negative, positive = spelled(negative), spelled(positive)
    given = [value for value in (negative, positive) if value is not None]
    if (
        len(given) == 2
        and (given[0] == given[1] or not column.classes)
        and place_of(given[0], given[1:]) == 0
    ):
        raise InputError("Both classes are {value}. Choose two different values.", value=given[0])
    present = [value for value in given if column.holding(value).any()]
    # A single class may be paired with one that has no points yet.
    if len(present) < len(given) and not (len(column.classes) == 1 and len(given) - len(present) == 1):
        raise InputError(
            "{column} has no value {value}. Its values are: {values}.",
            column=column.name,
            value=next(value for value in given if value not in present),
            values=_values(column),
        )
    if len(given) == 2 or len(column.classes) not in (1, 2):
        return negative, positive
    other = next((value for value in column.classes if value not in given), None) or _absent_class(given[0])
    return (other, positive) if negative is None else (negative, other)


def with_classes(column: Column, classes: Classes) -> Column:
    """The column as a label with these classes."""
    names = (f"not {classes[1 - place]}" if name is None else name for place, name in enumerate(classes))
    rest = classes.index(None) if None in classes else None
    return column.declaring(classes=tuple(column.codes_of(names)), rest=rest)


def _ask_about_strays(table: FileTable, label: int, strays: Sequence[str]) -> Question:
    column = table.columns[label]
    message = Message(
        "{column} has stray values: {strays} beside {values}. Check {lines}, or choose a label and classes.",
        column=shortened(column.name),
        strays=listing(strays),
        values=listing(value for value in column.classes if value not in strays),
        lines=line_numbers(table.lines[np.any([column.holding(value) for value in strays], axis=0)]),
    )
    skipping = " ".join(missing_option(table, label, value) for value in strays)
    keeping = f"{option('label', table, label)} {option('categorical', table, label)}"
    return Question.of(
        message, f"Add {skipping} to skip those rows, or {keeping} to keep every value as a class."
    )


def _absent_class(present: str) -> str:
    return next(name for name in negative_and_positive([present]) if label_key(name) != label_key(present))


def _values(column: Column) -> str:
    return listing(column.classes) or listing(map(column.text, range(min(6, len(column.numbers)))), most=5)
