"""The GUI thread's side of training: it keeps one order with the worker until the goal is reached."""

import weakref

from PySide6.QtCore import QObject, QThread, Signal, Slot

from lrgui.app import collector
from lrgui.app.jobs import Task
from lrgui.app.training.pending_run import PendingRun, Run
from lrgui.app.training.worker import Goal, Order, Worker
from lrgui.model.training.recording import Recording

REST = Goal(0)


class Recorder(QObject):
    """The first lane is the user's run; any others are compared with it."""

    recorded = Signal()
    failed = Signal(Exception)
    _ordered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.runs: tuple[Run, ...] = ()
        self._goal = REST
        self._out: list[Order] = []  # at most one, so that replies cannot flood the event queue
        thread, worker = QThread(), Worker()
        thread.setObjectName("training")
        worker.moveToThread(thread)
        self._ordered.connect(worker.fulfill)
        worker.answered.connect(self._receive)
        thread.start()
        # Destroying a running QThread aborts, so this also runs if the window is dropped without closing.
        self._stop = weakref.finalize(self, _stop, thread, worker, self._out)

    @property
    def is_idle(self) -> bool:
        return not self._out

    @property
    def recordings(self) -> tuple[Recording, ...]:
        return tuple(run for run in self.runs if isinstance(run, Recording))

    def set_runs(self, *runs: Run) -> None:
        """Whatever the worker was doing is dropped, so a late answer never lands on other data."""
        self.runs = runs
        for order in self._out:
            order.task.cancel()
        self._order()

    def set_goal(self, goal: Goal) -> None:
        self._goal = goal
        self._order()

    def close(self) -> None:
        self._stop()

    def _order(self) -> None:
        wanted = any(isinstance(run, PendingRun) or self._goal.steps_left(run) for run in self.runs)
        if wanted and not self._out and self._stop.alive:
            self._out.append(Order(Task(), self.runs, self._goal))
            collector.hold(self._out[0])
            self._ordered.emit(self._out[0])

    @Slot(object, object)
    def _receive(self, order: Order, answer: list[Recording] | Exception) -> None:
        self._out.clear()
        collector.release(order)
        if order.task.is_cancelled:
            pass
        elif isinstance(answer, Exception):
            self.runs, self._goal = self.recordings if isinstance(self.runs[0], Recording) else (), REST
            self.failed.emit(answer)
        else:
            self.runs = tuple(answer)
            self.recorded.emit()
        self._order()


def _stop(thread: QThread, worker: Worker, out: list[Order]) -> None:
    for order in out:
        order.task.cancel()
    thread.quit()
    thread.wait()
    while out:
        collector.release(out.pop())
