"""Working out the page part by part, so that on large data the coefficients come first."""

from collections.abc import Callable
from functools import partial
from threading import Semaphore
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from lrgui.app.background.jobs import Jobs, Task
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.report.best_fit import BestFit

T = TypeVar("T")

_SMALL_ROWS, _SMALL_FEATURES = 2_000, 40
_INSTANT_WEIGHTS = 30
_SATURATED = 1e-20  # a probability; points so far out can make a refit take hundreds of steps


def is_small(dataset: Dataset) -> bool:
    """Whether its results come so soon that a progress bar would only flicker."""
    return len(dataset) <= _SMALL_ROWS and dataset.feature_count <= _SMALL_FEATURES


def is_instant(fit: BestFit) -> bool:
    """Whether each of its statistics takes a few milliseconds, so that all can be shown in one frame."""
    is_little = len(fit.training) <= _SMALL_ROWS and fit.layout.size <= _INSTANT_WEIGHTS
    has_one_best = fit.optimum.is_found and fit.optimum.unique  # or else naming the cause takes trial runs
    return is_little and has_one_best and bool(fit.probabilities.min() > _SATURATED)


class PartJobs(QObject):
    """Runs the jobs of all parts, and tells when the user has cancelled one, which stops the others."""

    stopped = Signal()

    def __init__(self, page: QObject, jobs: Jobs) -> None:
        super().__init__(page)
        self.jobs = jobs
        # With all parts at once, painting waits for the GIL. With one, slow tests would hold up the pictures.
        self.turn = Semaphore(2)
        self.tasks: dict[object, Task] = {}  # by part
        self.destroyed.connect(partial(_cancel_all, self.tasks))

    def cancel_all(self) -> None:
        _cancel_all(self.tasks)


class Part(Generic[T]):
    """One result. A new request cancels the one before, and `show` gets None while a long one is awaited."""

    def __init__(self, part_jobs: PartJobs, show: Callable[[T | None], object]) -> None:
        self._part_jobs, self._show = part_jobs, show

    def request(self, work: Callable[[], T], *, is_soon: bool, inline: bool = False) -> None:
        tasks = self._part_jobs.tasks
        if earlier := tasks.pop(self, None):
            earlier.cancel()
        if inline:
            self._show(work())
            return

        def in_turn() -> T:
            with self._part_jobs.turn:
                check_cancelled()
                return work()

        def ended() -> None:
            if tasks.get(self) is task and tasks.pop(self).is_cancelled:
                self._part_jobs.cancel_all()
                self._part_jobs.stopped.emit()

        if not is_soon:
            self._show(None)
        title = None if is_soon else Message("Working out the results")
        task = tasks[self] = self._part_jobs.jobs.start(in_turn, self._show, title, ended)


def _cancel_all(tasks: dict[object, Task], *_: object) -> None:
    while tasks:
        tasks.popitem()[1].cancel()
