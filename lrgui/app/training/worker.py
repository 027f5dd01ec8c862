"""The training thread's side: it makes recordings longer."""

from dataclasses import dataclass
from time import perf_counter

from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.common import limits
from lrgui.common.cancellation import report_progress
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Ending, Recording

_BATCH_SECONDS = 0.004  # a small part of a frame, so that the worker soon stands aside for painting


@dataclass(frozen=True)
class Target:
    """How far to record. By default, to the run's end."""

    iteration: int = limits.MAX_ITERATIONS
    past_the_end: bool = False

    def steps_left(self, recording: Recording) -> int:
        if self.past_the_end and recording.ending is not Ending.STUCK:
            return max(self.iteration - recording.last, 0)
        if recording.is_finished:
            return 0
        return max(min(self.iteration, recording.settings.iterations) - recording.last, 0)


class Worker:
    """Keeps each run's trainer from one job to the next. For one thread at a time."""

    def __init__(self) -> None:
        self._problems: list[Problem] = []
        self._trainers: list[Trainer] = []

    def advance(self, runs: tuple[AnyRun, ...], target: Target) -> list[Recording]:
        """Begins the pending runs or, if there are none, takes a few milliseconds' worth of steps."""
        self.forget_all_but(runs)
        recordings: list[Recording] = []
        for run in runs:
            report_progress(len(recordings) / len(runs))
            recordings.append(self._trainer(run).recording if isinstance(run, PendingRun) else run)
        if any(isinstance(run, PendingRun) for run in runs):
            return recordings
        # The cursor waits for the run that is furthest behind, so that one goes first.
        deadline = perf_counter() + _BATCH_SECONDS
        for place, run in sorted(enumerate(recordings), key=lambda pair: pair[1].last):
            if steps := target.steps_left(run):
                recordings[place] = self._trainer(run).advance(steps, deadline - perf_counter())
                if perf_counter() > deadline:
                    break
        return recordings

    def forget_all_but(self, runs: tuple[AnyRun, ...]) -> None:
        """A problem is kept for as long as any run needs it, so that a new run need not build it again."""
        models = [(run.dataset, run.settings.model) for run in runs]
        problems = {*self._problems, *(trainer.problem for trainer in self._trainers)}
        self._problems = [each for each in problems if (each.dataset, each.settings.model) in models]
        self._trainers = [trainer for trainer in self._trainers if trainer.recording in runs]

    def _trainer(self, run: AnyRun) -> Trainer:
        for trainer in self._trainers:
            if trainer.recording is run:
                return trainer
        problem = Problem.shared(run.dataset, run.settings)
        self._trainers.append(run.trainer(problem) if isinstance(run, PendingRun) else Trainer(problem, run))
        return self._trainers[-1]
