"""The points that a table gives: its own rows, the user's edits to them, and the rows of a test file."""

from typing import NamedTuple

from lrgui.app.document.source import Source
from lrgui.app.document.work import Work
from lrgui.common.cancellation import Progress, no_progress
from lrgui.common.messages import Message
from lrgui.files.columns.new_rows import with_test_file, without_test_rows
from lrgui.model.data.carried_edits import carry_edits
from lrgui.model.data.dataset import Dataset


class TablePoints(NamedTuple):
    dataset: Dataset
    notes: tuple[Message, ...] = ()
    lost_edits: int = 0


def has_edits_for(source: Source, work: Work) -> bool:
    """Whether `work` holds edited points of the same table, from another choice of its columns."""
    return (
        source.is_variation_of(work.source)
        and work.revision is not None
        and work.dataset.table_rows is not None
    )


def table_points(source: Source, work: Work, progress: Progress = no_progress) -> TablePoints:
    """`work` is what was on screen when the columns of `source` were chosen."""
    assert source.selection is not None
    dataset, notes, lost = source.selection.dataset, [], 0
    if has_edits_for(source, work) and work.source.selection:
        dataset, lost = carry_edits(work.source.selection.dataset, without_test_rows(work.dataset), dataset)
    if lost:
        notes.append(
            Message(
                "Your edits to {count:,} of the points do not fit these columns. Undo brings them back.",
                count=lost,
            )
        )
    if source.test:
        dataset, remarks = with_test_file(
            dataset, source.selection.origin, source.test, source.encoding, progress
        )
        notes += remarks
    return TablePoints(dataset, tuple(notes), lost)
