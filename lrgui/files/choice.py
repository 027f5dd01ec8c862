"""From a table to a dataset: the user's choice of label, classes and features, and what it leaves open."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lrgui.files.column_names import column_index, column_reference, dataset_name, is_identifier
from lrgui.files.label_choice import choose_classes, label_candidates, likeliest_label, unclear_label
from lrgui.files.table import Table
from lrgui.files.usable_rows import usable_rows
from lrgui.files.wording import listing
from lrgui.model import limits
from lrgui.model.dataset import Dataset
from lrgui.model.labels import class_names
from lrgui.model.messages import InputError, Message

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
    warnings: tuple[Message, ...]  # those of the notes that a clean file would not have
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
        features = tuple(column_reference(table, index) for index in _default_features(table, label))
    return Choice(column_reference(table, label), features, negative, positive)


def select(table: Table, choice: Choice = _OPEN) -> Selection:
    label = _label(table, choice)
    classes = choose_classes(table.columns[label], *_given_classes(table, label, choice))
    features = _features(table, label, choice)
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
    dataset = Dataset(x, y[keep], names, dataset_name(table, label, label), (red, green))

    notes = [
        Message(
            "Label: {label}. {green} is green and {red} is red.",
            label=table.columns[label].name,
            green=green,
            red=red,
        ),
        Message("Features: {features}.", features=listing(table.columns[index].name for index in features)),
    ]
    if table.encoding and not table.encoding.lower().startswith(("utf", "ascii")):
        notes.append(Message("The text was read as {encoding}.", encoding=table.encoding))
    readings = [note for index in features for note in table.columns[index].notes]
    left_out = _left_out(table, label, features) if choice.features is None else []
    warnings = (*left_out, *table.notes, *readings, *skips)
    is_simple = table.green_name is not None or (len(table.columns) == 3 and len(features) == 2)
    if choice.features is not None:
        notes += _left_out(table, label, features)
    return Selection(
        dataset, table.row_count - rows, (*notes, *warnings), warnings, is_simple and not warnings
    )


def _label(table: Table, choice: Choice) -> int:
    if choice.label is not None:
        return column_index(table, choice.label)
    candidates = label_candidates(table, choice.class_values)
    if len(candidates) > 1 and choice.features:
        features = {column_index(table, reference) for reference in choice.features}
        candidates = [index for index in candidates if index not in features] or candidates
    if len(candidates) != 1:
        raise unclear_label(table, candidates)
    return candidates[0]


def _given_classes(table: Table, label: int, choice: Choice) -> tuple[str | None, str | None]:
    if not choice.class_values and label == table.label_index:
        return None, table.green_name
    return choice.negative, choice.positive


def _features(table: Table, label: int, choice: Choice) -> list[int]:
    if choice.features is None:
        features = _default_features(table, label)
    else:
        features = [column_index(table, reference) for reference in choice.features]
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


def _default_features(table: Table, label: int) -> list[int]:
    return [index for index in _other_columns(table, label) if _unfit(table, index) is None]


def _other_columns(table: Table, label: int) -> list[int]:
    """All but the label, and the probabilities that end an exported table."""
    count = len(table.columns) - (table.green_name is not None)
    return [index for index in range(count) if index != label]


def _unfit(table: Table, index: int) -> Message | None:
    """Why the column is no feature by default."""
    if table.columns[index].is_empty:
        return Message("empty")
    if table.green_name is None and is_identifier(table, index):
        return Message("row numbers or IDs, by the header")
    return None if table.columns[index].is_numeric else Message("not numbers")


def _left_out(table: Table, label: int, features: list[int]) -> list[Message]:
    groups: dict[str, tuple[Message, list[str]]] = {}
    for index in _other_columns(table, label):
        if index not in features:
            reason = _unfit(table, index) or Message("not chosen")
            groups.setdefault(reason.template, (reason, []))[1].append(table.columns[index].name)
    return [
        Message("Columns left out ({reason}): {columns}.", reason=reason, columns=listing(names))
        for reason, names in groups.values()
    ]
