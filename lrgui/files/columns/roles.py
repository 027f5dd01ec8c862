"""The import dialog's side of a choice: a guess that completes it, seen as one role for each column."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.cell_choice import LikelyCode, as_named
from lrgui.files.columns.choice import Selection, select
from lrgui.files.columns.class_choice import is_measurement, regular_values
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.columns.count_choice import likeliest_events, proposed_counting
from lrgui.files.columns.feature_choice import is_category, proposed_features
from lrgui.files.columns.label_choice import label_candidates, likeliest_label
from lrgui.files.columns.options import (
    COUNT_KINDS,
    NO_CHOICE,
    Choice,
    CountKind,
    NamedColumns,
    Question,
    without_role,
)
from lrgui.files.tables.table import FileTable
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.levels import fit_a_category
from lrgui.model.data.missing import is_missing
from lrgui.model.data.table import Table
from lrgui.model.formula.expression import Name, call
from lrgui.model.training.settings import Settings

Role = Literal["label", "number", "category", "unticked", "unused"] | CountKind


class Review(NamedTuple):
    """A completed choice, and all that follows from it."""

    choice: Choice
    table: FileTable  # with the missing-value codes blank
    roles: tuple[Role, ...]
    possible_roles: tuple[list[Role], ...]
    outcome: Selection | Message  # or why there is no dataset
    terms: tuple[str, ...]
    rows_by_fill: tuple[int, int]  # the rows that are kept without filling in, and with it
    offer: tuple[LikelyCode, int] | None  # a likely code, and the rows that are kept if it counts as missing
    has_classes: bool  # the label's values are classes to choose among
    questions: tuple[Message, ...]  # those to which the choice proposes an answer


def review(table: FileTable, choice: Choice, settings: Settings) -> Review:
    try:
        choice = best_guess(table, choice)
    except InputError:  # the command line named a column that is not there
        choice = best_guess(table)
    named = NamedColumns(table, choice)
    about_cells = Choice(missing=choice.missing, case=choice.case, decimal=choice.decimal)
    cleared = as_named(table, NamedColumns(table, about_cells))
    assert named.label is not None
    # Unless the user narrows them, the values on show are the classes, however rare.
    label = cleared.columns[named.label]
    has_more = named.has_classes and len(label.classes) > 2 and not is_measurement(label)
    if has_more and not choice.class_values and named.label not in named.categorical:
        choice = with_all_classes(table, choice)

    def rows_kept(other: Choice) -> int:
        with suppress(InputError):
            return select(table, other, settings).rows
        return 0

    outcome, choice, questions = _with_proposals(table, choice, settings)
    selection = outcome if isinstance(outcome, Selection) else None
    if selection and choice.formula:
        choice = replace(choice, formula=str(selection.dataset.table.formula))  # with no dot
    rows, codes = (selection.rows, selection.likely_codes) if selection else (0, ())
    is_whole = rows == table.row_count and not choice.fill
    other = rows if is_whole else rows_kept(replace(choice, fill=not choice.fill))
    return Review(
        choice,
        cleared,
        _roles(cleared, named, selection),
        tuple(map(_possible_roles, cleared.columns)),
        outcome,
        settings.model_of(selection.dataset)[0].names() if selection else (),
        (other, rows) if choice.fill else (rows, other),
        (codes[0], rows_kept(with_missing(choice, codes[0]))) if codes else None,
        named.has_classes,
        questions,
    )


def _roles(table: FileTable, named: NamedColumns, selection: Selection | None) -> tuple[Role, ...]:
    """One for each column. With no selection, the features are those that would have been tried."""
    assert named.label is not None
    roles: dict[int, Role] = {}
    if selection:
        roles = dict.fromkeys(selection.unticked, "unticked")
        for index, feature in zip(selection.features, selection.dataset.features, strict=True):
            roles[index] = "category" if feature.is_category else "number"
    else:
        for index in named.features or proposed_features(table, named, named.label)[0]:
            roles[index] = "category" if is_category(table, index, named) else "number"
    roles |= dict.fromkeys([named.label, *named.on_the_left], "label")
    roles |= {each.column: each.kind for each in (named.counting, named.grouping) if each}
    return tuple(roles.get(index, "unused") for index in range(len(table.columns)))


def _with_proposals(
    table: FileTable, choice: Choice, settings: Settings
) -> tuple[Selection | Message, Choice, tuple[Message, ...]]:
    """What the choice gives once each question has its proposed answer; that choice; and those questions."""
    try:
        return select(table, choice, settings), choice, ()
    except InputError as error:
        if not isinstance(error, Question) or error.proposal is None:
            return error.message, choice, ()
        outcome, choice, questions = _with_proposals(table, error.proposal, settings)
        return outcome, choice, (error.message, *questions)


def choice_in_use(dataset: Dataset, file: FileTable | None) -> tuple[FileTable, Choice]:
    """The table of the user's work, with its edits, as a file to choose from again, and its choice.

    With the `file` that it came from, the columns that were dropped are there too.
    """
    table, formula = dataset.table, dataset.formula
    again, dropped = _as_file(table, file)
    choice = Choice(
        formula=str(formula),
        counts=table.counts,
        unused=tuple(column_reference(again, position) for position in dropped),
        missing=_missing_codes(table),
        fill=table.fills_missing,
    )
    if isinstance(formula.outcome, Name) and len(classes := dataset.class_names) == 2:
        rest = table[formula.outcome.name].declared.rest
        negative, positive = (None if label == rest else name for label, name in enumerate(classes))
        choice = replace(choice, negative=negative, positive=positive)
    return again, choice


def _as_file(table: Table, file: FileTable | None) -> tuple[FileTable, list[int]]:
    """The table without the user's missing codes, and the places of the columns that `file` gave back."""
    columns = {
        each.position or 0: replace(each, missing=tuple(filter(is_missing, each.missing)))
        for each in table.columns
    }
    values: dict[str, Any] = {each.name: getattr(table, each.name) for each in fields(table)}
    dropped = []
    if file and (rows := _rows_in_file(table, file)) is not None:
        values.update(sheets=file.sheets, sheet=file.sheet, encoding=file.encoding)
        if not file.is_exported:
            dropped = [position for position in range(len(file.columns)) if position not in columns]
            columns |= {position: file.columns[position].take(rows) for position in dropped}
    values["columns"] = tuple(column for _, column in sorted(columns.items()))
    return FileTable(**values), dropped


