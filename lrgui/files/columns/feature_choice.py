"""Which columns are features by default, which of those are categories, and why the others are not."""

import re

from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing
from lrgui.files.columns.column_names import is_identifier
from lrgui.files.columns.counts import restates_outcome, with_scale
from lrgui.files.columns.options import NamedColumns
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.letter_case import case_question
from lrgui.model.data.levels import fit_a_category, too_many_levels
from lrgui.model.features.redundancy import redundant_terms
from lrgui.model.features.terms import Terms

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE_OR_TIME = re.compile(
    rf"\d{{1,4}}[-/.年]\d\d?[-/.月]\d{{1,4}}|(19|20)\d\d[-/年]\d\d?\b|\d\d?:\d\d(:\d\d| ?[ap]m)?$"
    rf"|\d\d?[ -]?{_MONTH}[ ,-]*\d+|{_MONTH}[ -]\d+",
    re.IGNORECASE,
)
_FREE_TEXT = Message("names, dates or free text")
CONSTANT, NOT_CHOSEN = Message("constant"), Message("not chosen")
_MOSTLY_EMPTY, _RESTATES = Message("mostly empty"), Message("another form of the outcome")
UNTICKED = Message("unticked")
_REDUNDANT = Message("a combination of earlier columns")


def proposed_features(
    table: FileTable, named: NamedColumns, label: int
) -> tuple[list[int], dict[int, Message]]:
    """The default features and any that the user named, and the reason for each other column with no role."""
    # What follows the label of exported points is lrgui's own.
    count = len(table.columns) if not table.is_exported else (table.label_index or 0) + 1
    others = [index for index in range(count) if index not in {label, *named.on_the_left, *named.counted}]
    reasons = {index: _why_left_out(table, index, named, label) for index in others}
    features = [index for index in others if reasons[index] is None]
    # A few rows may all agree, and a table of counts may have one row for each level.
    last_resort = (CONSTANT, *[_FREE_TEXT] * len(named.counted))
    features = features or [index for index in others if reasons[index] in last_resort]
    return features, {index: why for index, why in reasons.items() if why and index not in features}


def is_worth_keeping(column: Column, reason: Message) -> bool:
    """Whether a column that is no default feature stays in the table, unticked. Text may be private."""
    if column.position is not None:  # it is in the user's work already
        return reason is not NOT_CHOSEN
    return reason in (_MOSTLY_EMPTY, _RESTATES) and column.is_numeric


def useless_features(training: Dataset, *, is_penalized: bool) -> dict[str, Message]:
    """Those whose own terms add nothing in these rows. With a penalty there is one optimum all the same."""
    terms = Terms.of(training)
    needed = set(terms.products).difference(() if is_penalized else redundant_terms(terms, training))
    used = {term[0].feature for term in needed if len(term) == 1}
    return {
        feature.name: CONSTANT if (values == values[0]).all() else _REDUNDANT
        for place, (feature, values) in enumerate(zip(training.features, training.x.T, strict=True))
        if place not in used and len(values)
    }


def is_category(table: FileTable, index: int, named: NamedColumns) -> bool:
    if index in named.categorical or index in named.numeric:
        return index in named.categorical
    return table.columns[index].is_category


def is_free_text(column: Column) -> bool:
    """True for text that makes no category: too many values, values that hardly repeat, or dates."""
    if not fit_a_category(column.values):
        return True
    names, counts = column.values.names, column.values.counts
    is_varied = len(names) > 2 and 2 * counts.count(1) > sum(counts)
    dates = sum(bool(_DATE_OR_TIME.match(name)) for name in names)
    return not column.declared.is_category and (is_varied or 2 * dates > len(names))


def _why_left_out(table: FileTable, index: int, named: NamedColumns, label: int) -> Message | None:
    """Why the column is no feature by default."""
    column = table.columns[index]
    if index in named.as_features:
        return None
    if index in named.unused:
        return NOT_CHOSEN
    if column.position is not None:
        return None if column.is_default else UNTICKED
    if column.declared.role:
        return Message("marked so in the file")
    if column.is_empty:
        return Message("empty")
    if table.is_mostly_empty(index):
        return _MOSTLY_EMPTY
    if table.is_exported:
        return None
    if is_identifier(table, index):
        return Message("row numbers or IDs")
    if len(column.classes) == 1 and not case_question(column):
        return CONSTANT
    counting = named.grouping and with_scale(named.grouping, table.columns[label])
    if restates_outcome(table, index, label, counting):
        return _RESTATES
    if is_category(table, index, named):
        return _FREE_TEXT if is_free_text(column) else None
    return None if column.is_numeric else Message("numbers mixed with text")


def check_features(table: FileTable, named: NamedColumns, label: int, features: list[int]) -> None:
    if not features and not named.formula:
        names = listing(column.name for column in table.columns)
        raise InputError("There is no feature: choose a column besides the label, from {names}.", names=names)
    for index in named.as_features - {label, *named.on_the_left, *features}:
        raise InputError(
            "{column} is given a type, but is not among the features.", column=table.columns[index].name
        )
    for place, index in enumerate(features):
        column = table.columns[index]
        if index == label and not named.formula:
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
