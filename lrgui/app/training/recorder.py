"""The GUI thread's side of training: it gives the worker job after job until the target is reached."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import Jobs, Task
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.app.training.worker import Target, Worker
from lrgui.model.training.recording import Recording

PAUSED = Target(0)


class Recorder(QObject):
    """Holds the runs and has the worker extend them. The first is the user's; others are compared with it."""

    recorded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.runs: tuple[AnyRun, ...] = ()
        # A thread of its own, so that training waits for no other job.
        # When a job fails, pause and take away the pending runs, or they are tried again.
        self.jobs = Jobs("training", threads=1)
        self._worker, self._target, self._task = Worker(), PAUSED, Task()

    @property
    def fraction_begun(self) -> float:
        """Of the runs, while some are pending."""
        return self._task.fraction

    @property
    def recordings(self) -> tuple[Recording, ...]:
        return tuple(run for run in self.runs if isinstance(run, Recording))

    def set_runs(self, *runs: AnyRun) -> None:
        """Whatever the worker was doing is dropped, so a late answer never lands on other data."""
        self.runs = runs
        self._task.cancel()
        self._request()

    def set_target(self, target: Target) -> None:
        self._target = target
        self._request()

    def _request(self) -> None:
        if not self.jobs.is_idle:  # one at a time, so that answers cannot flood the event queue
            return
        if any(isinstance(run, PendingRun) or self._target.steps_left(run) for run in self.runs):
            work = partial(self._worker.advance, self.runs, self._target)
            self._task = self.jobs.start(work, self._receive, afterward=self._request)
        else:
            self._worker.forget_all_but(self.runs)

    def _receive(self, recordings: list[Recording]) -> None:
        self.runs = tuple(recordings)
        self.recorded.emit()
