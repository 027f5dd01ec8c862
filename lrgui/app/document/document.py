"""The work on screen, the commands that change it, and the one answer to "is it saved?"."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from lrgui.app.document.defaults import settings_for
from lrgui.app.document.history import UndoHistory, UndoStep
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import NO_ROWS, ViewState, first_view, fitted_view
from lrgui.app.document.work import Work
from lrgui.app.training.pending_run import settings_after_edit
from lrgui.app.training.run_state import RunState
from lrgui.app.training.runs import Runs, changed_settings
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.edits import Edit, Insert, Splice
from lrgui.model.data.points import unused_row_notes
from lrgui.model.training.given import refuse_unusable
from lrgui.model.training.settings import Settings


class SavedFile(NamedTuple):
    """The experiment that a work was last saved to, or opened from."""

    path: Path
    version: object  # of the work that it holds
    stamp: object  # of the file at that time, to notice when someone else writes it


class Document(QObject):
    """To make a new kind of change undoable, do it inside `undo_step`. Nothing else needs to know of it."""

    changed = Signal()  # after any change, and after the more particular signals
    points_edited = Signal()
    work_replaced = Signal()
    settings_changed = Signal()

    dataset: Dataset
    source: Source
    settings: Settings
    view: ViewState
    work_id: str

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.runs = Runs(work.dataset, work.settings)
        self.history = UndoHistory()
        self._saved_files: dict[str, SavedFile] = {}  # by the id of the work
        self._replaced: dict[str, Work] = {}  # unsaved work that other work has taken the place of
        self.runs.changed.connect(self.changed)
        self._load(work)

    @property
    def work(self) -> Work:
        return Work(
            self.dataset,
            self.source,
            self.settings,
            self.view,
            self.runs.state,
            self._is_edited,
            self._revision,
            self.work_id,
        )

    # Is it saved?

    def is_unsaved(self, work: Work) -> bool:
        """Whether the work has a star, has a spare copy and is asked about on quitting."""
        file = self.file_of(work)
        return work.version != file.version if file else work.is_handmade

    @property
    def unsaved(self) -> list[Work]:
        """All that quitting would lose: the work on screen, and then replaced work, the latest first."""
        return [work for work in (self.work, *reversed(self._replaced.values())) if self.is_unsaved(work)]

    def file_of(self, work: Work) -> SavedFile | None:
        return self._saved_files.get(work.id)

    def title_of(self, work: Work) -> Message | str:
        file = self.file_of(work)
        return file.path.name if file else work.source.title

    def mark_saved(self, work: Work, path: Path, stamp: object) -> None:
        """Any other work that the file held is no longer saved."""
        self.forget_saves(lambda file: file.path.resolve() == path.resolve())
        self._saved_files[work.id] = SavedFile(path, work.version, stamp)
        self.changed.emit()

    def forget_saves(self, is_lost: Callable[[SavedFile], bool]) -> None:
        """Work whose file no longer holds it counts as unsaved again, though it keeps that file's name."""
        self._saved_files |= {
            key: file._replace(version=None) for key, file in self._saved_files.items() if is_lost(file)
        }
        self.changed.emit()

    # Changes that are no undo step by themselves

    def update_settings(self, **changes: Any) -> None:
        self.set_settings(self.settings.updated_for(self.dataset, **changes))

    def set_settings(self, settings: Settings) -> None:
        dataset = settings.points(self.dataset.table)
        if dataset is not self.dataset:
            refuse_unusable(dataset, settings)
        settings.check_fits(dataset)
        if settings != self.settings:
            self.view = _view_of(dataset, self.view, self.dataset)
            self.dataset, self.settings = dataset, settings
            self.runs.follow_settings(dataset, settings)
            self.settings_changed.emit()
            self.changed.emit()

    # Undo steps

    @contextmanager
    def undo_step(self, inverse: Splice | None = None, *, group: object = None) -> Iterator[None]:
        """Makes whatever changes inside the block one undo step.

        `inverse` gives the earlier table from the later one, which spares keeping it whole.
        Blocks of one `group` that follow each other, such as the moves of a drag, make one step together.
        """
        before = self.work
        yield
        self.history.add(UndoStep.back_to(before, inverse, self.work), group)
        self.changed.emit()

    def edit(self, edit: Edit, base: Dataset | None = None, *, group: object = None) -> None:
        """Changes the table. A gesture gives the points that it began on as the `base` of its edit."""
        base = self.dataset if base is None else base
        table, inverse = edit.splice(base).apply(base.table)
        dataset = self.settings.points(table)
        if isinstance(edit, Insert) and len(dataset) == len(base):
            raise InputError(
                "The model would not use that point. {reason}", reason=unused_row_notes(dataset)[-1]
            )
        settings = settings_after_edit(self.settings, self.dataset, dataset)
        if len(dataset.class_names) > len(self.dataset.class_names):
            settings.check_fits(dataset)
        compared = self.runs.compared_after_edit(table)  # before anything changes, since it may refuse too
        with self.undo_step(inverse, group=group):
            if len(dataset) != len(self.dataset):
                self.view = replace(self.view, selection=NO_ROWS)
            self.dataset, self.settings, self._is_edited, self._revision = dataset, settings, True, object()
            self.runs.follow_edit(dataset, settings, compared)
            self.points_edited.emit()

    def revise(self, work: Work) -> None:
        """Takes another state of the work on screen, with the same points, as one undo step."""
        has_other_settings = work.settings != self.settings
        with self.undo_step():
            self._load(work)
            if has_other_settings:
                self.settings_changed.emit()

    def replace_work(self, work: Work, *, group: object = None, discard: bool = False) -> None:
        """With `discard`, the work on screen is given up on purpose: only Undo remembers it."""
        replaced_id = self.work_id
        with self.undo_step(group=group):
            self._switch_to(work)
            if discard:
                self._replaced.pop(replaced_id, None)

    def new_work(self, dataset: Dataset, source: Source, *, keep_model: bool = False) -> Work:
        """Fresh work on other points. It has the default model, unless they are a variation of these."""
        keep_model = keep_model or source.is_variation_of(self.source)
        settings = settings_for(dataset, source, self.settings, keep_model=keep_model)
        dataset = settings.points(dataset.table)
        view = replace(self.view, selection=NO_ROWS, threshold=0.5, **first_view(dataset, self.view.tool))
        if view.adds_label >= len(dataset.class_names):
            view = replace(view, adds_label=1)
        if self.runs.compared_runs:  # these axes were for the runs that now go
            view = replace(view, log_iterations=False, by_time=False)
        runs = RunState(speed=self.runs.playback.speed, is_live=self.runs.is_live)
        return Work(dataset, source, settings, view, runs)

    def undo(self) -> None:
        self._take_step(self.history.undo_steps, self.history.redo_steps)

    def redo(self) -> None:
        self._take_step(self.history.redo_steps, self.history.undo_steps)

    def _take_step(self, steps: list[UndoStep], opposite: list[UndoStep]) -> None:
        if not steps:
            return
        self.history.end_group()
        step, now = steps.pop(), self.work
        work, inverse = step.work, None
        if step.splice:
            table, inverse = step.splice.apply(self.dataset.table)
            work = work.with_table(table)
        if work.id == now.id:
            self._revert_to(work, step)
        else:
            self._switch_to(work)
        opposite.append(UndoStep.back_to(now, inverse, self.work))
        self.changed.emit()

    def _revert_to(self, work: Work, step: UndoStep) -> None:
        """Loads another state of the same work. The view stays, as do settings chosen since the step."""
        chosen_since, is_live = changed_settings(step.settings_after, self.settings), self.runs.is_live
        runs = replace(work.runs, speed=self.runs.playback.speed)
        self._load(replace(work, view=_view_of(work.dataset, self.view, self.dataset), runs=runs))
        with suppress(InputError):  # they may not suit the earlier points
            settings = self.settings.updated_for(self.dataset, **chosen_since)
            self.set_settings(settings.without_stale_reference(settings.points(self.dataset.table)))
        if is_live not in (step.is_live_after, self.runs.is_live):
            self.runs.set_live(is_live)
        self.points_edited.emit()

    def _switch_to(self, work: Work) -> None:
        self.runs.playback.pause()
        if self.is_unsaved(leaving := self.work):
            self._replaced[leaving.id] = leaving
        self._replaced.pop(work.id, None)
        self._load(work)
        self.work_replaced.emit()

    def _load(self, work: Work) -> None:
        self.dataset = work.settings.points(work.dataset.table)  # a lesson's step may bring another formula
        self.source, self.settings, self.work_id = work.source, work.settings, work.id
        self.view = _view_of(self.dataset, work.view, work.dataset)
        self._is_edited, self._revision = work.is_edited, work.revision
        self.runs.restore(self.dataset, work.settings, work.runs)


def _view_of(dataset: Dataset, view: ViewState, before: Dataset) -> ViewState:
    """The view that `before` had, for other points of its work. The axes keep their features if they can."""
    if dataset is before:
        return view
    if len(dataset) != len(before):
        view = replace(view, selection=NO_ROWS)
    if dataset.label_name != before.label_name:
        view = replace(view, adds_label=1, offered_classes=2)
    kinds, kinds_before = _kinds(dataset), _kinds(before)
    if kinds == kinds_before:
        return view
    view = replace(view, selection=NO_ROWS, landscape_axes=(), by_hand=False)
    axes = tuple(kinds.index(kinds_before[axis]) for axis in view.axes if kinds_before[axis] in kinds)
    if len(axes) == len(view.axes) == min(dataset.feature_count, 2):
        return replace(view, axes=axes)
    return replace(view, **fitted_view(dataset))


def _kinds(dataset: Dataset) -> list[tuple[int | None, bool]]:
    """What tells each feature from the others, even once it is renamed."""
    places = (dataset.table[name].position for name in dataset.formula.feature_names)
    return [(place, feature.is_category) for place, feature in zip(places, dataset.features, strict=True)]