def _rows_in_file(table: Table, file: FileTable) -> Rows | None:
    """-1 for a row that came from elsewhere. None if rows share a line, which then tells none apart."""
    if np.array_equal(file.lines, table.lines):
        return np.arange(file.row_count)
    if not np.diff(file.lines).all():
        return None
    is_own = (table.lines > 0) & (True if table.is_test is None else ~table.is_test)
    return np.where(is_own, np.searchsorted(file.lines, table.lines), -1)


def _missing_codes(table: Table) -> tuple[str, ...]:
    """Those that the user gave, as Choice.missing holds them."""
    codes = {each.name: [code for code in each.missing if not is_missing(code)] for each in table.columns}
    shared = [code for code in codes[table.names[0]] if all(code in each for each in codes.values())]
    return *shared, *(f"{name}={code}" for name, own in codes.items() for code in own if code not in shared)


def best_guess(table: FileTable, choice: Choice = NO_CHOICE) -> Choice:
    """The choice with an answer to each question that `select` would ask, for the user to confirm.

    Raises InputError only if `choice` names a column that is not there, or gives one two roles.
    """
    named = NamedColumns(table, choice)
    if named.formula:
        return choice
    table = as_named(table, named)
    candidates = label_candidates(table, named, choice.class_values)
    if proposal := proposed_counting(table, named, candidates):
        choice = choice.with_counting(proposal.kind, column_reference(table, proposal.column))
    counting, label = proposal or named.counting, named.label
    is_grouped = bool(counting and counting.is_grouped)
    if label is None:
        others = [index for index in range(len(table.columns)) if not counting or index != counting.column]
        events = likeliest_events(table, counting) if counting and is_grouped else []
        candidates = [index for index in candidates if index in others]
        label = events[-1] if events else likeliest_label(table, candidates, others or [0])
        if label not in named.categorical or label in (named.features or ()):
            choice = without_role(table, choice, label)
    choice = replace(choice, label=column_reference(table, label))
    has_classes = is_grouped or choice.class_values or label in named.categorical
    return choice if has_classes else _without_strays(choice, table.columns[label])


