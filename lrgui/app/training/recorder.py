"""The GUI thread's side of training: it keeps one request with the worker until the target is reached."""

import weakref

from PySide6.QtCore import QObject, QThread, Signal, Slot

from lrgui.app.background.jobs import Task
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.app.training.worker import Request, Target, Worker
from lrgui.model.training.recording import Recording

PAUSED = Target(0)


class Recorder(QObject):
    """Holds the runs and has the worker extend them. The first is the user's; others are compared with it."""

    recorded = Signal()
    failed = Signal(Exception)  # its receiver must pause and take away pending runs, or they are tried again
    _requested = Signal(object)
    _replaced = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.runs: tuple[AnyRun, ...] = ()
        self._target = PAUSED
        self._in_flight: list[Request] = []  # at most one, so that replies cannot flood the event queue
        thread, worker = QThread(), Worker()
        thread.setObjectName("training")
        worker.moveToThread(thread)
        self._requested.connect(worker.answer)
        self._replaced.connect(worker.forget_all_but)
        worker.answered.connect(self._receive)
        thread.start()
        # Destroying a running QThread aborts, so this also runs if the window is dropped without closing.
        self._stop = weakref.finalize(self, _stop, thread, worker, self._in_flight)

    @property
    def is_idle(self) -> bool:
        return not self._in_flight

    @property
    def fraction_begun(self) -> float:
        """Of the runs, while some are pending."""
        return self._in_flight[0].task.fraction if self._in_flight else 0.0

    @property
    def recordings(self) -> tuple[Recording, ...]:
        return tuple(run for run in self.runs if isinstance(run, Recording))

    def set_runs(self, *runs: AnyRun) -> None:
        """Whatever the worker was doing is dropped, so a late answer never lands on other data."""
        self.runs = runs
        for request in self._in_flight:
            request.task.cancel()
        self._replaced.emit(runs)
        self._request()

    def set_target(self, target: Target) -> None:
        self._target = target
        self._request()

    def close(self) -> None:
        self._stop()

    def _request(self) -> None:
        wanted = any(isinstance(run, PendingRun) or self._target.steps_left(run) for run in self.runs)
        if wanted and not self._in_flight and self._stop.alive:
            self._in_flight.append(Request(Task(), self.runs, self._target))
            self._requested.emit(self._in_flight[0])

    @Slot(object, object)
    def _receive(self, request: Request, answer: list[Recording] | Exception) -> None:
        self._in_flight.clear()
        if request.task.is_cancelled:
            pass
        elif isinstance(answer, Exception):
            self.failed.emit(answer)
        else:
            self.runs = tuple(answer)
            self.recorded.emit()
        self._request()


def _stop(thread: QThread, worker: Worker, in_flight: list[Request]) -> None:
    for request in in_flight:
        request.task.cancel()
    thread.quit()
    thread.wait()
    in_flight.clear()
