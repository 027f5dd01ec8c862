"""The cursor: playing, stepping and seeking through the recordings."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal, Slot

from lrgui.app.background import paint_priority
from lrgui.app.training import pacing
from lrgui.app.training.recorder import PAUSED, Recorder
from lrgui.app.training.worker import Target
from lrgui.common import limits

_FRAME_MILLISECONDS = 16
_GROWTH_MILLISECONDS = 120  # between frames that show only that the recordings are longer
_LONGEST_TICK_SECONDS = 0.25  # after a stall, carry on rather than jump


class Playback(QObject):
    changed = Signal()

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder
        self.cursor = 0
        self.speed = pacing.AUTO
        self._position = 0.0
        self._target: Target | None = None  # where a step or a seek is yet to arrive
        self._clock = QElapsedTimer()
        self._has_grown = False  # since the last tick that was shown
        self._since_shown = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        recorder.recorded.connect(self._follow)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_seeking(self) -> bool:
        """Whether a step or a seek is waiting for the worker."""
        return self._target is not None

    @property
    def horizon(self) -> int:
        """The last iteration if that is known, and otherwise the limit."""
        runs = self._recorder.recordings
        return max((run.last if run.is_finished else run.settings.iterations for run in runs), default=0)

    @property
    def is_at_the_end(self) -> bool:
        runs = self._recorder.recordings
        return self._is_ready and all(run.is_finished for run in runs) and self.cursor >= self.horizon

    def play(self) -> None:
        self._target = None
        self._position = self.cursor + 0.75  # the first step comes soon, so that Run is seen to work
        self._clock.start()
        self._since_shown.start()
        self._timer.start()
        self._recorder.set_target(Target())

    def pause(self) -> None:
        self._timer.stop()
        self._target = None
        self._recorder.set_target(PAUSED)

    def jump(self, iteration: int) -> None:
        """Moves the cursor after the recordings were replaced or cut. A run that was playing plays on."""
        self.cursor, self._position = iteration, float(iteration)
        if not self.is_playing:
            self.pause()

    def step(self, steps: int) -> None:
        start = self._target.iteration if self._target else self.cursor
        alone = len(self._recorder.runs) == 1
        self._seek_to(Target(min(max(start + steps, 0), limits.MAX_ITERATIONS), past_the_end=alone))

    def seek(self, iteration: int) -> None:
        self._seek_to(Target(max(iteration, 0)))

    def _seek_to(self, target: Target) -> None:
        self._timer.stop()
        self._target = target
        self._recorder.set_target(target)
        self._approach()

    @property
    def _is_ready(self) -> bool:
        return 0 < len(self._recorder.recordings) == len(self._recorder.runs)

    def _reachable(self, target: Target) -> int:
        """The furthest iteration at which every run can be shown."""
        runs = self._recorder.recordings
        longest = max(run.last for run in runs)
        return min((run.last for run in runs if target.steps_left(run)), default=longest)

    def _approach(self) -> None:
        target = self._target
        if target and self._is_ready:
            self.cursor = min(target.iteration, self._reachable(target))
            if not any(target.steps_left(run) for run in self._recorder.recordings):
                self.pause()

    @Slot()
    def _follow(self) -> None:
        self._has_grown = True
        self._approach()
        if is_new := self.cursor == 0 == self._recorder.recordings[0].last:
            paint_priority.claim_until_painted()  # a new run starts jobs, which should not delay its picture
        if is_new or not self.is_playing:
            self.changed.emit()

    @Slot()
    def _tick(self) -> None:
        seconds = min(self._clock.restart() / 1000, _LONGEST_TICK_SECONDS)
        if not self._is_ready:
            return
        before, reachable = self.cursor, max(self._reachable(Target()), self.cursor)
        self._position = min(pacing.moved(self._position, seconds, self.speed, self.horizon), reachable + 1)
        self.cursor = min(int(self._position), reachable)
        is_growth_due = self._has_grown and self._since_shown.hasExpired(_GROWTH_MILLISECONDS)
        if self.is_at_the_end:
            self.pause()
        elif self.cursor == before and not is_growth_due:
            return
        self._has_grown = False
        self._since_shown.restart()
        paint_priority.claim_until_painted()
        self.changed.emit()
