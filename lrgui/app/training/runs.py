"""What each of the user's actions does to the recordings (the table in the manual's page on training)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.document.document import Document
from lrgui.app.training.pending_run import AnyRun, PendingRun, following
from lrgui.app.training.playback import Playback
from lrgui.app.training.recorder import Recorder
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import KNOBS, Settings


class Runs(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.recorder = Recorder()
        self.playback = Playback(self.recorder)
        self.is_live = False
        self.previous_loss: Floats | None = None  # the loss of the run before
        self._stand_in: Predictor | None = None  # on screen until the worker has begun the recording
        self._stand_in_compared: tuple[Recording, ...] = ()
        self._waiting_compared: list[AnyRun] = []  # during Live fit, and while a color is missing
        self._began_trained = False
        self.playback.changed.connect(self.changed)
        self.recorder.failed.connect(self.pause)

    @property
    def recording(self) -> Recording | None:
        return self._main if isinstance(self._main, Recording) else None

    @property
    def compared_runs(self) -> tuple[Recording, ...]:
        runs = self.recorder.runs[1:]
        begun = tuple(run for run in runs if isinstance(run, Recording))
        return begun if len(begun) == len(runs) else self._stand_in_compared

    @property
    def is_pinned(self) -> bool:
        """Whether a rival takes the very same steps as the user's run."""
        run = self.recording
        return run is not None and any(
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
            return self.recording.predictor_at(self.iteration)
        return self._stand_in if self._main else None

    def result(self) -> Result:
        """It does not wait for the worker: a recording that is yet to begin is begun here."""
        if self.recording:
            return Result(self.recording, self.iteration)
        main = (
            self._main
            if isinstance(self._main, PendingRun)
            else PendingRun(self._document.dataset, self._document.settings)
        )
        return Result(main.trainer(Problem(main.dataset, main.settings)).recording, 0)

    def run(self) -> None:
        if self.is_live or self.playback.is_at_the_end or not self._main:
            self._start_over()
        if self._main:
            self.playback.play()
        self.changed.emit()

    @Slot()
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

    def set_speed(self, speed: float) -> None:
        self.playback.speed = speed
        self.changed.emit()

    def set_live(self, is_live: bool) -> None:
        self.playback.pause()
        self.is_live, self.previous_loss = is_live, None
        self._begin(stand_in=self.predictor)
        self.changed.emit()

    def pin(self) -> None:
        """Keep the present run beside those that follow."""
        if (
            self.recording
            and not (self.is_live or self.is_pinned)
            and len(self.compared_runs) < MAX_COMPARED_RUNS
        ):
            self.recorder.set_runs(*self.recorder.runs, replace(self.recording, room=None))
            self.changed.emit()

    def race(self, compared_runs: list[Settings]) -> None:
        """Play these beside the user's own settings, all from the start weights."""
        self.is_live, self.previous_loss = False, None
        self._begin(
            stand_in=self.predictor, compared_runs=self._pending_runs(compared_runs[:MAX_COMPARED_RUNS])
        )
        self.run()

    def remove_compared(self, index: int) -> None:
        self.keep_compared([run for place, run in enumerate(self._compared) if place != index])

    def keep_compared(self, compared_runs: Sequence[AnyRun]) -> None:
        self.recorder.set_runs(*self.recorder.runs[:1], *compared_runs)
        self._hold_cursor()
        self.changed.emit()

    def restore(self, recording: Recording, compared_runs: tuple[Recording, ...], cursor: int) -> None:
        self.playback.pause()
        self.is_live, self.previous_loss, self._began_trained = False, None, False
        self._waiting_compared = []
        self.recorder.set_runs(recording, *compared_runs)
        self.playback.jump(cursor)
        self.changed.emit()

    def follow_new_points(self) -> None:
        self.playback.pause()
        self.previous_loss = None
        self._begin(compared_runs=[])

    def follow_edit(self) -> None:
        self.previous_loss = None
        if runs := self._compared:  # a fair comparison begins at the start weights
            self._begin(
                stand_in=self.predictor, compared_runs=self._pending_runs([run.settings for run in runs])
            )
            return
        carried = self._main.carried if isinstance(self._main, PendingRun) else self.predictor
        # Start weights that nothing has been learned from yet are not softened: the user chose them.
        trained = carried is not None and (self._began_trained or self.iteration > 0)
        self._begin(carried, self.predictor, softened=trained, compared_runs=[])

    def follow_settings(self, before: Settings) -> None:
        settings, main = self._document.settings, self._main
        changed = {
            field.name
            for field in fields(Settings)
            if getattr(settings, field.name) != getattr(before, field.name)
        }
        compared_runs = [following(run, settings, changed) for run in self._compared]
        if self.is_live:
            self._begin(stand_in=self.predictor, compared_runs=compared_runs)
        elif not main or changed - KNOBS - {"iterations"}:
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
    def _compared(self) -> list[AnyRun]:
        return self._waiting_compared or list(self.recorder.runs[1:])

    def _pending_runs(self, runs: list[Settings]) -> list[AnyRun]:
        return [PendingRun(self._document.dataset, settings) for settings in runs]

    def _hold_cursor(self) -> None:
        longest = max((run.last for run in self.recorder.recordings), default=0)
        self.playback.jump(min(self.playback.cursor, longest))

    def _start_over(self, compared_runs: list[AnyRun] | None = None) -> None:
        if self.recording and self.iteration > 0:
            self.previous_loss = self.recording.loss[: self.iteration + 1].copy()
        self.is_live = False
        self._begin(stand_in=self.predictor, compared_runs=compared_runs)

    def _begin(
        self,
        carried: Predictor | None = None,
        stand_in: Predictor | None = None,
        *,
        softened: bool = False,
        compared_runs: list[AnyRun] | None = None,
    ) -> None:
        dataset, settings = self._document.dataset, self._document.settings
        self._stand_in, self._began_trained = stand_in, softened
        self._stand_in_compared = self.compared_runs
        compared_runs = self._compared if compared_runs is None else compared_runs
        self._waiting_compared = compared_runs if self.is_live or not dataset.can_train else []
        if dataset.can_train:
            main: AnyRun = PendingRun(dataset, settings, carried, softened and not self.is_live, self.is_live)
            if isinstance(main, PendingRun) and main.is_instant:
                with suppress(InputError):  # the worker will report it
                    main = main.trainer(Problem(dataset, settings)).recording
            self.recorder.set_runs(main, *([] if self.is_live else compared_runs))
        else:
            self.playback.pause()
            self.recorder.set_runs()
        self.playback.jump(0)