def _without_strays(choice: Choice, label: Column) -> Choice:
    regular = regular_values(label)
    if len(regular) == 2 < len(label.classes):
        negative, positive = ordered_classes(label, regular)
        return replace(choice, negative=negative, positive=positive)
    strays = (f"{choice.label}={value}" for value in label.classes if value not in regular)
    return replace(choice, missing=(*choice.missing, *strays))


def _possible_roles(column: Column) -> list[Role]:
    has_levels = fit_a_category(column.values) and not column.is_empty
    allowed: dict[Role, object] = {"label": True, "number": column.number_count, "category": has_levels}
    allowed |= dict.fromkeys(COUNT_KINDS, column.is_numeric)
    return [*(role for role, is_allowed in allowed.items() if is_allowed), "unused"]


def with_role(
    table: FileTable, choice: Choice, index: int, role: Role, reference: str | None = None
) -> Choice:
    """The choice in which this column has this role and no other. `reference` is a category's."""
    name = column_reference(table, index)
    if choice.formula is not None:
        choice = _with_role_in_formula(table, choice, index, role)
    if role == "unticked":
        return choice
    if role == "label" and choice.label is not None:
        choice = _without_label(table, choice)
    features, choice = choice.features, without_role(table, choice, index)
    if role in ("number", "category") and features is not None:
        choice = replace(choice, features=(*features, name) if features == choice.features else features)
    match role:
        case "label":
            return choice if choice.formula else replace(choice, label=name)
        case "number":
            return replace(choice, numeric=(*choice.numeric, name))
        case "category":
            return replace(choice, categorical=(*choice.categorical, (name, reference)))
        case "unused":
            return replace(choice, unused=(*choice.unused, name))
    was_grouped = choice.trials is not None or choice.failures is not None
    if choice.formula is None and was_grouped != (role != "counts"):
        choice = _without_label(table, choice)  # it held classes and must now count events, or the reverse
    return choice.with_counting(role, name)


def _with_role_in_formula(table: FileTable, choice: Choice, index: int, role: Role) -> Choice:
    """The column comes into the terms or goes out of them. If the left side changes, options take over."""
    named = NamedColumns(table, choice)
    assert named.formula is not None and named.label is not None
    formula, column = named.formula, Name(named.names[index])
    if role == "label":
        formula = replace(formula.without(column.name), outcome=column)
        categorical = tuple(
            each for each in choice.categorical if column_index(table, each[0]) != named.label
        )
        return replace(choice, formula=str(formula), negative=None, positive=None, categorical=categorical)
    if role in ("trials", "failures") or index in named.on_the_left:
        features = tuple(column_reference(table, named.names.index(name)) for name in formula.feature_names)
        choice = replace(choice, formula=None, features=features, label=column_reference(table, named.label))
        if grouping := named.grouping:
            return choice.with_counting(grouping.kind, column_reference(table, grouping.column))
        return choice
    if role not in ("number", "category"):
        formula = formula.without(column.name)
    else:  # the column's own type now says whether it is a category
        formula = formula.with_variable(call("factor", column), column)
    return replace(choice, formula=str(formula))


def with_all_classes(table: FileTable, choice: Choice) -> Choice:
    label = column_reference(table, NamedColumns(table, choice).label or 0)
    others = tuple(each for each in choice.categorical if each[0] != label)
    return replace(choice, negative=None, positive=None, categorical=(*others, (label, None)))


def with_missing(choice: Choice, code: LikelyCode) -> Choice:
    return replace(choice, missing=(*choice.missing, code.as_missing))


def _without_label(table: FileTable, choice: Choice) -> Choice:
    if choice.label is not None:
        choice = without_role(table, choice, column_index(table, choice.label))
    return replace(choice, label=None, negative=None, positive=None)
