"""Slow jobs, done in a pool of threads. Results come back on the GUI thread, unless cancelled."""

import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from lrgui.app.background import paint_priority
from lrgui.common.cancellation import cancellable, reporting_to
from lrgui.common.messages import Message
from lrgui.common.parallel import one_blas_thread

T = TypeVar("T")

INLINE_ROWS = 100_000  # one pass over this many rows fits in a frame


class Cancelled(Exception):
    """Raised inside a job that is no longer wanted."""


def _without_locals(error: Exception) -> Exception:
    """The error, with the local variables of its traceback dropped.

    They hold the points. An error that one of them also holds is a cycle, which only the collector frees, and
    a stroke cancels work on a new copy of the points at each move. So keep the error in no variable either.
    """
    traceback.clear_frames(error.__traceback__)
    return error


class Task:
    """A handle on one job: it holds the progress that the job reports, and anyone can cancel it."""

    def __init__(self, title: Message | None = None, output: Path | None = None) -> None:
        self.title = title  # a job with a title is shown to the user
        self.output = output  # the user's file that it helps to make, which quitting waits for
        self.fraction = 0.0
        self.is_cancelled = False

    def cancel(self) -> None:
        self.is_cancelled = True

    def poll(self) -> None:
        paint_priority.wait_for_painting()
        if self.is_cancelled:
            raise Cancelled

    def set_fraction(self, fraction: float) -> None:
        self.fraction = fraction


class Jobs(QObject):
    failed = Signal(Exception)
    changed = Signal()  # `shown` gained or lost a task
    finished = Signal()  # a job has ended in any way, and its callbacks have run
    closed = Signal()  # no result will come any more
    _ended = Signal(object, object)

    def __init__(self, name: str = "jobs", threads: int = 4) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(threads, f"lrgui {name}")
        self._callbacks: dict[Task, tuple[Callable[[Any], object], Callable[[], object] | None]] = {}
        self._is_closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._callbacks

    @property
    def shown(self) -> list[Task]:
        return [task for task in self._callbacks if task.title and not task.is_cancelled]

    @property
    def outputs(self) -> list[Path]:
        """The user's files that are still being made."""
        return [task.output for task in self._callbacks if task.output]

    def start(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        title: Message | None = None,
        afterward: Callable[[], object] | None = None,
        output: Path | None = None,
    ) -> Task:
        """`done` gets the result. `afterward` is called however the work ends."""
        task = Task(title, output)
        if not self._is_closed:
            self._callbacks[task] = done, afterward
            self._pool.submit(self._run, work, task)
            if title:
                self.changed.emit()
        return task

    def close(self) -> None:
        self._is_closed = True
        for task in self._callbacks:
            task.cancel()
        self._pool.shutdown(cancel_futures=True)
        self._callbacks.clear()
        self.closed.emit()

    def _run(self, work: Callable[[], object], task: Task) -> None:
        try:
            task.poll()
            with cancellable(task.poll), reporting_to(task.set_fraction), one_blas_thread:
                self._ended.emit(task, [work()])  # in a list, so that Qt does not convert it
        except Exception as error:
            self._ended.emit(task, [_without_locals(error)])

    @Slot(object, object)
    def _deliver(self, task: Task, outcome: list[object]) -> None:
        if task not in self._callbacks:
            return
        done, afterward = self._callbacks.pop(task)
        if task.title:
            self.changed.emit()
        try:
            if not task.is_cancelled:
                (self.failed.emit if isinstance(outcome[0], Exception) else done)(outcome[0])
        finally:
            if afterward:
                afterward()
            self.finished.emit()


class Latest(Generic[T]):
    """Recomputes something that keeps changing: one job at a time, and only the newest request waits.

    The last request is always answered. Earlier answers come too, so a result should say what it is of.
    """

    def __init__(self, jobs: Jobs, owner: QObject, done: Callable[[T], object]) -> None:
        self._jobs, self._done = jobs, done
        self._running: Task | None = None
        self._waiting: Callable[[], T] | None = None
        owner.destroyed.connect(partial(Latest.cancel, self))

    def request(self, work: Callable[[], T], *, inline: bool = False) -> None:
        """`inline` work is so quick that it is done at once, on this thread."""
        if inline:
            self.cancel()
            self._done(work())
        elif self._running:
            self._waiting = work
        else:
            self._running = self._jobs.start(work, self._done, afterward=self._next)

    def cancel(self, *_: object) -> None:
        self._waiting = None
        if self._running:
            self._running.cancel()

    def _next(self) -> None:
        work, self._running, self._waiting = self._waiting, None, None
        if work:
            self.request(work)
