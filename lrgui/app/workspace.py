"""One window's state. Views send it commands, and it sends them frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.background import paint_priority
from lrgui.app.background.jobs import INLINE_ROWS, Jobs, Task
from lrgui.app.document.document import Document, fitted_settings
from lrgui.app.document.source import OWN_POINTS, Generated, Source
from lrgui.app.document.view_state import NO_ROWS, ViewState, fitted_view
from lrgui.app.frame import Frame
from lrgui.app.notice import Notice
from lrgui.app.training.runs import Runs
from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.edits import Edit
from lrgui.model.training.recipes import Recipe
from lrgui.model.training.settings import Settings

_RECIPE_CHANGED = (Message("You have changed the recipe's settings."),)


class Workspace(QObject):
    frame_changed = Signal(object)
    pointed = Signal(object)  # the pointer's (across, up) on the canvas, or None

    def __init__(self, dataset: Dataset, source: Source, settings: Settings) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.document = Document(dataset, source, settings)
        self.runs = Runs(self.document)
        self.view = ViewState(**fitted_view(dataset))
        self.frame = Frame(dataset, source, settings, self.view, is_untouched=source.generated is not None)
        self._saved_frame: Frame | None = None
        self.loading: Task | None = None  # the job that is fetching other points
        self._notices: dict[str, Notice] = {}
        self._holds = 0
        self.document.points_edited.connect(self._follow_edit)
        self.document.points_replaced.connect(self._follow_new_points)
        self.document.settings_changed.connect(self._follow_settings)
        self.runs.changed.connect(self.publish)
        self.runs.recorder.failed.connect(self.report)
        self.jobs.failed.connect(self.report)
        self.runs.follow_new_points()

    @property
    def is_idle(self) -> bool:
        return self.jobs.is_idle and self.runs.recorder.is_idle and not self.runs.playback.is_playing

    def close(self) -> None:
        self.runs.playback.pause()
        self.runs.recorder.close()
        self.jobs.close()

    def update_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.publish()

    def point_at(self, spot: tuple[float, float] | None) -> None:
        self.pointed.emit(spot)

    def fit_view(self, axes: tuple[int, ...] | None = None) -> None:
        self.update_view(**fitted_view(self.document.dataset, axes or self.view.axes))

    def update_settings(self, **changes: Any) -> None:
        with self.attempt():
            self.document.update_settings(**changes)

    def edit(self, edit: Edit) -> None:
        with self.attempt():
            self.document.edit(edit)

    def undo(self) -> None:
        with self.attempt():  # the stack says what can be undone only once it has finished
            self.document.undo_stack.undo()

    def redo(self) -> None:
        with self.attempt():
            self.document.undo_stack.redo()

    def clear(self) -> None:
        self.stop_loading()
        self.document.replace_points(empty_canvas(), OWN_POINTS)

    def generate(self, generated: Generated) -> None:
        self.stop_loading()
        before = self.document.source.generated
        # Sliding the noise back and forth is one undo step, not dozens.
        amend = before is not None and replace(before, noise=generated.noise) == generated
        take = partial(self.document.replace_points, source=generated.source(), amend=amend)
        with self.attempt():
            limits.check_table_size(generated.count, 2)
            if generated.count <= INLINE_ROWS:
                take(generated.make())
            else:
                self.loading = self.jobs.start(lambda task: generated.make(), take, Message("Making points"))

    def mark_saved(self, frame: Frame) -> None:
        self._saved_frame = frame
        self.publish()

    def stop_loading(self) -> None:
        if self.loading:
            self.loading.cancel()
        self.loading = None

    def apply_recipe(self, recipe: Recipe) -> None:
        restore = Message("Restore my settings"), partial(self._restore_settings, self.document.settings)
        earlier = self._notices.get("recipe")  # after two recipes, the user's own are those before the first
        with self.attempt():
            self.document.set_settings(recipe.settings)
            self.runs.reset()
            self.tell(
                Notice((recipe.description,), earlier.offers if earlier else (restore,), topic="recipe")
            )

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Several changes that make one frame. Bad input becomes a notice."""
        self._holds += 1
        try:
            yield
        except InputError as error:
            self.report(error)
        finally:
            self._holds -= 1
            self.publish()

    @Slot(Exception)
    def report(self, error: BaseException) -> None:
        self.tell(Notice.of_error(error))

    def tell(self, notice: Notice) -> None:
        self._notices[notice.topic] = notice
        self.publish()

    def dismiss(self, notice: Notice) -> None:
        if self._notices.get(notice.topic) is notice:
            self.drop_notice(notice.topic)

    def drop_notice(self, topic: str) -> None:
        if self._notices.pop(topic, None):
            self.publish()

    @Slot()
    def publish(self) -> None:
        if self._holds:
            return
        document, runs, playback = self.document, self.runs, self.runs.playback
        predictor, shown = runs.predictor, self.frame.predictor
        if predictor and shown and predictor.transform is shown.transform:
            predictor = shown if np.array_equal(predictor.weights, shown.weights) else predictor
        has_begun = document.dataset is not self.frame.dataset or playback.cursor > 0 or runs.is_live
        self.frame = Frame(
            document.dataset,
            document.source,
            document.settings,
            self.view,
            recording=runs.recording,
            predictor=predictor,
            iteration=runs.iteration,
            cursor=playback.cursor,
            horizon=playback.horizon,
            compared_runs=runs.compared_runs,
            previous_loss=runs.previous_loss,
            notices=tuple(self._notices.values()),
            speed=playback.speed,
            is_playing=playback.is_playing,
            is_seeking=playback.is_seeking,
            is_live=runs.is_live,
            can_undo=document.undo_stack.canUndo(),
            can_redo=document.undo_stack.canRedo(),
            is_modified=document.has_unsaved_points or self._differs_from_saved(),
            is_untouched=self.frame.is_untouched and not has_begun,
        )
        self.frame_changed.emit(self.frame)

    def _differs_from_saved(self) -> bool:
        saved, document = self._saved_frame, self.document
        if saved is None or document.source.experiment is None:
            return False
        is_same_run = saved.is_live or saved.recording is None or saved.recording is self.runs.recording
        return saved.dataset is not document.dataset or saved.settings != document.settings or not is_same_run

    def _restore_settings(self, settings: Settings) -> None:
        document = self.document
        with self.attempt():
            document.set_settings(fitted_settings(settings, document.dataset, document.source))

    @Slot()
    def _follow_edit(self) -> None:
        if len(self.document.dataset) != len(self.frame.dataset):
            self.view = replace(self.view, selection=NO_ROWS)
        self.runs.follow_edit()
        if self.runs.recording:  # the new boundary is ready, so nothing is more urgent than to show it
            paint_priority.claim_until_painted()
        self.publish()

    @Slot()
    def _follow_new_points(self) -> None:
        self._notices.pop("news", None)
        if self.frame.compared_runs:  # these axes were for the runs that now go
            self.view = replace(self.view, log_iterations=False, by_time=False)
        self.view = replace(self.view, selection=NO_ROWS, threshold=0.5, **fitted_view(self.document.dataset))
        self.runs.follow_new_points()
        self.publish()

    @Slot(object)
    def _follow_settings(self, before: Settings) -> None:
        if (news := self._notices.get("news")) and news.is_error:
            del self._notices["news"]
        if (recipe := self._notices.get("recipe")) and recipe.lines is not _RECIPE_CHANGED:
            self._notices["recipe"] = replace(recipe, lines=_RECIPE_CHANGED)
        self.runs.follow_settings(before)
        self.publish()
