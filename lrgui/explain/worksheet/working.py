"""The numbers of one step, got by having the solver take it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.loss.objective import Objective, Point
from lrgui.model.results.predictor import Predictor, sigmoid
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import Notes, StepError
from lrgui.model.training.loop import check_step, state_at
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
    here: Point
    memory: Notes
    there: Point | None  # None if the step cannot be taken
    notes: Notes
    data_term: Point  # the means over the summed rows, without the L2 penalty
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
        return self._without_noise(self.data_term.gradient, abs(self.residuals), abs(self.inputs))

    @cached_property
    def mean_hessian(self) -> Floats:
        assert self.data_term.hessian is not None
        sizes = abs(self.inputs[:, :, None] * self.inputs[:, None])
        return self._without_noise(self.data_term.hessian, self.curvatures, sizes)

    @property
    def hessian(self) -> Floats:
        assert self.here.hessian is not None
        return self.here.hessian if self.settings.l2 else self.mean_hessian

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
        return np.column_stack([self.recording.transform.columns(self.x).T, np.ones(len(self.rows))])

    @cached_property
    def z(self) -> Floats:
        return Predictor(self.recording.transform, self.here.weights).scores(self.x)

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
    solver = SOLVERS[settings.solver]
    here, memory = state_at(problem, recording, iteration)
    there: Point | None
    try:
        there, notes = solver.step(problem.objective(settings), here, memory, settings)
        check_step(here, there)
    except StepError:
        there, notes = None, {}

    batch = notes.get("batch")
    data_term = here if batch is None else here._replace(gradient=notes["g"])
    if settings.l2:  # summed again, since taking a large penalty off would leave no digits
        design = (problem.direct if batch is None else problem.direct.of_rows(batch)).design
        data_term = Objective(design, curved=solver.uses_hessian, poll=problem.direct.poll).at(here.weights)

    training = np.arange(len(problem.y)) if problem.is_test is None else np.flatnonzero(~problem.is_test)
    summed = training if batch is None else np.sort(training[batch])
    selected = selection[:MOST_SELECTED]
    is_summed = summed[np.searchsorted(summed, selected).clip(max=len(summed) - 1)] == selected
    shown = np.union1d(summed if len(summed) <= _ALL_POINTS else summed[:_FIRST_POINTS], selected[is_summed])
    rows = np.concatenate([shown, selected[~is_summed]])
    return Working(
        recording,
        iteration,
        here,
        memory,
        there,
        notes,
        data_term,
        len(training),
        len(summed),
        rows,
        len(shown),
    )
