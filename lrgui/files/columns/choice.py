"""From a file's table and the user's choice to the Table of their work, with notes on how it was made."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.files.columns import notes
from lrgui.files.columns.cell_choice import (
    LikelyCode,
    as_named,
    ask_about_cells,
    check_codes,
    codes_in,
    with_named_values,
)
from lrgui.files.columns.class_choice import Classes, all_classes, two_classes, with_classes
from lrgui.files.columns.column_names import formula_names
from lrgui.files.columns.count_choice import ask_about, proposed_counting
from lrgui.files.columns.counts import grouped_outcome, with_scale
from lrgui.files.columns.feature_choice import (
    UNTICKED,
    check_features,
    is_category,
    is_worth_keeping,
    proposed_features,
    useless_features,
)
from lrgui.files.columns.label_choice import chosen_label
from lrgui.files.columns.options import NO_CHOICE, Choice, Counting, NamedColumns
from lrgui.files.tables.table import FileTable
from lrgui.model.data.column import Column
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.letter_case import case_notes, case_question, with_case
from lrgui.model.data.points import points_of, unused_row_notes, where_notes
from lrgui.model.data.rows import skipped
from lrgui.model.data.split import Split
from lrgui.model.data.table import NO_GROUP, Table
from lrgui.model.formula.expression import Name, names_in
from lrgui.model.formula.formula import Formula
from lrgui.model.formula.parser import parse_condition, parse_formula
from lrgui.model.training.settings import Settings

__all__ = ["Choice", "Selection", "select"]


@dataclass(frozen=True)
class Selection:
    """Columns are given by their places in the file."""

    dataset: Dataset  # of the model that was chosen; its `table` has the unticked columns too
    label: int
    counting: Counting | None
    features: tuple[int, ...]
    unticked: frozenset[int]
    left_out: Mapping[int, Message]  # why each column that has no role is no feature
    rows: int  # of the file, in use
    skipped_rows: int
    likely_codes: tuple[LikelyCode, ...]
    notes: tuple[Message, ...]  # all that was used, left out or guessed
    warnings: tuple[Message, ...]  # those of the notes that tell of a guess, or of anything left out unasked
    is_clean: bool  # nothing to ask the user


def select(file: FileTable, choice: Choice = NO_CHOICE, settings: Settings | None = None) -> Selection:
    """`settings` are those to fit with. Raises a Question where the file can be taken in several ways."""
    settings = replace(settings or Settings(), formula=None)  # the choice's formula becomes the table's own
    if choice.formula is not None and settings.interactions:
        raise InputError("A formula says what --{option} would. Give one or the other.", option="interaction")
    check_codes(file, choice.missing)
    named = NamedColumns(file, choice)
    file = as_named(file, choice, named)
    label = named.on_the_left[0] if named.formula else chosen_label(file, named, choice.class_values)
    class_values = [*choice.class_values, *filter(None, [settings.reference])]
    file = with_named_values(file, {label: class_values})
    if named.has_classes:
        ask_about_cells(file, choice, label, is_number=False, is_named=True)
    classes = _classes(file, choice, named, label, class_values)
    counting = named.counting and with_scale(named.counting, file.columns[label])

    names = named.names or formula_names(file, label)
    defaults, reasons = proposed_features(file, named, label)
    in_conditions = [
        names.index(name)
        for text in filter(None, (settings.where, settings.test_where))
        for name in names_in(parse_condition(text, names))
    ]
    spare = (index for index, reason in reasons.items() if is_worth_keeping(file.columns[index], reason))
    kept = sorted({label, *named.on_the_left, *named.counted, *defaults, *spare, *in_conditions})

    def formula_of(defaults: Sequence[int]) -> Formula:
        if choice.formula is not None:
            return parse_formula(choice.formula, names, tuple(names[index] for index in defaults))
        listed = defaults if named.features is None else named.features
        outcome = grouped_outcome(file, label, counting, names) if counting and named.is_grouped else None
        return Formula.of_columns(outcome or Name(names[label]), (names[index] for index in listed))

    features = named.features or list(map(names.index, formula_of(defaults).feature_names))
    check_features(file, named, label, features)
    counts_note = _ask_about_counts(file, named, label, features) if named.formula else []
    for index in (*features, *in_conditions):
        is_named = index in named.numeric or file.columns[index].position is not None
        ask_about_cells(file, choice, index, is_number=not is_category(file, index, named), is_named=is_named)

    columns = {index: _typed(file, index, names[index], choice, named) for index in kept}
    if classes:
        columns[label] = with_classes(columns[label], classes)
    # Exported points have gaps only if they were being filled.
    fill = choice.fill or (file.is_exported and not all(columns[index].filled().all() for index in features))
    counts = names[counting.column] if counting and not named.is_grouped else None

    def table_of(defaults: Sequence[int]) -> Table:
        own = {*defaults, label} if named.has_classes else defaults
        marked = [column.updated(is_default=index in own) for index, column in columns.items()]
        return _table(file, marked, formula_of(defaults), counts, fill=fill)

    table = table_of(defaults)
    dataset = points_of(table, None, settings.where, settings.test_where)
    faults = [skipped(reason, file.lines[rows]) for reason, rows in file.faults]
    if not len(dataset):
        raise InputError("No row can be used. {reason}", reason=[*faults, *unused_row_notes(dataset)][-1])

    # Features that add nothing show only in the usable rows, and leaving them out may bring rows back.
    unasked = [index for index in features if index not in named.as_features]
    if unasked and not file.is_exported:
        useless = useless_features(Split(dataset, None).training, is_penalized=settings.is_penalized)
        dropped = {index: useless[names[index]] for index in unasked if names[index] in useless}
        if 0 < len(dropped) < len(features):
            table, reasons = (
                table_of([index for index in defaults if index not in dropped]),
                reasons | dropped,
            )
    dataset = settings.points(table)
    features = list(map(names.index, dataset.formula.feature_names))

    roles = {label, *named.on_the_left, *named.counted, *features}
    left_out = {index: reasons.get(index, UNTICKED) for index in (*reasons, *defaults) if index not in roles}
    is_listed = named.features is not None or (named.formula is not None and not unasked)
    unseen = {} if is_listed else {i: why for i, why in reasons.items() if i not in (*named.unused, *roles)}
    rows = len(dataset) // max(len(dataset.formula.count_parts), 1)
    in_use = np.isin(file.lines, dataset.lines) if rows < file.row_count else np.ones(rows, dtype=bool)
    codes = [code for index in features if not file.is_exported for code in codes_in(file, index, in_use)]
    categories = [index for index in features if is_category(file, index, named)]
    merged = [] if choice.case else [*categories, *[label] * named.has_classes]
    doubts = (
        *notes.reading_doubts(file, features),
        *(note for index in merged for note in case_notes(file.columns[index])),
        *(note for index in categories for note in notes.spelling_notes(file, index)),
        *counts_note,
        *faults,
        *notes.model_notes(dataset, settings),
        *(code.note for code in codes),
    )
    encoding = notes.encoding_notes(file)
    used = (
        *notes.choice_notes(file, label, counting or named.grouping, features, dataset),
        *where_notes(dataset),
        *encoding,
    )
    is_simple = file.is_exported or (len(file.columns) == 3 and len(features) == 2)
    return Selection(
        dataset,
        label,
        counting,
        tuple(features),
        frozenset(kept) - roles,
        left_out,
        rows=rows,
        skipped_rows=file.row_count - rows,
        likely_codes=tuple(codes),
        notes=(*used, *notes.unused_notes(file, left_out), *doubts),
        warnings=(*encoding * file.is_encoding_guessed, *notes.unused_notes(file, unseen), *doubts),
        is_clean=is_simple and not doubts,
    )


def _classes(
    file: FileTable, choice: Choice, named: NamedColumns, label: int, values: Sequence[str]
) -> Classes:
    column = file.columns[label]
    if not named.has_classes:
        if choice.class_values:
            raise InputError("The label is a count or a condition, so it has no classes to choose.")
        return ()
    if choice.class_values:
        return two_classes(column, choice.negative, choice.positive)
    if label == file.label_index and file.is_exported:
        if column.declared.levels:
            return all_classes(file, label, are_confirmed=True)
        return two_classes(column, None, file.exported_positive)
    return all_classes(file, label, are_confirmed=label in named.categorical, named=values)


def _ask_about_counts(
    file: FileTable, named: NamedColumns, label: int, features: Collection[int]
) -> list[Message]:
    """A column that seems to hold counts is a question if a dot brings it in, and else only a note."""
    proposal = proposed_counting(file, named, [label]) if named.has_classes else None
    if proposal is None or proposal.is_grouped:
        return []
    question = ask_about(file, proposal, label)
    if proposal.column in features:
        raise question
    return [Message("{first} {second}", first=question.message, second=Message("Each row was counted once."))]


def _typed(file: FileTable, index: int, name: str, choice: Choice, named: NamedColumns) -> Column:
    """The column with all that was guessed or said of it declared, so that no edit changes its meaning."""
    column, has_levels = file.columns[index], is_category(file, index, named)
    if choice.case is None and case_question(column):  # it is unticked, so nobody was asked
        column = with_case(column, "keep")
    levels = column.stored_values.names if has_levels and column.stored_values else ()
    reference = column.declared.reference if column.declared.reference in levels else None
    if (given := named.categorical.get(index)) is not None:
        reference = column.code_of(given)
    column = column.declaring(is_category=has_levels, levels=levels, reference=reference, role=None)
    position = index if column.position is None else column.position
    return column.updated(name=name, position=position, other_reading=None, zero_padded={})


def _table(
    file: FileTable, columns: list[Column], formula: Formula, counts: str | None, *, fill: bool
) -> Table:
    groups, is_test = file.groups, file.is_test
    if file.is_exported:  # exported points say which of them are of one group, and which are for testing
        extras = {column.name: column.numbers for column in file.columns[(file.label_index or 0) + 1 :]}
        groups = (
            np.nan_to_num(extras["group"], nan=NO_GROUP).astype(np.intp)
            if "group" in extras and counts
            else None
        )
        is_test = extras["test"] == 1 if "test" in extras else None
    width = file.file_width or len(file.columns)
    table = Table(
        tuple(columns),
        file.lines,
        formula,
        counts,
        groups,
        is_test,
        fill,
        file.placed,
        width,
        file.outcome_names,
    )
    faulty = [rows for _, rows in file.faults]
    return table.take(np.delete(np.arange(file.row_count), np.concatenate(faulty))) if faulty else table
