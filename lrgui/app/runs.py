"""What each of the user's actions does to the recordings (the table in the manual's page on training)."""

from dataclasses import fields, replace

from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.document import Document
from lrgui.app.playback import Playback
from lrgui.app.recorder import Recorder
from lrgui.app.worker import Beginning, Lane
from lrgui.model.arrays import Floats
from lrgui.model.predictor import Predictor
from lrgui.model.problem import Problem
from lrgui.model.recording import Recording
from lrgui.model.result import Result
from lrgui.model.settings import KNOBS, Settings

MAX_RIVALS = 7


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
        self._began_trained = False
        self.playback.changed.connect(self.changed)
        self.recorder.failed.connect(self.pause)

    @property
    def recording(self) -> Recording | None:
        return self._main if isinstance(self._main, Recording) else None

    @property
    def rivals(self) -> tuple[Recording, ...]:
        return tuple(lane for lane in self.recorder.lanes[1:] if isinstance(lane, Recording))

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
        if self.recording and not self.is_live and len(self.recorder.lanes) <= MAX_RIVALS:
            self.recorder.set_lanes(*self.recorder.lanes, replace(self.recording, room=None))
            self.changed.emit()

    def race(self, rivals: list[Settings]) -> None:
        """Play these beside the user's own settings, all from the start weights."""
        self.is_live, self.ghost = False, None
        self._begin(rivals=[Beginning(self._document.dataset, settings) for settings in rivals[:MAX_RIVALS]])
        self.run()

    def keep_rivals(self, rivals: list[Recording]) -> None:
        self.recorder.set_lanes(*self.recorder.lanes[:1], *rivals)
        self.playback.jump(
            min(self.playback.cursor, max((run.last for run in self.recorder.recordings), default=0))
        )
        self.changed.emit()

    def restore(self, recording: Recording, rivals: tuple[Recording, ...], cursor: int) -> None:
        self.playback.pause()
        self.is_live, self.ghost, self._began_trained = False, None, False
        self.recorder.set_lanes(recording, *rivals)
        self.playback.jump(cursor)
        self.changed.emit()

    def follow_new_points(self) -> None:
        self.playback.pause()
        self.ghost = None
        self._begin(rivals=[])

    def follow_edit(self) -> None:
        carried = self._main.carried if isinstance(self._main, Beginning) else self.predictor
        # Start weights that nothing has been learned from yet are not softened: the user chose them.
        trained = carried is not None and (self._began_trained or self.iteration > 0)
        self.ghost = None
        self._begin(carried, self.predictor, softened=trained, rivals=[])

    def follow_settings(self, before: Settings) -> None:
        settings, main = self._document.settings, self._main
        changed = {
            field.name
            for field in fields(Settings)
            if getattr(settings, field.name) != getattr(before, field.name)
        }
        if self.is_live:
            self._begin(stand_in=self.predictor)
        elif not main or changed - KNOBS - {"iterations"}:
            self.playback.pause()
            self._start_over()
        elif isinstance(main, Beginning):
            self.recorder.set_lanes(replace(main, settings=settings), *self.recorder.lanes[1:])
        else:
            kept = self.iteration if changed & KNOBS else min(main.last, settings.iterations)
            self.recorder.set_lanes(main.branched(kept, settings), *self.recorder.lanes[1:])
            self.playback.jump(min(self.playback.cursor, kept))

    @property
    def _main(self) -> Lane | None:
        return self.recorder.lanes[0] if self.recorder.lanes else None

    def _start_over(self) -> None:
        if self.recording and self.iteration > 0:
            self.ghost = self.recording.loss[: self.iteration + 1].copy()
        self.is_live = False
        self._begin(stand_in=self.predictor)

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
        if dataset.has_both_classes:
            main = Beginning(dataset, settings, carried, softened and not self.is_live, self.is_live)
            self.recorder.set_lanes(main, *(self.recorder.lanes[1:] if rivals is None else rivals))
        else:
            self.playback.pause()
            self.recorder.set_lanes()
        self.playback.jump(0)
