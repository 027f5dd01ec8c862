"""What a selection says of the columns that it used."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lrgui.common.messages import Message
from lrgui.common.wording import line_numbers, listing, row_count, shortened
from lrgui.files.columns.options import Counting
from lrgui.files.tables.table import FileTable
from lrgui.model.data.classes import misspellings
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import distinct_names
from lrgui.model.data.points import skipped_notes
from lrgui.model.data.rows import skipped
from lrgui.model.features.redundancy import left_out_notes
from lrgui.model.formula.expression import Name
from lrgui.model.training.settings import Settings


def choice_notes(
    table: FileTable, label_index: int, counting: Counting | None, features: Sequence[int], dataset: Dataset
) -> Iterator[Message]:
    is_column = isinstance(dataset.formula.outcome, Name) or counting
    names = distinct_names(table.names)
    label, classes = names[label_index] if is_column else dataset.label_name, dataset.class_names
    if len(classes) > 2:
        yield Message("Label: {label} (classes {classes}).", label=label, classes=listing(classes))
    else:
        yield Message(
            "Label: {label} ({positive} against {negative}).",
            label=label,
            positive=classes[1],
            negative=classes[0],
        )
    if counting:
        column, total = names[counting.column], sum(dataset.class_counts)
        if counting.scale:
            yield Message("{label} was read as a proportion of {column}.", label=label, column=column)
        if counting.is_grouped:
            yield Message(
                "{label} and {column} give {total:,.0f} trials.", label=label, column=column, total=total
            )
        else:
            yield Message("Each row counts {column} times, {total:,.15g} in all.", column=column, total=total)
    yield Message("Features: {features}.", features=listing(names[index] for index in features))
    references = [
        f"{each.name}={each.levels[each.reference]}" for each in dataset.features if each.is_category
    ]
    if references:
        yield Message("Categories, with their reference levels: {levels}.", levels=listing(references))


def unused_notes(table: FileTable, reasons: Mapping[int, Message]) -> list[Message]:
    groups: dict[str, tuple[Message, list[str]]] = {}
    all_names = distinct_names(table.names)
    for index, reason in sorted(reasons.items()):
        groups.setdefault(reason.template, (reason, []))[1].append(all_names[index])
    return [
        Message("Columns left out ({reason}): {columns}.", reason=reason, columns=listing(names))
        for reason, names in groups.values()
    ]


def model_notes(dataset: Dataset, settings: Settings) -> list[Message]:
    """The terms that are left out, the rows that are skipped, and the gaps that are filled."""
    terms, _ = settings.model_of(dataset)
    aliased = left_out_notes(terms, settings.split(dataset).training) if terms.left_out else ()
    return [*aliased, *skipped_notes(dataset), *_fill_notes(dataset)]


def _fill_notes(dataset: Dataset) -> Iterator[Message]:
    for feature, values in zip(dataset.features, dataset.x.T, strict=True):
        if dataset.fills_missing and (is_gap := np.isnan(values)).any():
            yield Message(
                "{column} is missing in {rows}, and is filled with the training rows' {value}.",
                column=shortened(feature.name),
                rows=row_count(dataset.subset(is_gap).row_count),
                value=Message("commonest level") if feature.is_category else Message("median"),
            )


def encoding_notes(table: FileTable) -> list[Message]:
    if not table.encoding or table.encoding.lower().startswith("utf"):
        return []
    return [Message("The text was read as {encoding}.", encoding=table.encoding)]


def fault_notes(table: FileTable) -> list[Message]:
    return [skipped(reason, table.lines[rows]) for reason, rows in table.faults]


def spelling_notes(table: FileTable, index: int) -> Iterator[Message]:
    """A note on each level that may be a slip, which only the user can tell from a real level."""
    column = table.columns[index]
    if not column.values or column.declared.levels:
        return
    for rare, common in misspellings(column.values).items():
        yield Message(
            'In {column}, "{rare}" is a level of its own. Is it a slip for "{common}"? Check {lines}.',
            column=shortened(column.name),
            rare=shortened(rare),
            common=shortened(common),
            lines=line_numbers(table.lines[column.holding(rare)]),
        )
