"""From a table and the user's choice to a dataset, with notes on all that was used, left out or guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrgui.common.arrays import Flags
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.class_choice import Classes, all_classes, names_of, regular_values, two_classes
from lrgui.files.columns.column_names import column_reference, dataset_name, has_header
from lrgui.files.columns.count_choice import ask_about, likeliest_events, proposed_counting
from lrgui.files.columns.feature_choice import (
    CONSTANT,
    check_features,
    is_category,
    left_out_notes,
    proposed_features,
)
from lrgui.files.columns.label_choice import label_candidates, likeliest_label, unclear_label
from lrgui.files.columns.missing_values import (
    LikelyCode,
    check_codes,
    codes_in,
    with_named_values,
    without_codes,
)
from lrgui.files.columns.notes import choice_notes, encoding_notes, fill_notes, reading_doubts
from lrgui.files.columns.options import Choice, NamedColumns, Question, option, without_role
from lrgui.files.columns.origin import Origin
from lrgui.files.columns.redundancy import redundant_terms
from lrgui.files.columns.usable_rows import Outcome, points_of, usable_rows
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import listing
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.dataset import NO_GROUP, Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.features.terms import Factor
from lrgui.model.training.settings import Settings

__all__ = ["Choice", "Selection", "best_guess", "select"]

_OPEN = Choice()


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    origin: Origin
    left_out: Mapping[int, Message]  # why each column that has no role is unused
    rows: int  # of the table, in use
    skipped_rows: int
    likely_codes: tuple[LikelyCode, ...]
    notes: tuple[Message, ...]  # all that was used, left out or guessed
    warnings: tuple[Message, ...]  # those of the notes that tell of a guess, or of anything left out unasked
    is_clean: bool  # nothing to ask the user


def select(table: Table, choice: Choice = _OPEN, settings: Settings | None = None) -> Selection:
    """Raises a Question where the table can be taken in several ways. `settings` are those to fit with."""
    settings = settings or Settings()
    check_codes(table, choice.missing)
    named = NamedColumns(table, choice)
    table = _as_named(table, choice, named)
    label = _label(table, choice, named)
    class_values = [*choice.class_values, *filter(None, [settings.reference])]
    table = with_named_values(table, {label: class_values})
    outcome = Outcome(label, _classes(table, choice, named, label, class_values), named.counting)
    features, left_out = proposed_features(table, named, label)
    check_features(table, named, label, features)
    if table.is_exported and not all(table.columns[index].filled().all() for index in features):
        choice = replace(choice, fill=True)  # exported points have gaps only if they were being filled
    dataset, keep, skips = _dataset(table, choice, named, outcome, features)
    if table.is_exported and label == table.label_index:
        dataset = _with_exported_rows(dataset, table, label, keep)

    aliased: list[Message] = []
    if named.features is None and not table.is_exported:
        redundant = {} if settings.is_penalized else redundant_terms(dataset)  # a penalty picks one optimum
        spoilers = _spoilers(dataset, features, redundant)
        spoilers = {index: reason for index, reason in spoilers.items() if index not in named.as_features}
        if 0 < len(spoilers) < len(features):
            features, left_out = [index for index in features if index not in spoilers], left_out | spoilers
            dataset, keep, skips = _dataset(table, choice, named, outcome, features)
            redundant = redundant and redundant_terms(dataset)
        dataset, aliased = _with_aliased_levels(dataset, redundant)

    codes = [code for index in features if not table.is_exported for code in codes_in(table, index, keep)]
    doubts = (
        *reading_doubts(table, features, dataset),
        *aliased,
        *skips,
        *fill_notes(dataset),
        *(code.note for code in codes),
    )
    unasked = {} if named.features else {i: why for i, why in left_out.items() if i not in named.unused}
    encoding = encoding_notes(table)
    used = (*choice_notes(table, outcome, features, dataset), *encoding)
    is_simple = table.is_exported or (len(table.columns) == 3 and len(features) == 2)
    headers, units = zip(*((column.name, column.unit) for column in table.columns), strict=True)
    rows = int(np.count_nonzero(keep))
    return Selection(
        dataset,
        Origin(headers, has_header(table), label, tuple(features), named.counting, choice.missing, units),
        left_out,
        rows=rows,
        skipped_rows=table.row_count - rows,
        likely_codes=tuple(codes),
        notes=(*used, *left_out_notes(table, left_out), *doubts),
        warnings=(*encoding * table.is_encoding_guessed, *left_out_notes(table, unasked), *doubts),
        is_clean=is_simple and not doubts,
    )


def best_guess(table: Table, choice: Choice = _OPEN) -> Choice:
    """The choice with an answer to each question that `select` would ask, for the user to confirm.

    Raises InputError only if `choice` names a column that is not there, or gives one two roles.
    """
    named = NamedColumns(table, choice)
    table = _as_named(table, choice, named)
    candidates = label_candidates(table, named, choice.class_values)
    counting = named.counting
    if proposal := proposed_counting(table, named, candidates):
        counting = proposal
        choice = choice.with_counting(proposal.kind, column_reference(table, proposal.column))
    others = [index for index in range(len(table.columns)) if not counting or index != counting.column]
    is_grouped = counting is not None and counting.is_grouped
    label = named.label
    if label is None:
        if counting and is_grouped:
            label = likeliest_events(table, counting)
        if label is None:
            label = likeliest_label(table, [i for i in candidates if i in others], others or [0])
        if label not in named.categorical or label in (named.features or ()):
            choice = without_role(table, choice, label)
    choice = replace(choice, label=column_reference(table, label))
    has_classes = is_grouped or choice.class_values or label in named.categorical
    return choice if has_classes else _without_strays(table, choice, label)


def _without_strays(table: Table, choice: Choice, label: int) -> Choice:
    column = table.columns[label]
    regular = regular_values(column)
    if len(regular) == 2 < len(column.classes):
        negative, positive = ordered_classes(regular)
        return replace(choice, negative=negative, positive=positive)
    strays = (f"{choice.label}={value}" for value in column.classes if value not in regular)
    return replace(choice, missing=(*choice.missing, *strays))


def _as_named(table: Table, choice: Choice, named: NamedColumns) -> Table:
    """The table with the user's missing-value codes blank, and with NA as a level where it was named."""
    references = {index: [level] for index, level in named.categorical.items()}
    return with_named_values(without_codes(table, choice.missing), references)


