"""The left side of a formula in a table's rows: each row's class, or its count for each class."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Labels
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import line_numbers, shortened
from lrgui.model.data.classes import ordered_classes, too_many_classes
from lrgui.model.data.column import Column
from lrgui.model.data.rows import Reasons, missing_reason, values_of, without_numbers, without_values
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import Call, Expression, Name, names_in, written
from lrgui.model.formula.formula import Formula

_NO_CLASS = -1


class Outcome(NamedTuple):
    name: str
    classes: tuple[str, ...]
    unknown: Reasons  # why some rows have none
    y: Labels | None = None  # each row's class, unless the rows hold counts
    counts: tuple[Floats, ...] = ()  # or else each class's count in each row


def outcome_of(table: Table, formula: Formula) -> Outcome:
    if isinstance(formula.outcome, Name):
        return _of_column(table[formula.outcome.name])
    if formula.count_parts:
        outcome = _of_counts(table, class_parts(formula))
    else:
        truth, name = values_of(table, formula.outcome), _title(formula.outcome)
        unknown = [(missing_reason(name), np.isnan(truth))]
        outcome = Outcome(name, ("False", "True"), unknown, (truth == 1).view(np.int8))
    match table.outcome_names:
        case (text, name, *own) if text == written(formula.outcome) and len(own) == len(outcome.classes):
            return outcome._replace(name=name, classes=tuple(own))
    return outcome


def class_codes(column: Column) -> tuple[str, ...]:
    """The classes of a label, as its cells spell them."""
    if column.declared.classes:
        return column.declared.classes
    if not column.values or not column.stored_values or len(column.values.names) > limits.MAX_CLASSES:
        raise too_many_classes(shortened(column.name))
    codes = dict(zip(column.values.names, column.stored_values.names, strict=True))
    return tuple(codes.get(name, name) for name in ordered_classes(column, column.values.names))


def labels_in(column: Column, codes: tuple[str, ...]) -> Labels:
    """Each row's place among these classes; -1 if it has none."""
    rest = column.declared.rest
    y = np.full(len(column.numbers), _NO_CLASS if rest is None else rest, np.int8)
    for label, code in enumerate(codes):
        y += (label - y) * column.holding(code)  # several times faster than setting by a mask
    return y


def class_parts(formula: Formula) -> tuple[Expression, ...]:
    """The arguments of cbind, in the order of the classes. Of two, the events come first and are positive."""
    parts = formula.count_parts
    return parts[::-1] if len(parts) == 2 else parts


def check_counts(
    table: Table, counts: Expression, values: Floats, rows: Flags, *, must_be_whole: bool
) -> None:
    is_bad = rows & ((values < 0) | (must_be_whole & (values != np.floor(values))))
    if not is_bad.any():
        return
    value, lines = float(values[is_bad][0]), line_numbers(table.lines[is_bad])
    match counts:
        case Call("-", (trials, events)) if value < 0:
            raise InputError(
                "{events} is more than {trials}: {lines}.",
                events=_title(events),
                trials=_title(trials),
                lines=lines,
            )
    raise InputError(
        "{column} holds counts, so it cannot be {value:g}: {lines}.",
        column=_title(counts),
        value=value,
        lines=lines,
    )


def _of_column(column: Column) -> Outcome:
    y = labels_in(column, codes := class_codes(column))
    other = Message("{column} is none of the classes", column=shortened(column.name))
    unknown = [*without_values(column), (other, y == _NO_CLASS)]
    return Outcome(column.name, tuple(map(column.label_of, codes)), unknown, y)


def _of_counts(table: Table, parts: tuple[Expression, ...]) -> Outcome:
    columns = [table[name] for part in parts[::-1] for name in names_in(part)]
    gaps = (without_values(column) if column.is_category else without_numbers(column) for column in columns)
    unknown = list(chain(*gaps))
    counts, classes = tuple(values_of(table, part) for part in parts), tuple(map(_title, parts))
    if len(parts) > 2:
        return Outcome("y", classes, unknown, counts=counts)
    failures = classes[0] if isinstance(parts[0], Name) else f"not {classes[1]}"
    return Outcome(classes[1], (failures, classes[1]), unknown, counts=counts)


def _title(expression: Expression) -> str:
    """Events that are worked out from a proportion go by that column's name."""
    is_rounded = isinstance(expression, Call) and expression.function == "round"
    return names_in(expression)[0] if is_rounded and names_in(expression) else written(expression, str)
