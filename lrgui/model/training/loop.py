"""The one training loop."""

import os
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.shortcut import MOST_STEPS, is_large
from lrgui.model.solvers.step import StepError
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import (
    LOSS,
    SECONDS,
    TEST_LOSS,
    WEIGHTS,
    Change,
    Ending,
    Recording,
)
from lrgui.model.training.search import vanishing_direction
from lrgui.model.training.settings import Settings

Watcher = Callable[[Recording], object] | None

# Waiting for the window is no compute time. On Windows a thread's own clock is too coarse to tell.
_work_clock = perf_counter if os.name == "nt" else thread_time
_PROGRESS_SECONDS = 0.02
_HUGE_LOSS = 1e200  # an L2 penalty lets too high a learning rate blow the weights up without bound
_PATIENCE = 100  # Newton steps, after which rounding may be all that keeps it moving


class Trainer:
    """Runs a solver and appends each step to its `recording`."""

    def __init__(self, problem: Problem, recording: Recording, start: Evaluation | None = None) -> None:
        """`start` is the evaluation at iteration 0, if the recording ends there and it is known."""
        self.problem, self.recording = problem, recording
        self._solver = SOLVERS[recording.settings.solver]
        if start:
            self.current, self.state = start, self._solver.state()
        else:
            with problem.computing():
                self.current, self.state = state_at(problem.objective, recording, recording.last)

    @classmethod
    def starting(cls, problem: Problem, settings: Settings, weights: Floats | None = None) -> "Trainer":
        """At iteration 0, which is the start weights unless others are given."""
        settings.check_size(len(problem.dataset), problem.layout)
        with problem.computing():
            current = problem.objective.evaluate(
                problem.start_weights(settings) if weights is None else weights
            )
            table = _table_rows(problem, [current], [0.0])
            recording = Recording(
                problem.split, problem.transform, problem.layout, (Change(0, settings),), table
            )
            trainer = cls(problem, recording, current)
            if trainer._should_stop(0):
                trainer.recording = recording.extended(table[:0], None, Ending.SETTLED, problem.optimum())
        return trainer

    @classmethod
    def resuming(cls, problem: Problem, recording: Recording) -> "Trainer":
        return cls(problem, recording)

    def advance(self, steps: int, seconds: float) -> Recording:
        """Take up to `steps` steps, and begin no further one once `seconds` have passed."""
        recording, evaluations, times = self.recording, [], []
        ending, settings = None if steps else recording.ending, recording.settings
        began, worked_before = perf_counter(), _work_clock()
        with self.problem.computing():
            for iteration in range(recording.last + 1, recording.last + 1 + steps):
                try:
                    self.current, self.state = take_step(
                        self.problem.objective, self.current, self.state, settings
                    )
                except StepError:
                    ending = Ending.STUCK
                    break
                evaluations.append(self.current)
                times.append(perf_counter() - began)
                if self._should_stop(iteration):
                    ending = Ending.SETTLED
                    break
                if times[-1] > seconds:
                    break
            # Each step's time is scaled to leave out what was spent waiting.
            working_share = (_work_clock() - worked_before) / (perf_counter() - began or 1.0)
            earlier = float(recording.table[-1, SECONDS])
            rows = _table_rows(self.problem, evaluations, [earlier + working_share * time for time in times])
        # Found last where possible: Newton's method then has already done the search.
        is_done = ending is not None or len(rows) == steps
        optimum = recording.optimum or (self.problem.optimum() if is_done else None)
        memory = {name: getattr(self.state, name) for name in self._solver.remembers}
        self.recording = recording.extended(rows, memory if memory and len(rows) else None, ending, optimum)
        return self.recording

    def finish(self, watcher: Watcher = None) -> Recording:
        while not self.recording.is_finished:
            self.advance(self.recording.settings.iterations - self.recording.last, _PROGRESS_SECONDS)
            if watcher:
                watcher(self.recording)
        return self.recording if self.recording.optimum else self.advance(0, 0)

    def _should_stop(self, iteration: int) -> bool:
        recording, current = self.recording, self.current
        if not recording.settings.early_stop:
            return False
        if not self._solver.comes_to_rest:
            optimum = recording.optimum or self.problem.optimum()
            return recording.is_converged(optimum, current.weights, current.loss)
        # Newton's method goes on until its steps vanish, which costs it one or two more.
        if not vanishing_direction(self.problem.objective, current, self.state):
            return iteration >= _PATIENCE and not self.problem.optimum().is_found
        optimum = recording.optimum or self.problem.optimum((current, self.state))
        return not optimum.is_found or recording.is_converged(optimum, current.weights, current.loss)


def take_step(
    objective: Objective, current: Evaluation, state: Any, settings: Settings
) -> tuple[Evaluation, Any]:
    """One step of the solver. Raises StepError if it cannot be taken."""
    candidate, state = SOLVERS[settings.solver].step(objective, current, state, settings)
    if not (candidate.loss < _HUGE_LOSS or candidate.loss <= current.loss):  # written so that NaN fails too
        raise StepError
    return candidate, state


def state_at(objective: Objective, recording: Recording, iteration: int) -> tuple[Evaluation, Any]:
    """The evaluation and the solver's state at an iteration, replayed from the checkpoint before it.

    The digits are the run's own only inside `Problem.computing`, since BLAS threads sum in another order.
    """
    solver = SOLVERS[recording.settings.solver]
    since, memory = recording.checkpoint_before(iteration) if solver.remembers else (iteration, {})
    replayed = range(since, iteration)
    if solver.takes_shortcuts and is_large(objective):  # its estimate of H is built up over the first steps
        replayed = range(min(iteration, MOST_STEPS))
    with np.errstate(all="ignore"):
        current, state = objective.evaluate(recording.weights[replayed.start].copy()), solver.state(**memory)
        for each in replayed:
            current, state = solver.step(objective, current, state, recording.settings_at(each))
        # A run that was saved on another computer replays with other last digits.
        if not np.array_equal(current.weights, recording.weights[iteration]):
            current = objective.evaluate(recording.weights[iteration].copy())
    return current, state


def _table_rows(problem: Problem, evaluations: list[Evaluation], times: list[float]) -> Floats:
    rows = np.zeros((len(times), WEIGHTS.start + problem.layout.size))
    if times:
        rows[:, WEIGHTS] = [each.weights for each in evaluations]
        rows[:, LOSS] = [each.loss for each in evaluations]
        rows[:, SECONDS] = times
    if problem.split.is_test is not None:
        test = problem.test_objective
        rows[:, TEST_LOSS] = [test.evaluate(each.weights).loss if test else np.nan for each in evaluations]
    return rows
