"""Which columns are the features, and why the others are not."""

from collections.abc import Sequence

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import column_index, is_identifier
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import listing


def choose_features(table: Table, label: int, references: Sequence[str] | None) -> list[int]:
    if references is None:
        features = default_features(table, label)
    else:
        features = [column_index(table, reference) for reference in references]
    if not features:
        names = listing(column.name for column in table.columns)
        raise InputError(
            "There is no feature: choose a column of numbers besides the label, from {names}.", names=names
        )
    for place, index in enumerate(features):
        column = table.columns[index]
        if index == label:
            raise InputError("{column} cannot be both the label and a feature.", column=column.name)
        if index in features[:place]:
            raise InputError("{column} is chosen twice as a feature.", column=column.name)
        if not column.number_count:
            raise InputError("{column} holds no numbers, so it cannot be a feature.", column=column.name)
    return features


def default_features(table: Table, label: int) -> list[int]:
    return [index for index in _other_columns(table, label) if _unfit(table, index) is None]


def _other_columns(table: Table, label: int) -> list[int]:
    """All but the label, and the probabilities that end an exported table."""
    count = len(table.columns) - (table.green_name is not None)
    return [index for index in range(count) if index != label]


def _unfit(table: Table, index: int) -> Message | None:
    """Why the column is no feature by default."""
    if table.columns[index].is_empty:
        return Message("empty")
    if table.is_mostly_empty(index):
        return Message("mostly empty")
    if table.green_name is None and is_identifier(table, index):
        return Message("row numbers or IDs, by the header")
    return None if table.columns[index].is_numeric else Message("not numbers")


def left_out_notes(table: Table, label: int, features: list[int]) -> list[Message]:
    groups: dict[str, tuple[Message, list[str]]] = {}
    for index in _other_columns(table, label):
        if index not in features:
            reason = _unfit(table, index) or Message("not chosen")
            groups.setdefault(reason.template, (reason, []))[1].append(table.columns[index].name)
    return [
        Message("Columns left out ({reason}): {columns}.", reason=reason, columns=listing(names))
        for reason, names in groups.values()
    ]
