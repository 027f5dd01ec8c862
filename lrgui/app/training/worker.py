"""The training thread's side: it answers each request with longer recordings."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter

from PySide6.QtCore import QObject, Signal, Slot

from lrgui.app.background.jobs import Task, without_locals
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.common.cancellation import cancellable
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Ending, Recording

_BATCH_SECONDS = 0.004  # a small part of a frame, so that the worker soon stands aside for painting


@dataclass(frozen=True)
class Target:
    """How far to record: to an iteration, or else to the end."""

    iteration: int | None = None
    past_the_end: bool = False

    def steps_left(self, recording: Recording) -> int:
        if self.past_the_end and self.iteration is not None and recording.ending is not Ending.STUCK:
            return max(self.iteration - recording.last, 0)
        if recording.is_finished:
            return 0
        limit = recording.settings.iterations
        return max(min(limit, limit if self.iteration is None else self.iteration) - recording.last, 0)


@dataclass(frozen=True, eq=False)
class Request:
    task: Task
    runs: tuple[AnyRun, ...]
    target: Target


class Worker(QObject):
    answered = Signal(object, object)  # the request, and a recording for each run or else an exception

    def __init__(self) -> None:
        super().__init__()
        self._problems: list[Problem] = []
        self._trainers: list[Trainer] = []

    @Slot(object)
    def answer(self, request: Request) -> None:
        try:
            request.task.poll()
            with cancellable(request.task.poll):
                self.answered.emit(request, self._advance(request))
        except Exception as error:
            self.answered.emit(request, without_locals(error))

    @Slot(object)
    def forget_all_but(self, runs: tuple[AnyRun, ...]) -> None:
        """A problem is kept for as long as any run needs it, so that a new run need not build it again."""
        models = [(run.dataset, run.settings.model) for run in runs]
        problems = {*self._problems, *(trainer.problem for trainer in self._trainers)}
        self._problems = [each for each in problems if (each.dataset, each.settings.model) in models]
        self._trainers = [trainer for trainer in self._trainers if trainer.recording in runs]

    def _advance(self, request: Request) -> list[Recording]:
        if any(isinstance(run, PendingRun) for run in request.runs):
            return list(self._begun(request))
        recordings = [run for run in request.runs if isinstance(run, Recording)]
        # The cursor waits for the run that is furthest behind, so that one goes first.
        deadline = perf_counter() + _BATCH_SECONDS
        for place, run in sorted(enumerate(recordings), key=lambda pair: pair[1].last):
            if steps := request.target.steps_left(run):
                recordings[place] = self._trainer(run).advance(steps, deadline - perf_counter())
                if perf_counter() > deadline:
                    break
        return recordings

    def _begun(self, request: Request) -> Iterator[Recording]:
        for place, run in enumerate(request.runs):
            request.task.progress(place / len(request.runs))
            if isinstance(run, PendingRun):
                self._trainers.append(run.trainer(Problem.shared(run.dataset, run.settings)))
                run = self._trainers[-1].recording
            yield run

    def _trainer(self, recording: Recording) -> Trainer:
        for trainer in self._trainers:
            if trainer.recording is recording:
                return trainer
        self._trainers.append(
            Trainer.resuming(Problem.shared(recording.dataset, recording.settings), recording)
        )
        return self._trainers[-1]
