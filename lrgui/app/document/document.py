"""The points and the settings, and the undo stack of the points."""

from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from lrgui.app.document.source import WRONG_LINE, Source
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.edits import Edit, Replace
from lrgui.model.training.settings import Settings


class _Tag(NamedTuple):
    """What goes with one state of the points."""

    source: Source
    revision: object | None  # None: just as the source gave them


class Document(QObject):
    points_edited = Signal()
    points_replaced = Signal()
    saved = Signal()
    settings_changed = Signal(object)  # the settings before

    def __init__(self, dataset: Dataset, source: Source, settings: Settings) -> None:
        super().__init__()
        self.dataset = dataset
        self.settings = settings
        self.undo_stack = QUndoStack(self)
        self._tag = _Tag(source, None)
        self._saved_revision: object | None = None
        self._saved_source: Source | None = None
        self._top: _Command | None = None

    @property
    def source(self) -> Source:
        return self._tag.source

    @property
    def revision(self) -> object | None:
        return self._tag.revision

    @property
    def has_unsaved_points(self) -> bool:
        is_reproducible = self.revision is None and self.source is not self._saved_source
        return len(self.dataset) > 0 and self.revision is not self._saved_revision and not is_reproducible

    @property
    def replaced_unsaved_place(self) -> int | None:
        """Where in the undo stack the last unsaved points lie that other points took the place of."""
        for place in reversed(range(self.undo_stack.index())):
            command = self.undo_stack.command(place)
            if isinstance(command, _Command) and command.hides_unsaved_points:
                return place
        return None

    def mark_saved(self, revision: object | None, source: Source, saved_source: Source) -> None:
        self._saved_revision = revision
        self._saved_source = saved_source if saved_source.experiment else None
        if self.source is source:
            self._tag = self._tag._replace(source=saved_source)
        self.saved.emit()

    def is_saved(self, revision: object) -> bool:
        return revision is self._saved_revision

    def edit(self, edit: Edit) -> None:
        self._push(*edit.apply(self.dataset), _Tag(self.source, object()))

    def replace_points(
        self, dataset: Dataset, source: Source, *, unsaved: bool = False, amend: bool = False
    ) -> None:
        """`amend` folds this into the step before, if that also replaced the points."""
        tag = _Tag(source, object() if unsaved else None)
        if amend and self._top and isinstance(self._top.edit, Replace):
            self.take(dataset, tag, replaced=True)
        else:
            self._push(dataset, Replace(self.dataset), tag)

    def update_settings(self, **changes: Any) -> None:
        self.set_settings(self.settings.updated_for(self.dataset.feature_count, **changes))

    def set_settings(self, settings: Settings) -> None:
        settings.check_fits(len(self.dataset), self.dataset.feature_count)
        before, self.settings = self.settings, settings
        if settings != before:
            self.settings_changed.emit(before)

    def take(self, dataset: Dataset, tag: _Tag, *, replaced: bool) -> _Tag:
        """For commands and gestures. Returns the tag before."""
        before = self._tag
        self.dataset, self._tag = dataset, tag if replaced else tag._replace(source=before.source)
        if replaced:
            self.settings = fitted_settings(self.settings, dataset, tag.source)
        (self.points_replaced if replaced else self.points_edited).emit()
        return before

    def _push(self, dataset: Dataset, inverse: Edit, tag: _Tag) -> None:
        command = _Command(self, inverse, self._tag)
        command.note_what_gives_way_to(dataset)
        self.undo_stack.push(command)
        self._top = command
        self.take(dataset, tag, replaced=isinstance(inverse, Replace))


class Gesture:
    """A drag, a brush stroke or an erasure: many changes on screen, but one undo step."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.base = self._latest = document.dataset

    @property
    def is_overtaken(self) -> bool:
        """Something else changed the points meanwhile, such as an undo."""
        return self._document.dataset is not self._latest

    def become(self, edit: Edit) -> None:
        """`edit` is the whole gesture so far, as a change to `base`."""
        document = self._document
        if self.is_overtaken:
            return
        dataset, inverse = edit.apply(self.base)
        is_first, self._latest = self._latest is self.base, dataset
        tag = _Tag(document.source, object())
        if is_first or document._top is None:
            document._push(dataset, inverse, tag)
        else:
            document._top.edit = inverse
            document.take(dataset, tag, replaced=False)


class _Command(QUndoCommand):
    """Holds the edit that leads to its other side, and swaps it for the inverse each time."""

    def __init__(self, document: Document, edit: Edit, tag: _Tag) -> None:
        super().__init__()
        self._document, self.edit, self._tag = document, edit, tag
        self._is_new = True  # pushing calls redo, but the document has the result already
        self._replaced_unsaved = False

    @property
    def hides_unsaved_points(self) -> bool:
        is_hidden = isinstance(self.edit, Replace) and self.edit.dataset is not self._document.dataset
        return is_hidden and self._replaced_unsaved

    def note_what_gives_way_to(self, dataset: Dataset) -> None:
        """Points that were cleared were given up on purpose."""
        self._replaced_unsaved = self._document.has_unsaved_points and len(dataset) > 0

    def redo(self) -> None:
        if not self._is_new:
            self.undo()
        self._is_new = False

    def undo(self) -> None:
        self._document._top = None
        dataset, self.edit = self.edit.apply(self._document.dataset)
        self.note_what_gives_way_to(dataset)
        self._tag = self._document.take(dataset, self._tag, replaced=isinstance(self.edit, Replace))


def fitted_settings(settings: Settings, dataset: Dataset, source: Source) -> Settings:
    """Typed weights or a degree that suited other points give way to the defaults."""
    if settings.start[:3] == WRONG_LINE and not any(settings.start[3:]) and not source.generated:
        settings = replace(settings, start="zeros")  # the user never chose it, and their book starts at 0
    for attempt in (settings, replace(settings, start="zeros"), replace(settings, start="zeros", degree=1)):
        try:
            attempt.check_fits(len(dataset), dataset.feature_count)
        except InputError:
            continue
        return attempt
    return replace(attempt, iterations=Settings.iterations)
