"""The points that a table gives: its own rows, the user's edits to them, and the rows of a test file."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrgui.app.document.source import Source
from lrgui.app.document.work import Work
from lrgui.app.renaming import column_names, with_names
from lrgui.common.messages import InputError, Message
from lrgui.files.columns.choice import Selection, select
from lrgui.files.columns.new_rows import with_test_file, without_test_rows
from lrgui.files.columns.roles import with_role
from lrgui.model.data.carried_edits import Carried, carry_edits
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.settings import Settings


class TablePoints(NamedTuple):
    dataset: Dataset
    notes: tuple[Message, ...] = ()
    lost_edits: int = 0


def has_edits_for(source: Source, work: Work) -> bool:
    """Whether `work` holds edited points of the same table, from another choice of its columns."""
    return source.is_variation_of(work.source) and work.is_edited and work.dataset.table_rows is not None


def table_points(source: Source, work: Work) -> TablePoints:
    """`work` is what was on screen when the columns of `source` were chosen."""
    assert source.selection is not None
    dataset, notes, lost = source.selection.dataset, [], 0
    if has_edits_for(source, work) and work.source.selection:
        dataset, lost = _carried(work.source.selection, without_test_rows(work.dataset), source.selection)
    if lost:
        notes.append(
            Message(
                "Your edits to {count:,} of the points do not fit these columns. Undo brings them back.",
                count=lost,
            )
        )
    if source.test:
        try:
            dataset, remarks = with_test_file(dataset, source.origin(dataset), source.test, source.encoding)
        except InputError as error:  # the columns that were just chosen are still worth having
            remarks = [Message("There are no test rows. {reason}", reason=error.message)]
        notes += remarks
    return TablePoints(dataset, tuple(notes), lost)


def _carried(old: Selection, edited: Dataset, new: Selection) -> Carried:
    """The points of `new`, with the edits and the names that the user gave to those of `old`."""
    before, after = old.dataset, new.dataset
    spelled = (*before.class_names, *edited.class_names[len(before.class_names) :])
    classes = after.class_names
    if (old.origin.label, before.class_names) == (new.origin.label, classes):
        after, classes = replace(after, class_names=spelled), edited.class_names
    # Edits find their columns by name, so they are carried under the table's own names.
    dataset, lost = carry_edits(before, with_names(edited, column_names(before), spelled), after)
    given = dict(zip(column_names(before), column_names(edited), strict=True))
    names = [given.get(name, name) for name in column_names(after)]
    is_clear = len(set(names)) == len(names)
    return Carried(with_names(dataset, names if is_clear else column_names(after), classes), lost)


def without_feature(work: Work, feature: int, settings: Settings) -> tuple[Source, TablePoints]:
    """A table is read again, so that rows with a gap in that column come back. An experiment has no table."""
    source, dataset = work.source, work.dataset
    if source.table is None or source.selection is None:
        later = (replace(each, aliased=()) for each in dataset.features[feature + 1 :])  # perhaps by this one
        features = (*dataset.features[:feature], *later)
        if origin := source.earlier_origin:
            columns = origin.features[:feature] + origin.features[feature + 1 :]
            source = replace(source, earlier_origin=origin._replace(features=columns))
        x = np.delete(dataset.x, feature, axis=1)
        return source, TablePoints(replace(dataset, x=x, features=features))
    choice = with_role(source.table, source.choice, source.selection.origin.features[feature], "unused")
    source = replace(source, choice=choice, selection=select(source.table, choice, settings))
    return source, table_points(source, work)
