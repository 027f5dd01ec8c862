"""The work on screen, the commands that change it, and the one answer to "is it saved?"."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from lrgui.app.document.defaults import settings_for
from lrgui.app.document.history import History, Step
from lrgui.app.document.source import Source
from lrgui.app.document.view_state import NO_ROWS, ViewState, first_view
from lrgui.app.document.work import Work
from lrgui.app.training.pending_run import settings_after_edit
from lrgui.app.training.run_state import RunState
from lrgui.app.training.runs import Runs, changed_settings
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.edits import Edit, Replace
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
        self.history = History()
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
        self._saved_files[work.id] = SavedFile(path, work.version, stamp)
        self.changed.emit()

    # Changes that are no undo step by themselves

    def update_settings(self, **changes: Any) -> None:
        self.set_settings(self.settings.updated_for(self.dataset, **changes))

    def set_settings(self, settings: Settings) -> None:
        settings.check_fits(self.dataset)
        if settings != self.settings:
            self.settings = settings
            self.runs.follow_settings(settings)
            self.settings_changed.emit()
            self.changed.emit()

    def set_points(self, dataset: Dataset) -> None:
        """Edited points, with the same features. Call it inside `undo_step`."""
        settings = settings_after_edit(self.settings, self.dataset, dataset)
        if len(dataset.class_names) > len(self.dataset.class_names):
            settings.check_fits(dataset)
        self._drop_selection_unless_it_fits(dataset)
        self.dataset, self.settings, self._is_edited, self._revision = dataset, settings, True, object()
        self.runs.follow_edit(dataset, settings)
        self.points_edited.emit()

    # Undo steps

    @contextmanager
    def undo_step(self, inverse: Edit | None = None, *, group: object = None) -> Iterator[None]:
        """Makes whatever changes inside the block one undo step.

        `inverse` gives the earlier points from the later ones, which spares keeping them whole.
        Blocks of one `group` that follow each other, such as the moves of a drag, make one step together.
        """
        before = self.work
        yield
        self.history.add(Step.back_to(before, inverse or Replace(before.dataset), self.work), group)
        self.changed.emit()

    def edit(self, edit: Edit) -> None:
        dataset, inverse = edit.apply(self.dataset)
        with self.undo_step(inverse):
            self.set_points(dataset)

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
        view = replace(self.view, selection=NO_ROWS, threshold=0.5, **first_view(dataset))
        if view.adds_label >= len(dataset.class_names):
            view = replace(view, adds_label=1)
        if self.runs.compared_runs:  # these axes were for the runs that now go
            view = replace(view, log_iterations=False, by_time=False)
        keep_model = keep_model or source.is_variation_of(self.source)
        settings = settings_for(dataset, source, self.settings, keep_model=keep_model)
        runs = RunState(speed=self.runs.playback.speed, is_live=self.runs.is_live)
        return Work(dataset, source, settings, view, runs)

    def undo(self) -> None:
        self._take_step(self.history.undo_steps, self.history.redo_steps)

    def redo(self) -> None:
        self._take_step(self.history.redo_steps, self.history.undo_steps)

    def _take_step(self, steps: list[Step], opposite: list[Step]) -> None:
        if not steps:
            return
        self.history.end_group()
        step, now = steps.pop(), self.work
        dataset, inverse = step.edit.apply(self.dataset)
        work = step.work.with_dataset(dataset)
        if work.id == now.id:
            self._revert_to(work, step)
        else:
            self._switch_to(work)
        opposite.append(Step.back_to(now, inverse, self.work))
        self.changed.emit()

    def _revert_to(self, work: Work, step: Step) -> None:
        """Loads another state of the same work. The view stays, as do settings chosen since the step."""
        chosen_since, is_live = changed_settings(step.settings_after, self.settings), self.runs.is_live
        self._drop_selection_unless_it_fits(work.dataset)
        has_same_features = work.dataset.feature_count == self.dataset.feature_count
        runs = replace(work.runs, speed=self.runs.playback.speed)
        self._load(replace(work, view=self.view if has_same_features else work.view, runs=runs))
        with suppress(InputError):  # they may not suit the earlier points
            self.update_settings(**chosen_since)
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
        self.dataset, self.source, self.settings = work.dataset, work.source, work.settings
        self.view, self.work_id = work.view, work.id
        self._is_edited, self._revision = work.is_edited, work.revision
        self.runs.restore(work.dataset, work.settings, work.runs)

    def _drop_selection_unless_it_fits(self, dataset: Dataset) -> None:
        if len(dataset) != len(self.dataset):
            self.view = replace(self.view, selection=NO_ROWS)
