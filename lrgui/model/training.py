"""The one training loop."""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.dataset import Dataset
from lrgui.model.objective import Point
from lrgui.model.optimum import is_at_rest
from lrgui.model.problem import Problem
from lrgui.model.recording import Batch, Change, Ending, Recording, converged_loss
from lrgui.model.settings import Settings
from lrgui.model.solvers import SOLVERS, StepError, soften

_PROGRESS_SECONDS = 0.1


class Trainer:
    """Takes steps from some weights, which are the start weights unless given."""

    def __init__(self, problem: Problem, settings: Settings, weights: Floats | None = None) -> None:
        self._problem = problem
        self._settings = settings
        self._solver = SOLVERS[settings.solver]
        self._objective = problem.objective(settings)
        if weights is None:
            weights = settings.start_weights(problem.dataset.feature_count + 1)
        self._here = self._objective.at(weights)

    def soften(self) -> None:
        self._here = soften(self._objective, self._here)

    def new_recording(self) -> Recording:
        """A recording whose iteration 0 is where the trainer stands."""
        problem, here = self._problem, self._here
        settled = self._stopping_rule()(math.inf, here)
        return Recording(
            problem.dataset,
            problem.scaling,
            (Change(0, self._settings),),
            here.weights[None],
            np.array([here.loss]),
            Ending.SETTLED if settled else None,
        )

    def advance(self, steps: int, seconds: float) -> Batch:
        """Take up to `steps` steps, and begin no further one once `seconds` have passed."""
        step, objective, settings, here = self._solver.step, self._objective, self._settings, self._here
        should_stop = self._stopping_rule()
        deadline = perf_counter() + seconds
        weights, losses, ending = [], [], None
        for _ in range(steps):
            previous_loss = here.loss
            try:
                here = step(objective, here, settings)
            except StepError:
                ending = Ending.STUCK
                break
            weights.append(here.weights)
            losses.append(here.loss)
            if should_stop(previous_loss, here):
                ending = Ending.SETTLED
                break
            if perf_counter() > deadline:
                break
        self._here = here
        rows = np.array(weights).reshape(len(losses), len(here.weights))
        is_done = ending is not None or len(losses) == steps
        return Batch(rows, np.array(losses), ending, self._problem.optimum() if is_done else None)

    def _stopping_rule(self) -> Callable[[float, Point], bool]:
        if self._settings.tolerance == 0:
            return lambda previous_loss, here: False
        if self._solver.comes_to_rest:
            return self._has_come_to_rest
        optimum = self._problem.optimum()
        goal = -math.inf if optimum.separable else converged_loss(optimum, self._settings)
        return lambda previous_loss, here: here.loss <= goal

    def _has_come_to_rest(self, previous_loss: float, here: Point) -> bool:
        if not is_at_rest(previous_loss, here):
            return False
        is_flat = here.gradient.dot(here.gradient) < 1e-16
        optimum = self._problem.optimum(resting=here if is_flat else None)
        return here.loss <= converged_loss(optimum, self._settings) or optimum.separable


def train(
    dataset: Dataset, settings: Settings, progress: Callable[[Recording], None] | None = None
) -> Recording:
    """A whole run, from the start weights to its end."""
    trainer = Trainer(Problem(dataset, settings), settings)
    recording = trainer.new_recording()
    if recording.is_finished:
        return recording.extended(trainer.advance(0, 0)._replace(ending=recording.ending))
    while not recording.is_finished:
        recording = recording.extended(
            trainer.advance(settings.iterations - recording.last, _PROGRESS_SECONDS)
        )
        if progress:
            progress(recording)
    return recording
