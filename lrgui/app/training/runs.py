"""What each of the user's actions does to the recordings (the table in the manual's page on training)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.training.pending_run import AnyRun, PendingRun, settings_after_edit, with_stopping_rule
from lrgui.app.training.playback import Playback
from lrgui.app.training.recorder import Recorder
from lrgui.app.training.run_state import RunState
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import Table
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import KNOBS, Settings


def changed_settings(before: Settings, after: Settings) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


class Runs(QObject):
    changed = Signal()

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        super().__init__()
        self._dataset, self._settings = dataset, settings
        self.recorder = Recorder()
        self.playback = Playback(self.recorder)
        self.is_live = False
        self.previous_loss: Floats | None = None  # the loss of the run before
        self.checked: CheckedRun | None = None  # made by the user's own code
        self._styles: tuple[int, ...] = ()
        self._stand_in: Predictor | None = None  # on screen until the worker has begun the recording
        self._stand_in_compared: tuple[Recording, ...] = ()
        self._waiting_compared: tuple[AnyRun, ...] = ()  # during Live fit, and while a color is missing
        self.playback.changed.connect(self.changed)
        self.recorder.jobs.failed.connect(self._drop_pending)

    @property
    def state(self) -> RunState:
        cursor, speed = self.playback.cursor, self.playback.speed
        return RunState(
            self._main,
            self._compared,
            cursor,
            speed,
            self.is_live,
            self.previous_loss,
            self._styles,
            self.checked,
        )

    @property
    def recording(self) -> Recording | None:
        return self._main if isinstance(self._main, Recording) else None

    @property
    def compared_runs(self) -> tuple[Recording, ...]:
        runs = self.recorder.runs[1:]
        begun = tuple(run for run in runs if isinstance(run, Recording))
        return begun if len(begun) == len(runs) else self._stand_in_compared

    @property
    def compared_styles(self) -> tuple[int, ...]:
        """Each compared run's color and dash, which stay when another run goes. New runs take those left."""
        return (*self._styles, *(each for each in range(MAX_COMPARED_RUNS) if each not in self._styles))

    @property
    def is_pinned(self) -> bool:
        """Whether a compared run takes the very same steps as the user's run."""
        run = self.recording
        if run is None or self.is_live:
            return any(compared.settings == self._settings for compared in self._compared)
        return any(
            compared.changes == run.changes and np.array_equal(compared.weights[0], run.weights[0])
            for compared in self.compared_runs
        )

    @property
    def iteration(self) -> int:
        """The cursor, held at the end of the user's own run while longer ones play on."""
        return min(self.playback.cursor, self.recording.last) if self.recording else 0

    @property
    def predictor(self) -> Predictor | None:
        if self.recording:
            return Predictor.at(self.recording, self.iteration)
        return self._stand_in if self._main else None

    def result(self) -> Result:
        """The result at the cursor. It does not wait for the worker: a pending run is begun here."""
        main = self._main or PendingRun(self._dataset, self._settings)
        return Result(main.begin() if isinstance(main, PendingRun) else main, self.iteration)

    def run(self) -> None:
        if self.is_live or self.playback.is_at_the_end or not self._main:
            self._start_over()
        if self._main:
            self.playback.play()
        self.changed.emit()

    def pause(self) -> None:
        self.playback.pause()
        self.changed.emit()

    def step(self, steps: int) -> None:
        if self.is_live and steps > 0:
            self._start_over()
        if self._main and not self.is_live:
            self.playback.step(steps)
        self.changed.emit()

    def seek(self, iteration: int) -> None:
        if self._main and not self.is_live:
            self.playback.seek(iteration)
        self.changed.emit()

    def reset(self) -> None:
        self.playback.pause()
        self._start_over()
        self.changed.emit()

    def show_start(self, model: Predictor) -> None:
        """Like `reset`, for a start that is known as a model: it shows without waiting for the worker."""
        self.reset()
        self._stand_in = model
        have_others_begun = len(self.recorder.recordings) == len(self._compared)
        if isinstance(run := self._main, PendingRun) and run.is_small and have_others_begun:
            self._set_runs(run.begin(), self._compared)

    def set_speed(self, speed: float) -> None:
        self.playback.speed = speed
        self.changed.emit()

    def set_live(self, is_live: bool) -> None:
        self.playback.pause()
        self.is_live, self.previous_loss = is_live, None
        self._begin()
        self.changed.emit()

    def pin(self) -> None:
        """Keep the present run beside those that follow."""
        if self._main and len(self._compared) < MAX_COMPARED_RUNS and not self.is_pinned:
            run = self.recording
            pinned = run.detached() if run and not self.is_live else PendingRun(self._dataset, self._settings)
            self._set_runs(self._main, (*self._compared, pinned))
            self.changed.emit()

    def race(self, compared_runs: list[Settings]) -> None:
        """Play these beside the user's own settings, all from the start weights."""
        self.is_live, self.previous_loss = False, None
        self._styles = ()
        self._begin(
            compared_runs=[PendingRun(self._dataset, each) for each in compared_runs[:MAX_COMPARED_RUNS]]
        )
        self.run()

    def stop_preparing(self) -> None:
        """Gives up the compared runs that have not begun."""
        self._keep_begun(self._main)

    def keep_compared(self, compared_runs: Sequence[AnyRun]) -> None:
        styles = zip(self._compared, self.compared_styles, strict=False)
        self._styles = tuple(style for run, style in styles if run in compared_runs)
        self._set_runs(self._main, compared_runs)
        self._hold_cursor()
        self.changed.emit()

    def restore(self, dataset: Dataset, settings: Settings, state: RunState) -> None:
        """Takes up the runs of these points and settings as they were. A run that was playing plays on."""
        self._dataset, self._settings, self.checked = dataset, settings, state.checked
        self.is_live, self.previous_loss = state.is_live, state.previous_loss
        self.playback.speed = state.speed
        self._stand_in, self._stand_in_compared, self._styles = None, (), state.styles
        self._set_runs(state.main or self._new_run(), state.compared)
        self.playback.jump(state.cursor)

    def compared_after_edit(self, table: Table) -> list[AnyRun]:
        """The compared runs, to begin again on the edited table."""
        pairs = ((run, run.settings.points(table)) for run in self._compared)
        return [
            PendingRun(points, settings_after_edit(run.settings, run.dataset, points))
            for run, points in pairs
        ]

    def follow_edit(self, dataset: Dataset, settings: Settings, compared_runs: list[AnyRun]) -> None:
        """Training goes on from the boundary on screen, unless that is still the start."""
        self._dataset, self._settings, self.previous_loss = dataset, settings, None
        self.checked = None  # it was made on the earlier points
        carried = None if compared_runs else self._trained_boundary  # a fair race begins at the start weights
        self._begin(carried, compared_runs=compared_runs)

    def follow_settings(self, dataset: Dataset, settings: Settings) -> None:
        changed, main = changed_settings(self._settings, settings).keys(), self._main
        if dataset is not self._dataset:
            self.checked = None  # it was made on other points
        self._dataset, self._settings = dataset, settings
        compared_runs = [with_stopping_rule(run, settings, changed) for run in self._compared]
        if self.is_live:
            self._begin(compared_runs=compared_runs)
        elif not main or changed - KNOBS - {"iterations", "reference"}:
            self.playback.pause()
            self._start_over(compared_runs)
        elif compared_runs and changed & KNOBS:  # so that each curve is of one setting, as its name says
            self._start_over(compared_runs)
        elif isinstance(main, PendingRun):
            self.recorder.set_runs(replace(main, settings=settings), *compared_runs)
        else:
            kept = self.iteration if changed & KNOBS else min(main.last, settings.iterations)
            self.recorder.set_runs(main.branched(kept, settings), *compared_runs)
            self._hold_cursor()

    @property
    def _main(self) -> AnyRun | None:
        return self.recorder.runs[0] if self.recorder.runs else None

    @property
    def _compared(self) -> tuple[AnyRun, ...]:
        return self._waiting_compared or self.recorder.runs[1:]

    @property
    def _trained_boundary(self) -> Predictor | None:
        """The model on screen, or None if it is the start weights or Live fit's."""
        run = self._main
        if not isinstance(run, Recording):
            return run.carried if run else None
        weights, start = run.weights[self.iteration], run.settings.start_weights(run.layout.size)
        is_start = np.array_equal(run.layout.without_shared(weights), run.layout.without_shared(start))
        return None if is_start or self.is_live else self.predictor

    @Slot()
    def _drop_pending(self) -> None:
        """After the worker has failed, which it would do again. All that is recorded stays."""
        self._keep_begun(self.recording)

    def _keep_begun(self, main: AnyRun | None) -> None:
        self.playback.pause()
        recorded = self._waiting_compared or [run for run in self._compared if isinstance(run, Recording)]
        self._set_runs(main, recorded)
        self.changed.emit()

    def _hold_cursor(self) -> None:
        longest = max((run.last for run in self.recorder.recordings), default=0)
        self.playback.jump(min(self.playback.cursor, longest))

    def _start_over(self, compared_runs: list[AnyRun] | None = None) -> None:
        if self.recording and self.iteration > 0:
            self.previous_loss = self.recording.loss[: self.iteration + 1].copy()
        self.is_live = False
        self._begin(compared_runs=compared_runs)

    def _begin(self, carried: Predictor | None = None, compared_runs: Sequence[AnyRun] | None = None) -> None:
        """Puts a new run, at iteration 0, in the place of the user's. By default the compared runs stay."""
        shown, features = self.predictor, self._dataset.features
        # A model of other features, or of levels that have since moved, cannot be drawn on these points.
        is_drawable = shown is None or shown.transform.terms.dataset_features == features
        self._stand_in, self._stand_in_compared = shown if is_drawable else None, self.compared_runs
        carried = carried if is_drawable else None
        self._set_runs(self._new_run(carried), self._compared if compared_runs is None else compared_runs)
        self.playback.jump(0)

    def _new_run(self, carried: Predictor | None = None) -> AnyRun | None:
        if not self._dataset.can_train:
            return None
        run = PendingRun(self._dataset, self._settings, carried, self.is_live)
        with suppress(InputError):  # the worker will meet it too, and report it
            if run.live and run.is_small:
                return run.begin()
        return run

    def _set_runs(self, main: AnyRun | None, compared_runs: Sequence[AnyRun]) -> None:
        self._waiting_compared = tuple(compared_runs) if main is None or self.is_live else ()
        if main is None:
            self.playback.pause()
            self.recorder.set_runs()
        else:
            self.recorder.set_runs(main, *(() if self.is_live else compared_runs))
