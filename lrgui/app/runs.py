"""What each of the user's actions does to the recordings (the table in the manual's page on training)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.document import Document
from lrgui.app.lanes import Beginning, Lane, following
from lrgui.app.playback import Playback
from lrgui.app.recorder import Recorder
from lrgui.model.arrays import Floats
from lrgui.model.messages import InputError
from lrgui.model.predictor import Predictor
from lrgui.model.problem import Problem
from lrgui.model.recording import Recording
from lrgui.model.result import Result
from lrgui.model.rivals import MAX_RIVALS
from lrgui.model.settings import KNOBS, Settings


class Runs(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.recorder = Recorder()
        self.playback = Playback(self.recorder)
        self.is_live = False
        self.ghost: Floats | None = None  # the loss of the run before
        self._stand_in: Predictor | None = None  # on screen until the worker has begun the recording
        self._stand_in_rivals: tuple[Recording, ...] = ()
        self._waiting_rivals: list[Lane] = []  # during Live fit, and while a color is missing
        self._began_trained = False
        self.playback.changed.connect(self.changed)
        self.recorder.failed.connect(self.pause)

    @property
    def recording(self) -> Recording | None:
        return self._main if isinstance(self._main, Recording) else None

    @property
    def rivals(self) -> tuple[Recording, ...]:
        lanes = self.recorder.lanes[1:]
        begun = tuple(lane for lane in lanes if isinstance(lane, Recording))
        return begun if len(begun) == len(lanes) else self._stand_in_rivals

    @property
    def is_pinned(self) -> bool:
        """Whether a rival takes the very same steps as the user's run."""
        run = self.recording
        return run is not None and any(
            rival.changes == run.changes and np.array_equal(rival.weights[0], run.weights[0])
            for rival in self.rivals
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
            if isinstance(self._main, Beginning)
            else Beginning(self._document.dataset, self._document.settings)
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
        self.is_live, self.ghost = is_live, None
        self._begin(stand_in=self.predictor)
        self.changed.emit()

    def pin(self) -> None:
        """Keep the present run beside those that follow."""
        if self.recording and not (self.is_live or self.is_pinned) and len(self.rivals) < MAX_RIVALS:
            self.recorder.set_lanes(*self.recorder.lanes, replace(self.recording, room=None))
            self.changed.emit()

    def race(self, rivals: list[Settings]) -> None:
        """Play these beside the user's own settings, all from the start weights."""
        self.is_live, self.ghost = False, None
        self._begin(stand_in=self.predictor, rivals=self._beginnings(rivals[:MAX_RIVALS]))
        self.run()

    def remove_rival(self, index: int) -> None:
        self.keep_rivals([lane for place, lane in enumerate(self._rival_lanes) if place != index])

    def keep_rivals(self, rivals: Sequence[Lane]) -> None:
        self.recorder.set_lanes(*self.recorder.lanes[:1], *rivals)
        self._hold_cursor()
        self.changed.emit()

    def restore(self, recording: Recording, rivals: tuple[Recording, ...], cursor: int) -> None:
        self.playback.pause()
        self.is_live, self.ghost, self._began_trained = False, None, False
        self._waiting_rivals = []
        self.recorder.set_lanes(recording, *rivals)
        self.playback.jump(cursor)
        self.changed.emit()

    def follow_new_points(self) -> None:
        self.playback.pause()
        self.ghost = None
        self._begin(rivals=[])

    def follow_edit(self) -> None:
        self.ghost = None
        if lanes := self._rival_lanes:  # a fair comparison begins at the start weights
            self._begin(stand_in=self.predictor, rivals=self._beginnings([lane.settings for lane in lanes]))
            return
        carried = self._main.carried if isinstance(self._main, Beginning) else self.predictor
        # Start weights that nothing has been learned from yet are not softened: the user chose them.
        trained = carried is not None and (self._began_trained or self.iteration > 0)
        self._begin(carried, self.predictor, softened=trained, rivals=[])

    def follow_settings(self, before: Settings) -> None:
        settings, main = self._document.settings, self._main
        changed = {
            field.name
            for field in fields(Settings)
            if getattr(settings, field.name) != getattr(before, field.name)
        }
        rivals = [following(lane, settings, changed) for lane in self._rival_lanes]
        if self.is_live:
            self._begin(stand_in=self.predictor, rivals=rivals)
        elif not main or changed - KNOBS - {"iterations"}:
            self.playback.pause()
            self._start_over(rivals)
        elif rivals and changed & KNOBS:  # so that each curve is of one setting, as its name says
            self._start_over(rivals)
        elif isinstance(main, Beginning):
            self.recorder.set_lanes(replace(main, settings=settings), *rivals)
        else:
            kept = self.iteration if changed & KNOBS else min(main.last, settings.iterations)
            self.recorder.set_lanes(main.branched(kept, settings), *rivals)
            self._hold_cursor()

    @property
    def _main(self) -> Lane | None:
        return self.recorder.lanes[0] if self.recorder.lanes else None

    @property
    def _rival_lanes(self) -> list[Lane]:
        return self._waiting_rivals or list(self.recorder.lanes[1:])

    def _beginnings(self, runs: list[Settings]) -> list[Lane]:
        return [Beginning(self._document.dataset, settings) for settings in runs]

    def _hold_cursor(self) -> None:
        longest = max((run.last for run in self.recorder.recordings), default=0)
        self.playback.jump(min(self.playback.cursor, longest))

    def _start_over(self, rivals: list[Lane] | None = None) -> None:
        if self.recording and self.iteration > 0:
            self.ghost = self.recording.loss[: self.iteration + 1].copy()
        self.is_live = False
        self._begin(stand_in=self.predictor, rivals=rivals)

    def _begin(
        self,
        carried: Predictor | None = None,
        stand_in: Predictor | None = None,
        *,
        softened: bool = False,
        rivals: list[Lane] | None = None,
    ) -> None:
        dataset, settings = self._document.dataset, self._document.settings
        self._stand_in, self._began_trained = stand_in, softened
        self._stand_in_rivals = self.rivals
        rivals = self._rival_lanes if rivals is None else rivals
        self._waiting_rivals = rivals if self.is_live or not dataset.has_both_classes else []
        if dataset.has_both_classes:
            main: Lane = Beginning(dataset, settings, carried, softened and not self.is_live, self.is_live)
            if isinstance(main, Beginning) and main.is_instant:
                with suppress(InputError):  # the worker will report it
                    main = main.trainer(Problem(dataset, settings)).recording
            self.recorder.set_lanes(main, *([] if self.is_live else rivals))
        else:
            self.playback.pause()
            self.recorder.set_lanes()
        self.playback.jump(0)
