"""From a table to a dataset: the user's choice of label, classes and features, and what it leaves open."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.column_names import column_index, column_reference, dataset_name
from lrgui.files.columns.feature_choice import choose_features, default_features, left_out_notes
from lrgui.files.columns.label_choice import (
    choose_classes,
    label_candidates,
    likeliest_label,
    passed_over,
    refuse_stray_values,
    unclear_label,
)
from lrgui.files.columns.usable_rows import usable_rows
from lrgui.files.tables.table import Table
from lrgui.files.tables.wording import listing
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.labels import class_names

__all__ = ["Choice", "Selection", "best_guess", "column_index", "column_reference", "select"]


@dataclass(frozen=True)
class Choice:
    """Columns are names or numbers from 1. One class alone, among more than two, stands against the rest."""

    label: str | None = None
    features: tuple[str, ...] | None = None
    negative: str | None = None
    positive: str | None = None

    @property
    def class_values(self) -> list[str]:
        return [value for value in (self.negative, self.positive) if value is not None]


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    skipped_rows: int
    notes: tuple[Message, ...]  # all that was used, left out or guessed
    warnings: tuple[Message, ...]  # those of the notes that tell of a guess, or of anything left out unasked
    is_clean: bool  # nothing to ask the user


_OPEN = Choice()


def best_guess(table: Table, choice: Choice = _OPEN) -> Choice:
    """Fills in what is open. Raises InputError only if `choice` names a column that is not there."""
    if choice.label is None:
        label = likeliest_label(table, label_candidates(table, choice.class_values))
    else:
        label = column_index(table, choice.label)
    column = table.columns[label]
    negative, positive = _given_classes(table, label, choice)
    if not choice.class_values and len(column.classes) > 2:
        negative, positive = class_names(column.classes[:2])
    with suppress(InputError):
        negative, positive = choose_classes(column, negative, positive)
    features = choice.features
    if features is None:
        features = tuple(column_reference(table, index) for index in default_features(table, label))
    return Choice(column_reference(table, label), features, negative, positive)


def select(table: Table, choice: Choice = _OPEN) -> Selection:
    label = _label(table, choice)
    if not choice.class_values:
        refuse_stray_values(table, table.columns[label])
    classes = choose_classes(table.columns[label], *_given_classes(table, label, choice))
    features = choose_features(table, label, choice.features)
    keep, y, skips = usable_rows(table, label, classes, features)
    rows = int(np.count_nonzero(keep))
    if not rows:
        raise InputError("No row can be used. {reason}", reason=skips[-1])
    limits.check_table_size(rows, len(features))
    x = np.empty((rows, len(features)))
    for place, index in enumerate(features):
        x[:, place] = table.columns[index].numbers[keep]
    red, green = (f"not {classes[1 - side]}" if name is None else name for side, name in enumerate(classes))
    names = tuple(dataset_name(table, index, label) for index in features)
    dataset = Dataset(
        x, y[keep].view(np.int8), numbers_named(names), dataset_name(table, label, label), (red, green)
    )

    notes = [
        Message(
            "Label: {label} ({green} is green and {red} is red).",
            label=table.columns[label].name,
            green=green,
            red=red,
        ),
        Message("Features: {features}.", features=listing(table.columns[index].name for index in features)),
    ]
    encoding = []
    if table.encoding and not table.encoding.lower().startswith("utf"):
        encoding = [Message("The text was read as {encoding}.", encoding=table.encoding)]
    left_out = left_out_notes(table, label, features)
    readings = [note for index in features for note in table.columns[index].notes]
    rivals = passed_over(table, label) if choice.label is None and not choice.class_values else []
    doubts = (*table.notes, *rivals, *readings, *skips)
    notes += [*encoding, *left_out, *doubts]
    warnings = (*encoding * table.is_encoding_guessed, *left_out * (choice.features is None), *doubts)
    is_simple = table.green_name is not None or (len(table.columns) == 3 and len(features) == 2)
    return Selection(dataset, table.row_count - rows, tuple(notes), warnings, is_simple and not doubts)


def _label(table: Table, choice: Choice) -> int:
    if choice.label is not None:
        return column_index(table, choice.label)
    candidates = label_candidates(table, choice.class_values)
    if len(candidates) > 1 and choice.features:
        features = {column_index(table, reference) for reference in choice.features}
        candidates = [index for index in candidates if index not in features] or candidates
    if not candidates:
        refuse_stray_values(table, table.columns[likeliest_label(table, candidates)])
    if len(candidates) != 1:
        raise unclear_label(table, candidates)
    return candidates[0]


def _given_classes(table: Table, label: int, choice: Choice) -> tuple[str | None, str | None]:
    if not choice.class_values and label == table.label_index:
        return None, table.green_name
    return choice.negative, choice.positive
