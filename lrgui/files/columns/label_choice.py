"""Which column is the label, and which of its values are the two classes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import is_identifier, is_label_name
from lrgui.files.tables.table import MAX_CLASSES, Column, Lines, Table
from lrgui.files.tables.wording import columns_with_values, line_numbers, listing, shortened
from lrgui.model.data.labels import class_names, is_yes_or_no, label_key


class Classes(NamedTuple):
    """None stands for all the other values."""

    negative: str | None
    positive: str | None


def label_candidates(table: Table, values: Sequence[str]) -> list[int]:
    """The columns that could be the label, given any class values. Just one means that it is."""
    if table.label_index is not None:
        return [table.label_index]
    columns = dict(enumerate(table.columns))
    last = max((index for index in columns if not table.is_mostly_empty(index)), default=0)
    if values:
        holders = [index for index, column in columns.items() if all(column.holding(v).any() for v in values)]
        found = [index for index in holders if columns[index].classes] or holders
        if found:
            return [last] if last in found else found
    found = [index for index, column in columns.items() if len(column.classes) == 2]
    found = [index for index in found if index == last or not is_identifier(table, index)]
    found = [index for index in found if not table.is_mostly_empty(index)]
    # With many gaps beside a complete rival, the last column may be remarks.
    if last in found and all(columns[last].filled_count >= 0.75 * columns[i].filled_count for i in found):
        return [last]
    # With a single class so far, a feature that happens to have two values is not the label.
    ends_in_one_class = len(columns[last].classes) == 1 and (
        _looks_like_label(columns[last]) or table.row_count == 1
    )
    if ends_in_one_class and not any(_looks_like_label(columns[index]) for index in found):
        return [last]
    if found:
        return found
    single = [index for index, column in columns.items() if len(column.classes) == 1]
    # A constant beside a column of several classes is more likely the intercept's column of ones.
    has_several = any(2 < len(column.classes) < table.row_count / 2 for column in columns.values())
    return [] if has_several else [index for index in single if is_yes_or_no(columns[index].classes[0])]


def passed_over(table: Table, label: int) -> list[Message]:
    """A warning if a few typos may be all that kept the last column from being the label."""
    last = table.columns[-1]
    strays = _stray_lines(table, last)
    if label == table.label_index or not len(strays):
        return []
    return [
        Message(
            "{label} was taken as the label, because {column} has more than two values. Check {lines}.",
            label=shortened(table.columns[label].name),
            column=shortened(last.name),
            lines=line_numbers(strays),
        )
    ]


def likeliest_label(table: Table, candidates: Sequence[int]) -> int:
    """The candidate named like a label, else the first; with none, the last column of the fewest classes."""
    if candidates:
        return max(candidates, key=lambda index: is_label_name(table.columns[index].name))
    counts = [len(column.classes) if len(column.classes) > 1 else MAX_CLASSES + 1 for column in table.columns]
    return min(reversed(range(len(counts))), key=lambda index: (table.is_mostly_empty(index), counts[index]))


def refuse_stray_values(table: Table, column: Column) -> None:
    """For a column that would be a label but for a typo or a footnote."""
    if len(strays := _stray_lines(table, column)):
        raise InputError(
            "{column} has more than two values: {values}. Check {lines}, or choose a label and classes.",
            column=shortened(column.name),
            values=_values(column),
            lines=line_numbers(strays),
        )


def unclear_label(table: Table, candidates: Sequence[int]) -> InputError:
    most = max(3, table.row_count // 2)  # in a short table, every column has few values
    few = [table.columns[index] for index in candidates]
    few = few or [column for column in table.columns if 0 < len(column.classes) <= most]
    described = columns_with_values(few[-10:])
    if candidates:
        return InputError("Several columns could be the label: {columns}. Choose one.", columns=described)
    if few:
        return InputError(
            "No column has exactly two values. These have few: {columns}. Choose the label and its classes.",
            columns=described,
        )
    return InputError(
        "No column holds class labels. The columns are: {columns}. Add a column or a file of labels.",
        columns=listing(column.name for column in table.columns),
    )


def choose_classes(column: Column, negative: str | None, positive: str | None) -> Classes:
    """Completes the classes that were given, and spells them as the column does."""
    given = [value for value in (negative, positive) if value is not None]
    if len(given) == 2 and label_key(given[0]) == label_key(given[1]):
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
    spellings = {label_key(value): value for value in column.classes}
    negative, positive = (v if v is None else spellings.pop(label_key(v), v) for v in (negative, positive))
    if len(given) == 2 or (given and len(column.classes) not in (1, 2)):
        return Classes(negative, positive)
    if given:
        other = next(iter(spellings.values()), None) or _absent_class(given[0])
        return Classes(other, positive) if negative is None else Classes(negative, other)
    if column.is_empty:
        raise InputError("The label column, {column}, is empty.", column=column.name)
    if len(column.classes) not in (1, 2):
        raise InputError(
            "{column} has more than two values: {values}. Choose two classes, or one against the rest.",
            column=column.name,
            values=_values(column),
        )
    return Classes(*class_names(column.classes))


def _stray_lines(table: Table, column: Column) -> Lines:
    """Where the column has other values than its two commonest, if that is rare."""
    if not 2 < len(column.classes) <= 5:
        return table.lines[:0]
    *rare, second, _ = sorted(map(column.holding, column.classes), key=np.count_nonzero)
    strays: Lines = table.lines[np.any(rare, axis=0)]
    most = max(1, min(3, table.row_count // 10), table.row_count // 50)
    return strays if len(strays) <= min(most, int(second.sum()) - 1) else strays[:0]


def _absent_class(present: str) -> str:
    return next(name for name in class_names([present]) if label_key(name) != label_key(present))


def _looks_like_label(column: Column) -> bool:
    return not column.is_numeric or all(is_yes_or_no(value) or value == "2" for value in column.classes)


def _values(column: Column) -> str:
    return listing(column.classes) or listing(map(column.text, range(min(6, len(column.numbers)))), most=5)
