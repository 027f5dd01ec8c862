"""The numbers of one step, got by having the solver take it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.loss.binary import sigmoid
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers.equations import NewtonEquations
from lrgui.model.solvers.step import StepError
from lrgui.model.training.loop import state_at, take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

MOST_WEIGHTS = 6
MOST_SELECTED = 6
_ALL_POINTS = 10  # so few are all shown
_FIRST_POINTS = 5


@dataclass(frozen=True, eq=False)
class Working:
    """One step, and the points that are shown of it. Arrays for points follow `rows`."""

    recording: Recording
    iteration: int
    here: Evaluation
    memory: dict[str, Any]
    there: Evaluation | None  # None if the step cannot be taken
    notes: dict[str, Any]
    direction: Floats | None  # Newton's
    unpenalized: Objective  # of the summed rows
    training_count: int
    summed_count: int
    rows: Rows  # of the dataset: those that are summed, then selected ones that are not
    shown_count: int  # how many of `rows` are summed

    @property
    def settings(self) -> Settings:
        return self.recording.settings_at(self.iteration)

    @cached_property
    def gradient(self) -> Floats:
        """The one that the step uses."""
        used: Floats = self.notes.get("g", self.here.gradient)
        return used if self.settings.l2 else self.mean_gradient

    @cached_property
    def mean_gradient(self) -> Floats:
        return self._without_noise(
            self.unpenalized.evaluate(self.here.weights).gradient, abs(self.residuals), abs(self.inputs)
        )

    @cached_property
    def mean_hessian(self) -> Floats:
        sizes = abs(self.inputs[:, :, None] * self.inputs[:, None])
        return self._without_noise(self.unpenalized.hessian(self.here.weights), self.curvatures, sizes)

    @property
    def hessian(self) -> Floats:
        return self.mean_hessian + np.diag(
            self.recording.layout.is_term() * self.settings.l2 / self.training_count
        )

    @cached_property
    def shown_weights(self) -> list[int]:
        last = len(self.here.weights) - 1
        return [*range(min(last, MOST_WEIGHTS - 1)), last]

    @property
    def shows_all_weights(self) -> bool:
        return len(self.here.weights) <= MOST_WEIGHTS

    @cached_property
    def x(self) -> Floats:
        return self.recording.dataset.x[self.rows]

    @cached_property
    def inputs(self) -> Floats:
        """What each weight multiplies: a row for each point, ending in the intercept's 1."""
        return self.recording.transform.columns(self.x).T

    @cached_property
    def z(self) -> Floats:
        return Predictor.at(self.recording, self.iteration).scores(self.x)

    @cached_property
    def residuals(self) -> Floats:
        """p - y, with its digits kept where p is nearly y."""
        return np.where(self.recording.dataset.y[self.rows], -sigmoid(-self.z), sigmoid(self.z))

    @cached_property
    def curvatures(self) -> Floats:
        return sigmoid(self.z) * sigmoid(-self.z)

    def _without_noise(self, means: Floats, factors: Floats, sizes: Floats) -> Floats:
        """Terms that cancel leave 1e-17 in float64, where a hand calculation gives 0."""
        rounding = 1e-15 * np.tensordot(factors[: self.shown_count], sizes[: self.shown_count], 1)
        return np.where(abs(means) * self.summed_count < rounding, 0.0, means)


def work_out(problem: Problem, recording: Recording, iteration: int, selection: Rows) -> Working:
    settings = recording.settings_at(iteration)
    objective = problem.objective_for(settings.solver)
    here, before = state_at(objective, recording, iteration)
    there: Evaluation | None
    try:
        there, after = take_step(objective, here, before, settings)
        notes = {name: value for name, value in after._asdict().items() if value is not None}
    except StepError:
        there, notes = None, {}
    direction = objective.direction(here).d if isinstance(objective, NewtonEquations) else None

    batch, whole = notes.get("batch"), problem.objective
    part = whole if batch is None else whole.of_rows(batch)
    unpenalized = Objective(part.design, part.y, part.counts, part.layout)

    training = problem.split.training_rows
    summed = training if batch is None else np.sort(training[batch])
    selected = selection[:MOST_SELECTED]
    is_summed = summed[np.searchsorted(summed, selected).clip(max=len(summed) - 1)] == selected
    shown = np.union1d(summed if len(summed) <= _ALL_POINTS else summed[:_FIRST_POINTS], selected[is_summed])
    rows = np.concatenate([shown, selected[~is_summed]])
    memory = {name: value for name, value in before._asdict().items() if isinstance(value, np.ndarray)}
    counts = len(training), len(summed)
    return Working(
        recording, iteration, here, memory, there, notes, direction, unpenalized, *counts, rows, len(shown)
    )
