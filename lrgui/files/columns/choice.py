"""From a file's table and the user's choice to the Table of their work, with notes on how it was made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.common.wording import followed_by
from lrgui.files.columns import notes
from lrgui.files.columns.cell_choice import (
    LikelyCode,
    as_named,
    ask_about_cells,
    check_codes,
    codes_in,
    with_named_values,
)
from lrgui.files.columns.class_choice import chosen_classes
from lrgui.files.columns.count_choice import ask_about, proposed_counting
from lrgui.files.columns.feature_choice import (
    UNTICKED,
    check_features,
    is_category,
    useless_features,
)
from lrgui.files.columns.label_choice import chosen_label
from lrgui.files.columns.options import NO_CHOICE, Choice, Counting, NamedColumns
from lrgui.files.columns.plan import ColumnPlan
from lrgui.files.tables.table import FileTable
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.letter_case import case_notes
from lrgui.model.data.points import points_of, unused_row_notes, where_notes
from lrgui.model.data.split import Split
from lrgui.model.training.settings import Settings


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
    plan = _plan_columns(file, choice, settings)
    _ask_about_features(plan)
    points = _usable_points(plan, settings)
    useless = _useless_features(plan, points, settings)
    table = plan.table(unticked=useless) if useless else points.table
    return _with_notes(plan, settings.points(table), useless, settings)


def _plan_columns(file: FileTable, choice: Choice, settings: Settings) -> ColumnPlan:
    """Reads the cells as the user said, and chooses the label and its classes. The rest follows from that."""
    check_codes(file, choice.missing)
    named = NamedColumns(file, choice)
    file = as_named(file, named)
    label = named.on_the_left[0] if named.formula else chosen_label(file, named, choice.class_values)
    class_values = [*choice.class_values, *filter(None, [settings.reference])]
    file = with_named_values(file, {label: class_values})
    if named.has_classes:
        ask_about_cells(file, choice, label, is_number=False, is_named=True)
    return ColumnPlan(file, named, label, chosen_classes(file, named, label, class_values), settings)


def _ask_about_features(plan: ColumnPlan) -> None:
    file, named = plan.file, plan.named
    check_features(file, named, plan.label, plan.features)
    if (counts := _unnamed_counts(plan)) and counts.column in plan.features:
        raise ask_about(file, counts, plan.label)
    for index in (*plan.features, *plan.in_conditions):
        is_number = not is_category(file, index, named)
        is_named = index in named.numeric or file.columns[index].position is not None
        ask_about_cells(file, named.choice, index, is_number=is_number, is_named=is_named)


def _unnamed_counts(plan: ColumnPlan) -> Counting | None:
    """Beside a formula, a column that seems to hold counts: a question if a dot brings it in, else a note."""
    if not (plan.named.formula and plan.named.has_classes):
        return None
    proposal = proposed_counting(plan.file, plan.named, [plan.label])
    return None if proposal is None or proposal.is_grouped else proposal


def _usable_points(plan: ColumnPlan, settings: Settings) -> Dataset:
    points = points_of(plan.table(), None, settings.where, settings.test_where)
    if not len(points):
        reasons = [*notes.fault_notes(plan.file), *unused_row_notes(points)]
        raise InputError("No row can be used. {reason}", reason=reasons[-1])
    return points


def _useless_features(plan: ColumnPlan, points: Dataset, settings: Settings) -> dict[int, Message]:
    """The default features that add nothing in the usable rows, and why. None if no other would be left."""
    if not plan.unnamed_features or plan.file.is_exported:
        return {}
    reasons = useless_features(Split(points, None).training, is_penalized=settings.is_penalized)
    useless = {i: reasons[plan.names[i]] for i in plan.unnamed_features if plan.names[i] in reasons}
    return useless if len(useless) < len(plan.features) else {}


def _with_notes(
    plan: ColumnPlan, dataset: Dataset, useless: Mapping[int, Message], settings: Settings
) -> Selection:
    file, named, features = plan.file, plan.named, plan.features_of(dataset.formula)
    in_model, reasons = {*plan.for_outcome, *features}, {**plan.why_not_default, **useless}
    left_out = {i: reasons.get(i, UNTICKED) for i in (*reasons, *plan.defaults) if i not in in_model}
    are_listed = named.features is not None or (named.formula is not None and not plan.unnamed_features)
    unasked = {} if are_listed else {i: reasons[i] for i in reasons.keys() - {*named.unused, *in_model}}

    rows = len(dataset) // max(len(dataset.formula.count_parts), 1)
    in_use = np.isin(file.lines, dataset.lines) if rows < file.row_count else np.ones(rows, dtype=bool)
    codes = [code for index in features if not file.is_exported for code in codes_in(file, index, in_use)]
    doubts = (*_doubts(plan, features), *notes.model_notes(dataset, settings), *(code.note for code in codes))
    chosen = notes.choice_notes(file, plan.label, plan.counting or named.grouping, features, dataset)
    encoding = notes.encoding_notes(file)
    is_simple = file.is_exported or (len(file.columns) == 3 and len(features) == 2)
    return Selection(
        dataset,
        plan.label,
        plan.counting,
        tuple(features),
        frozenset(plan.columns) - in_model,
        left_out,
        rows=rows,
        skipped_rows=file.row_count - rows,
        likely_codes=tuple(codes),
        notes=(*chosen, *where_notes(dataset), *encoding, *notes.unused_notes(file, left_out), *doubts),
        warnings=(*encoding * file.is_encoding_guessed, *notes.unused_notes(file, unasked), *doubts),
        is_clean=is_simple and not doubts,
    )


def _doubts(plan: ColumnPlan, features: Sequence[int]) -> Iterator[Message]:
    """What may have been misread in the file as a whole, and in the columns that are used."""
    file, named = plan.file, plan.named
    yield from file.notes
    for index in features:
        yield from file.columns[index].notes
    categories = [index for index in features if is_category(file, index, named)]
    if not named.choice.case:
        for index in [*categories, plan.label] if named.has_classes else categories:
            yield from case_notes(file.columns[index])
    for index in categories:
        yield from notes.spelling_notes(file, index)
    if counts := _unnamed_counts(plan):
        yield followed_by(ask_about(file, counts, plan.label).message, Message("Each row was counted once."))
    yield from notes.fault_notes(file)
