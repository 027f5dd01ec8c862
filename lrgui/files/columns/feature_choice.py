"""Which columns are the features, which of those are categories, and why the others are left out."""

import re

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import is_identifier
from lrgui.files.columns.counts import restates_outcome, with_scale
from lrgui.files.columns.options import NamedColumns
from lrgui.files.tables.table import Column, Table
from lrgui.files.tables.wording import listing
from lrgui.model.data.levels import fit_a_category, too_many_levels

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE_OR_TIME = re.compile(
    rf"\d{{1,4}}[-/.年]\d\d?[-/.月]\d{{1,4}}|(19|20)\d\d[-/年]\d\d?\b|\d\d?:\d\d(:\d\d| ?[ap]m)?$"
    rf"|\d\d?[ -]?{_MONTH}[ ,-]*\d+|{_MONTH}[ -]\d+",
    re.IGNORECASE,
)
_FREE_TEXT = Message("names, dates or free text")
CONSTANT = Message("constant")


def proposed_features(table: Table, named: NamedColumns, label: int) -> tuple[list[int], dict[int, Message]]:
    """The features, and the reason for each other column that has no role."""
    # What follows the label of exported points is lrgui's own.
    count = len(table.columns) if not table.is_exported else (table.label_index or 0) + 1
    others = [index for index in range(count) if index not in {label, *named.counted}]
    reasons = {index: _why_left_out(table, index, named, label) for index in others}
    features = named.features
    if features is None:
        features = [index for index in others if reasons[index] is None]
        # A few rows may all agree, and a table of counts may have one row for each level.
        last_resort = (CONSTANT, *[_FREE_TEXT] * len(named.counted))
        features = features or [index for index in others if reasons[index] in last_resort]
    return features, {i: reasons[i] or Message("not chosen") for i in others if i not in features}


def is_category(table: Table, index: int, named: NamedColumns) -> bool:
    if index in named.categorical or index in named.numeric:
        return index in named.categorical
    column = table.columns[index]
    return column.declared.is_category or (
        column.values.is_text if column.values else not column.number_count
    )


def is_free_text(column: Column) -> bool:
    """True for text that makes no category: too many values, values that hardly repeat, or dates."""
    if not fit_a_category(column.values):
        return True
    names, counts = column.values.names, column.values.counts
    is_varied = len(names) > 2 and 2 * counts.count(1) > sum(counts)
    dates = sum(bool(_DATE_OR_TIME.match(name)) for name in names)
    return not column.declared.is_category and (is_varied or 2 * dates > len(names))


def _why_left_out(table: Table, index: int, named: NamedColumns, label: int) -> Message | None:
    """Why the column is no feature by default."""
    column = table.columns[index]
    if index in named.as_features:
        return None
    if index in named.unused:
        return Message("not chosen")
    if column.declared.role:
        return Message("marked so in the file")
    if column.is_empty:
        return Message("empty")
    if table.is_mostly_empty(index):
        return Message("mostly empty")
    if table.is_exported:
        return None
    if is_identifier(table, index):
        return Message("row numbers or IDs, by the header")
    if len(column.classes) == 1:
        return CONSTANT
    counting = named.counting and with_scale(named.counting, table.columns[label])
    if restates_outcome(table, index, label, counting):
        return Message("another form of the outcome")
    if is_category(table, index, named):
        return _FREE_TEXT if is_free_text(column) else None
    return None if column.is_numeric else Message("numbers mixed with text")


def check_features(table: Table, named: NamedColumns, label: int, features: list[int]) -> None:
    if not features:
        names = listing(column.name for column in table.columns)
        raise InputError("There is no feature: choose a column besides the label, from {names}.", names=names)
    for index in named.as_features - {label, *features}:
        raise InputError(
            "{column} is given a type, but is not among the features.", column=table.columns[index].name
        )
    for place, index in enumerate(features):
        column = table.columns[index]
        if index == label:
            raise InputError("{column} is given two roles. Choose one.", column=column.name)
        if index in features[:place]:
            raise InputError("{column} is chosen twice as a feature.", column=column.name)
        if column.is_empty:
            raise InputError("{column} is empty, so it cannot be a feature.", column=column.name)
        if not is_category(table, index, named):
            if not column.number_count:
                raise InputError("{column} holds no numbers. It can be a category.", column=column.name)
        elif not fit_a_category(column.values):
            raise too_many_levels(column.name)
