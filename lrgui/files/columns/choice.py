"""From a table and the user's choice to a dataset, with notes on all that was used, left out or guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrgui.common.arrays import Flags
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.class_choice import Classes, all_classes, names_of, two_classes
from lrgui.files.columns.column_names import dataset_name, has_header
from lrgui.files.columns.counts import with_scale
from lrgui.files.columns.feature_choice import check_features, is_category, proposed_features
from lrgui.files.columns.label_choice import chosen_label
from lrgui.files.columns.missing_values import LikelyCode, as_named, check_codes, codes_in, with_named_values
from lrgui.files.columns.notes import choice_notes, encoding_notes, fill_notes, left_out_notes, reading_doubts
from lrgui.files.columns.options import NO_CHOICE, Choice, NamedColumns
from lrgui.files.columns.origin import Origin
from lrgui.files.columns.redundancy import redundant_terms, useless_features, with_aliased_levels
from lrgui.files.columns.usable_rows import Outcome, points_of, usable_rows
from lrgui.files.tables.table import Table
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.dataset import NO_GROUP, Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.training.settings import Settings

__all__ = ["Choice", "Selection", "select"]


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


def select(table: Table, choice: Choice = NO_CHOICE, settings: Settings | None = None) -> Selection:
    """The dataset that a choice gives. `settings` are those to fit with.

    Raises a Question where the table can be taken in several ways.
    """
    settings = settings or Settings()
    check_codes(table, choice.missing)
    named = NamedColumns(table, choice)
    table = as_named(table, choice, named)
    label = chosen_label(table, named, choice.class_values)
    class_values = [*choice.class_values, *filter(None, [settings.reference])]
    table = with_named_values(table, {label: class_values})
    counting = named.counting and with_scale(named.counting, table.columns[label])
    outcome = Outcome(label, _classes(table, choice, named, label, class_values), counting)

    features, left_out = proposed_features(table, named, label)
    check_features(table, named, label, features)
    if table.is_exported and not all(table.columns[index].filled().all() for index in features):
        choice = replace(choice, fill=True)  # exported points have gaps only if they were being filled
    dataset, keep, skips = _dataset(table, choice, named, outcome, features)
    if table.is_exported and label == table.label_index:
        dataset = _with_exported_rows(dataset, table, label, keep)

    # Features that add nothing show only in the usable rows, and leaving them out may bring rows back.
    aliased: list[Message] = []
    if named.features is None and not table.is_exported:
        redundant = {} if settings.is_penalized else redundant_terms(dataset)  # a penalty picks one optimum
        useless = {features[place]: why for place, why in useless_features(dataset, redundant).items()}
        useless = {index: why for index, why in useless.items() if index not in named.as_features}
        if 0 < len(useless) < len(features):
            features, left_out = [index for index in features if index not in useless], left_out | useless
            dataset, keep, skips = _dataset(table, choice, named, outcome, features)
            redundant = redundant and redundant_terms(dataset)
        dataset, aliased = with_aliased_levels(dataset, redundant)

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
        Origin(headers, has_header(table), label, tuple(features), counting, choice.missing, units),
        left_out,
        rows=rows,
        skipped_rows=table.row_count - rows,
        likely_codes=tuple(codes),
        notes=(*used, *left_out_notes(table, left_out), *doubts),
        warnings=(*encoding * table.is_encoding_guessed, *left_out_notes(table, unasked), *doubts),
        is_clean=is_simple and not doubts,
    )


def _classes(table: Table, choice: Choice, named: NamedColumns, label: int, values: Sequence[str]) -> Classes:
    if named.is_grouped:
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