def _label(table: Table, choice: Choice, named: NamedColumns) -> int:
    if named.counting and named.counting.is_grouped and named.label is None:
        events = likeliest_events(table, named.counting)
        given = "--label EVENTS" if events is None else option("label", table, events)
        raise Question.of(Message("Choose the column that counts the events as the label."), f"Add {given}.")
    candidates = label_candidates(table, named, choice.class_values)
    proposal = proposed_counting(table, named, candidates)
    if proposal is None:
        if len(candidates) != 1:
            raise unclear_label(table, candidates)
        return candidates[0]
    about_counts = ask_about(table, proposal, named.label)
    if len(candidates) == 1 or proposal.is_grouped:
        raise about_counts
    about_label = unclear_label(table, candidates)
    both = Message("{first} {second}", first=about_label.message, second=about_counts.message)
    raise Question.of(both, about_label.options[0], *about_counts.options)


def _classes(table: Table, choice: Choice, named: NamedColumns, label: int, values: Sequence[str]) -> Classes:
    if named.counting and named.counting.is_grouped:
        if choice.class_values:
            raise InputError("The label counts events, so it has no classes to choose.")
        return ()
    if choice.class_values:
        return two_classes(table.columns[label], choice.negative, choice.positive)
    if label == table.label_index and table.is_exported:
        if table.columns[label].declared.levels:
            return all_classes(table, label, are_confirmed=True)
        return two_classes(table.columns[label], None, table.exported_positive)
    return all_classes(table, label, are_confirmed=label in named.categorical, named=values)


def _dataset(
    table: Table, choice: Choice, named: NamedColumns, outcome: Outcome, columns: Sequence[int]
) -> tuple[Dataset, Flags, list[Message]]:
    """The points, the rows that they came from, and why the others were skipped."""
    kinds = {index: is_category(table, index, named) for index in columns}
    keep, skips = usable_rows(table, outcome, kinds, fill=choice.fill)
    features = []
    for index in columns:
        name, values = dataset_name(table, index, outcome.label), table.columns[index].values
        if values and kinds[index]:
            features.append(values.among(keep).feature(name, named.categorical.get(index)))
        else:
            features.append(Feature(name))
    label_name = dataset_name(table, outcome.label, outcome.label)
    label_values = table.columns[outcome.label].values
    if len(outcome.classes) > 2 and label_values:  # skipped rows may take a whole class with them
        outcome = outcome._replace(classes=ordered_classes(label_values.among(keep).names))
    classes = names_of(outcome.classes or (None, label_name))
    if outcome.counting and outcome.counting.kind == "failures":
        classes = dataset_name(table, outcome.counting.column, outcome.label), label_name
    empty = np.empty((0, len(features)))
    like = Dataset(
        empty, np.empty(0, np.int8), tuple(features), label_name, classes, fills_missing=choice.fill
    )
    return points_of(table, outcome, columns, keep, like), keep, skips


def _with_exported_rows(dataset: Dataset, table: Table, label: int, keep: Flags) -> Dataset:
    """Exported points say which of them are of one group, and which came from a test file."""
    extras = {column.name: column.numbers[keep] for column in table.columns[label + 1 :]}
    if "group" in extras and dataset.counts is not None and dataset.groups is None:
        dataset = replace(dataset, groups=np.nan_to_num(extras["group"], nan=NO_GROUP).astype(np.intp))
    if "test" in extras and len(extras["test"]) == len(dataset):
        dataset = replace(dataset, from_test_file=extras["test"] == 1)
    return dataset


def _spoilers(dataset: Dataset, columns: Sequence[int], redundant: dict[Factor, bool]) -> dict[int, Message]:
    """The columns that leave the optimum undecided: constants, and those whose terms are all redundant."""
    needed = {factor.feature for factor, is_redundant in redundant.items() if not is_redundant}
    spoilers = {}
    for place, (column, values) in enumerate(zip(columns, dataset.x.T, strict=True)):
        if (values == values[0]).all():
            spoilers[column] = CONSTANT
        elif redundant and place not in needed:
            spoilers[column] = Message("a combination of earlier columns")
    return spoilers


def _with_aliased_levels(dataset: Dataset, redundant: dict[Factor, bool]) -> tuple[Dataset, list[Message]]:
    """A category that is only partly redundant loses just those terms, as in R."""
    features, names = list(dataset.features), []
    for place, feature in enumerate(dataset.features):
        terms = [level for level in range(len(feature.levels)) if (place, level) in redundant]
        aliased = tuple(level for level in terms if redundant[Factor(place, level)])
        if 0 < len(aliased) < len(terms):
            features[place] = replace(feature, aliased=aliased)
            names += [f"{feature.name}[{feature.levels[level]}]" for level in aliased]
    if not names:
        return dataset, []
    note = Message("Terms left out (a combination of earlier columns): {terms}.", terms=listing(names))
    return replace(dataset, features=tuple(features)), [note]
