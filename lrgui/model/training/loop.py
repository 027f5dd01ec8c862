"""The one training loop."""

import math
import os
from collections.abc import Callable
from time import perf_counter, thread_time

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.data.dataset import Dataset
from lrgui.model.loss.objective import Point
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import Notes, Step, StepError, soften
from lrgui.model.training.optimum import is_at_rest
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import (
    LOSS,
    SECONDS,
    TEST_LOSS,
    WEIGHTS,
    Change,
    Checkpoint,
    Ending,
    Recording,
    converged_loss,
)
from lrgui.model.training.settings import Settings

_CORES = min(os.cpu_count() or 1, 4)  # past that, memory is the limit. The window keeps to one.
# Waiting for the window is no compute time. On Windows a thread's own clock is too coarse to tell.
_work_clock = perf_counter if os.name == "nt" else thread_time
_PROGRESS_SECONDS = 0.02
_HUGE_LOSS = 1e200  # an L2 penalty lets too high a learning rate blow the weights up without bound


class Trainer:
    """Stands at the end of its `recording`, and makes that longer."""

    def __init__(self, problem: Problem, recording: Recording, here: Point, memory: Notes) -> None:
        self.problem, self.recording, self.here, self.memory = problem, recording, here, memory

    @classmethod
    def starting(
        cls, problem: Problem, settings: Settings, weights: Floats | None = None, *, softened: bool = False
    ) -> "Trainer":
        """At iteration 0, which is the start weights unless others are given."""
        objective = problem.objective(settings)
        here = objective.at(
            settings.start_weights(problem.transform.weight_count) if weights is None else weights
        )
        if softened:
            here, _ = soften(objective, here)
        table = _rows(problem, [here.weights], [here.loss], [0.0])
        settled = _stopping_rule(problem, settings)(math.inf, here)
        recording = Recording(
            problem.dataset,
            problem.is_test,
            problem.transform,
            (Change(0, settings),),
            table,
            ending=Ending.SETTLED if settled else None,
        )
        return cls(problem, recording, here, {})

    @classmethod
    def resuming(cls, problem: Problem, recording: Recording) -> "Trainer":
        return cls(problem, recording, *state_at(problem, recording, recording.last))

    def advance(self, steps: int, seconds: float) -> Recording:
        """Take up to `steps` steps, and begin no further one once `seconds` have passed."""
        problem, recording, here, memory = self.problem, self.recording, self.here, self.memory
        settings = recording.settings
        solver, objective = SOLVERS[settings.solver], problem.objective(settings)
        step, should_stop = solver.step, _stopping_rule(problem, settings)
        weights, losses, times = [], [], []
        ending = None if steps else recording.ending
        began, worked_before = perf_counter(), _work_clock()
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(steps):
                try:
                    there, notes = step(objective, here, memory, settings)
                    check_step(here, there)
                except StepError:
                    ending = Ending.STUCK
                    break
                previous_loss, here, memory, elapsed = here.loss, there, notes, perf_counter() - began
                weights.append(here.weights)
                losses.append(here.loss)
                times.append(elapsed)
                if should_stop(previous_loss, here):
                    ending = Ending.SETTLED
                    break
                if elapsed > seconds:
                    break
        working_share = (_work_clock() - worked_before) / (perf_counter() - began or 1.0)
        earlier = float(recording.table[-1, SECONDS])
        rows = _rows(problem, weights, losses, [earlier + working_share * time for time in times])
        # Found last where possible: Newton's method then has already done the search.
        is_done = ending is not None or len(rows) == steps
        optimum = recording.optimum or (problem.optimum() if is_done else None)
        remembered = {name: memory[name] for name in solver.remembers if name in memory}
        self.recording, self.here, self.memory = (
            recording.extended(rows, remembered, ending, optimum),
            here,
            memory,
        )
        return self.recording

    def finish(self, progress: Callable[[Recording], object] | None = None) -> Recording:
        while not self.recording.is_finished:
            self.advance(self.recording.settings.iterations - self.recording.last, _PROGRESS_SECONDS)
            if progress:
                progress(self.recording)
        return self.recording if self.recording.optimum else self.advance(0, 0)


def check_step(here: Point, there: Point) -> None:
    if not (there.loss < _HUGE_LOSS or there.loss <= here.loss):  # written so that NaN fails too
        raise StepError


def train(
    dataset: Dataset, settings: Settings, progress: Callable[[Recording], object] | None = None
) -> Recording:
    """A whole run, from the start weights to its end."""
    return Trainer.starting(Problem(dataset, settings, threads=_CORES), settings).finish(progress)


def state_at(problem: Problem, recording: Recording, iteration: int) -> Step:
    """The point and the solver's memory at a recorded iteration, replayed from the checkpoint before it."""
    solver, objective = SOLVERS[recording.settings.solver], problem.objective(recording.settings)
    since = recording.checkpoint_before(iteration) if solver.remembers else Checkpoint(iteration, {})
    here, memory = objective.at(recording.weights[since.iteration].copy()), since.memory
    for replayed in range(since.iteration, iteration):
        here, memory = solver.step(objective, here, memory, recording.settings_at(replayed))
    return here, memory


def _rows(problem: Problem, weights: list[Floats], losses: list[float], times: list[float]) -> Floats:
    rows = np.zeros((len(losses), WEIGHTS.start + problem.transform.weight_count))
    if losses:
        rows[:, LOSS], rows[:, SECONDS], rows[:, WEIGHTS] = losses, times, weights
    if problem.is_test is not None and problem.test:
        rows[:, TEST_LOSS] = [problem.test.at(each).loss for each in weights]
    return rows


def _stopping_rule(problem: Problem, settings: Settings) -> Callable[[float, Point], bool]:
    def has_come_to_rest(previous_loss: float, here: Point) -> bool:
        if not is_at_rest(previous_loss, here):
            return False
        optimum = problem.optimum(resting=here if here.slope < 1e-11 else None)
        return optimum.separable or here.loss <= converged_loss(optimum, settings)

    if settings.tolerance == 0:
        return lambda previous_loss, here: False
    if SOLVERS[settings.solver].comes_to_rest:
        return has_come_to_rest
    optimum = problem.optimum()
    goal = -math.inf if optimum.separable else converged_loss(optimum, settings)
    return lambda previous_loss, here: here.loss <= goal
