"""The import dialog's side of a choice: a guess that completes it, seen as one role for each column."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from lrgui.common.messages import InputError, Message
from lrgui.files.columns.choice import Selection, select
from lrgui.files.columns.class_choice import is_measurement, regular_values
from lrgui.files.columns.column_names import column_index, column_reference
from lrgui.files.columns.count_choice import likeliest_events, proposed_counting
from lrgui.files.columns.feature_choice import is_category, proposed_features
from lrgui.files.columns.label_choice import label_candidates, likeliest_label
from lrgui.files.columns.missing_values import LikelyCode, as_named, without_codes
from lrgui.files.columns.options import COUNT_KINDS, NO_CHOICE, Choice, CountKind, NamedColumns, without_role
from lrgui.files.tables.table import Column, Table
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.levels import fit_a_category
from lrgui.model.data.split import Split
from lrgui.model.features.terms import Terms
from lrgui.model.training.settings import Settings

Role = Literal["label", "number", "category", "unused"] | CountKind


class Review(NamedTuple):
    """A completed choice, and all that follows from it."""

    choice: Choice
    table: Table  # with the missing-value codes blank
    roles: tuple[Role, ...]
    possible_roles: tuple[list[Role], ...]
    outcome: Selection | Message  # or why there is no dataset
    terms: tuple[str, ...]
    rows_by_fill: tuple[int, int]  # the rows that are kept without filling in, and with it
    offer: tuple[LikelyCode, int] | None  # a likely code, and the rows that are kept if it counts as missing


def review(table: Table, choice: Choice, settings: Settings) -> Review:
    try:
        choice = best_guess(table, choice)
    except InputError:  # the command line named a column that is not there
        choice = best_guess(table)
    named, cleared = NamedColumns(table, choice), without_codes(table, choice.missing)
    assert named.label is not None
    # Unless the user narrows them, the values on show are the classes, however rare.
    label = cleared.columns[named.label]
    has_more = len(label.classes) > 2 and not is_measurement(label)
    if has_more and not choice.class_values and named.label not in named.categorical:
        choice = with_all_classes(choice)

    def rows_kept(other: Choice) -> int:
        with suppress(InputError):
            return select(table, other, settings).rows
        return 0

    outcome: Selection | Message
    codes: tuple[LikelyCode, ...]
    try:
        outcome = select(table, choice, settings)
        terms = Terms.of(Split(outcome.dataset, None).training).names()
    except InputError as error:
        outcome, terms, rows, codes = error.message, (), 0, ()
        features: Iterable[int] = proposed_features(cleared, named, named.label)[0]
    else:
        features, rows, codes = outcome.origin.features, outcome.rows, outcome.likely_codes
    roles: dict[int, Role] = {i: "category" if is_category(cleared, i, named) else "number" for i in features}
    roles[named.label] = "label"
    if named.counting:
        roles[named.counting.column] = named.counting.kind
    is_whole = rows == table.row_count and not choice.fill
    other = rows if is_whole else rows_kept(replace(choice, fill=not choice.fill))
    return Review(
        choice,
        cleared,
        tuple(roles.get(index, "unused") for index in range(len(table.columns))),
        tuple(map(_possible_roles, cleared.columns)),
        outcome,
        terms,
        (other, rows) if choice.fill else (rows, other),
        (codes[0], rows_kept(with_missing(choice, codes[0]))) if codes else None,
    )


def best_guess(table: Table, choice: Choice = NO_CHOICE) -> Choice:
    """The choice with an answer to each question that `select` would ask, for the user to confirm.

    Raises InputError only if `choice` names a column that is not there, or gives one two roles.
    """
    named = NamedColumns(table, choice)
    table = as_named(table, choice, named)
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
        negative, positive = ordered_classes(regular)
        return replace(choice, negative=negative, positive=positive)
    strays = (f"{choice.label}={value}" for value in label.classes if value not in regular)
    return replace(choice, missing=(*choice.missing, *strays))


def _possible_roles(column: Column) -> list[Role]:
    has_levels = fit_a_category(column.values) and not column.is_empty
    allowed: dict[Role, object] = {"label": True, "number": column.number_count, "category": has_levels}
    allowed |= dict.fromkeys(COUNT_KINDS, column.is_numeric)
    return [*(role for role, is_allowed in allowed.items() if is_allowed), "unused"]


def with_role(table: Table, choice: Choice, index: int, role: Role, reference: str | None = None) -> Choice:
    """The choice in which this column has this role and no other. `reference` is a category's."""
    name = column_reference(table, index)
    if role == "label" and choice.label is not None:
        choice = _without_label(table, choice)
    features, choice = choice.features, without_role(table, choice, index)
    if role in ("number", "category") and features is not None:
        choice = replace(choice, features=(*features, name) if features == choice.features else features)
    match role:
        case "label":
            return replace(choice, label=name)
        case "number":
            return replace(choice, numeric=(*choice.numeric, name))
        case "category":
            return replace(choice, categorical=(*choice.categorical, (name, reference)))
        case "unused":
            return replace(choice, unused=(*choice.unused, name))
    was_grouped = choice.trials is not None or choice.failures is not None
    if was_grouped != (role != "counts"):
        choice = _without_label(table, choice)  # it held classes and must now count events, or the reverse
    return choice.with_counting(role, name)


def with_all_classes(choice: Choice) -> Choice:
    assert choice.label is not None
    others = tuple(each for each in choice.categorical if each[0] != choice.label)
    return replace(choice, negative=None, positive=None, categorical=(*others, (choice.label, None)))


def with_missing(choice: Choice, code: LikelyCode) -> Choice:
    return replace(choice, missing=(*choice.missing, code.as_missing))


def _without_label(table: Table, choice: Choice) -> Choice:
    if choice.label is not None:
        choice = without_role(table, choice, column_index(table, choice.label))
    return replace(choice, label=None, negative=None, positive=None)
