"""One window's state. Views send it commands, and it sends them frames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.background import collector, paint_priority
from lrgui.app.background.jobs import INLINE_ROWS, Jobs, Task
from lrgui.app.document.defaults import fitted_settings
from lrgui.app.document.document import Document
from lrgui.app.document.source import OWN_POINTS, Generated, Source
from lrgui.app.document.view_state import ViewState, first_view, fitted_view
from lrgui.app.document.work import Work
from lrgui.app.frame import Frame
from lrgui.app.notice import Notice
from lrgui.common import limits
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.edits import Edit
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.recipes import Recipe
from lrgui.model.training.settings import Settings

T = TypeVar("T")

_RECIPE_CHANGED = (Message("You have changed the recipe's settings."),)


class Workspace(QObject):
    frame_changed = Signal(object)
    pointed = Signal(object)  # the pointer's (across, up) on the canvas, or None

    def __init__(self, dataset: Dataset, source: Source, settings: Settings) -> None:
        super().__init__()
        collector.guard(self)
        self.jobs = Jobs()
        self.document = Document(Work(dataset, source, settings, ViewState(**first_view(dataset))))
        self.runs = self.document.runs
        self.frame = Frame(dataset, source, settings, self.view, is_untouched=source.generated is not None)
        self._loading = Task()  # the job that is fetching other points
        self._notices: dict[str, Notice] = {}
        self._open_attempts = 0
        self.document.changed.connect(self.publish)
        self.document.points_edited.connect(self._paint_first)
        self.document.work_replaced.connect(self._drop_outdated_notices)
        self.document.settings_changed.connect(self._follow_settings)
        self.runs.recorder.jobs.failed.connect(self.report)
        self.jobs.failed.connect(self.report)
        self.publish()

    @property
    def view(self) -> ViewState:
        return self.document.view

    @property
    def is_idle(self) -> bool:
        return self.jobs.is_idle and self.runs.recorder.jobs.is_idle and not self.runs.playback.is_playing

    def close(self) -> None:
        self.runs.playback.pause()
        self.runs.recorder.jobs.close()
        self.jobs.close()
        collector.unguard(self)

    def update_view(self, **changes: Any) -> None:
        self.document.view = replace(self.view, **changes)
        self.publish()

    def point_at(self, spot: tuple[float, float] | None) -> None:
        self.pointed.emit(spot)

    def fit_view(self, axes: tuple[int, ...] | None = None) -> None:
        """Choosing axes also brings back the view that has them."""
        fields = fitted_view(self.document.dataset, axes or self.view.axes)
        self.update_view(**fields, probability_view=self.view.probability_view and not axes)

    def fit_by_hand(self, model: Predictor, undo_group: object) -> None:
        """Makes these weights the start. Calls with one `undo_group` that follow each other are one step."""
        with self.attempt(), self.document.undo_step(group=undo_group):
            self.document.update_settings(start=tuple(model.weights))
            self.runs.show_start(model)
            self.update_view(by_hand=True, probability_view=False)

    def update_settings(self, **changes: Any) -> None:
        with self.attempt():
            self.document.update_settings(**changes)

    def edit(self, edit: Edit) -> None:
        with self.attempt():
            self.document.edit(edit)

    def undo(self) -> None:
        with self.attempt():
            self.document.undo()

    def redo(self) -> None:
        with self.attempt():
            self.document.redo()

    def clear(self) -> None:
        """Starts again on an empty canvas, with the same model."""
        document = self.document
        self.stop_loading()
        work = document.new_work(empty_canvas(), OWN_POINTS, keep_model=True)
        with self.attempt():
            document.replace_work(work, discard=True)

    def generate(self, generated: Generated) -> None:
        def take(dataset: Dataset) -> None:
            document = self.document
            # Sliding the noise back and forth is one undo step, not dozens.
            is_slid = replace(document.source.generated or generated, noise=generated.noise) == generated
            if not (is_slid and self.runs.state.is_blank):
                document.history.end_group()
            with self.attempt():
                document.replace_work(document.new_work(dataset, generated.source()), group="generate")

        self.stop_loading()
        with self.attempt():
            limits.check_table_size(generated.count, 2)
            if generated.count <= INLINE_ROWS:
                take(generated.make())
            else:
                self.load(generated.make, take, Message("Making points"))

    def load(self, read: Callable[[], T], take: Callable[[T], object], title: Message | None) -> None:
        """Fetches other points in a job, in place of any such job so far."""
        self.stop_loading()
        self._loading = self.jobs.start(read, take, title, self.publish)

    def stop_loading(self) -> None:
        self._loading.cancel()

    def apply_recipe(self, recipe: Recipe) -> None:
        restore = Message("Restore my settings"), partial(self._restore_settings, self.document.settings)
        earlier = self._notices.get("recipe")  # after two recipes, the user's own are those before the first
        with self.attempt():
            own = self.document.settings  # a recipe says how to train, not on which columns and rows
            self.document.set_settings(replace(recipe.settings, formula=own.formula, where=own.where))
            self.runs.reset()
            offers = earlier.offers if earlier else (restore,)
            self.tell(Notice((recipe.description,), offers, topic="recipe"))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Makes the changes inside the block one frame, and turns bad input into a notice."""
        self._open_attempts += 1
        try:
            yield
        except InputError as error:
            self.report(error)
        finally:
            self._open_attempts -= 1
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
        """Sends the views a frame of the present state."""
        if self._open_attempts:
            return
        document, runs, playback = self.document, self.runs, self.runs.playback
        work, predictor, shown = document.work, runs.predictor, self.frame.predictor
        if predictor and shown and predictor.transform is shown.transform:
            predictor = shown if np.array_equal(predictor.weights, shown.weights) else predictor
        if runs.checked is not self.frame.checked and self.frame.checked:
            self._notices.pop("check", None)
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
            pinned_models=runs.state.compared,
            compared_styles=runs.compared_styles,
            checked=runs.checked,
            previous_loss=runs.previous_loss,
            notices=tuple(self._notices.values()),
            speed=playback.speed,
            is_playing=playback.is_playing,
            is_seeking=playback.is_seeking,
            is_live=runs.is_live,
            can_undo=bool(document.history.undo_steps),
            can_redo=bool(document.history.redo_steps),
            title=document.title_of(work),
            is_modified=document.is_unsaved(work),
            is_untouched=self.frame.is_untouched and not has_begun,
        )
        self.frame_changed.emit(self.frame)

    def _restore_settings(self, settings: Settings) -> None:
        with self.attempt():
            self.document.set_settings(fitted_settings(settings, self.document.dataset))

    @Slot()
    def _paint_first(self) -> None:
        if self.runs.recording:  # the new boundary is ready, so nothing is more urgent than to show it
            paint_priority.claim_until_painted()

    @Slot()
    def _drop_outdated_notices(self) -> None:
        for topic in ("news", "recipe"):
            self._notices.pop(topic, None)

    @Slot()
    def _follow_settings(self) -> None:
        if (news := self._notices.get("news")) and news.is_error:
            del self._notices["news"]
        if (recipe := self._notices.get("recipe")) and recipe.lines is not _RECIPE_CHANGED:
            self._notices["recipe"] = replace(recipe, lines=_RECIPE_CHANGED)
