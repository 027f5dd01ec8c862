"""The numbers of one step, got by having the solver take it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.direction import NewtonState
from lrgui.model.solvers.step import StepError, TakenStep
from lrgui.model.training.loop import state_at, take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

MOST_TERMS = 7
_MOST_WEIGHTS = 30  # of all classes together; a longer page is slow to show
MOST_SELECTED = 6
_ALL_POINTS = 10  # so few are all listed
_FIRST_POINTS = 5


class Predictions(NamedTuple):
    """Each has a column for each of some points."""

    z: Floats  # a row of scores for each row of weights
    p: Floats  # a row of probabilities for each class
    losses: Floats
    residuals: Floats  # p - y, shaped like z


class Numbers:
    """One step, and the points that are listed of it.

    An array for points follows `rows`. One for classes has a row for each row of weights.
    """

    def __init__(self, problem: Problem, recording: Recording, iteration: int, selection: Rows) -> None:
        self.recording, self.settings = recording, recording.settings_at(iteration)
        self.dataset, self.transform, self.layout = recording.dataset, recording.transform, recording.layout
        self.solver, self.objective = SOLVERS[self.settings.solver], problem.objective
        self.current, self.state = state_at(self.objective, recording, iteration)
        self.candidate: Evaluation | None  # None if the step cannot be taken
        try:
            self.candidate, self.new_state = take_step(
                self.objective, self.current, self.state, self.settings
            )
        except StepError:
            self.candidate, self.new_state = None, self.state
        is_newton = self.candidate and isinstance(self.new_state, NewtonState)
        self.shortcut = self.new_state.direction.shortcut if is_newton else None

        self.batch: Rows | None = (
            self.new_state.batch if self.solver.uses_batches and self.candidate else None
        )
        self.summed = self.objective if self.batch is None else self.objective.of_rows(self.batch)
        summed_rows = problem.split.training_rows
        if self.batch is not None:
            summed_rows = np.sort(summed_rows[self.batch])
        self.rows, self.unsummed = _rows_to_list(summed_rows, selection[:MOST_SELECTED])
        width = min(self.layout.width, MOST_TERMS + 1, _MOST_WEIGHTS // self.layout.row_count)
        self.terms = list(range(width - 1))  # those that are shown
        self.shows_all_terms = len(self.terms) == self.layout.width - 1

    @cached_property
    def step(self) -> TakenStep[object]:
        weights, l2 = self.current.weights, self.objective.penalty.l2
        g = self.mean_gradient.ravel() + (0 if l2 is None else l2 * weights)
        H = np.empty(0)
        if self.shortcut and self.shortcut.H.size:
            H = self.shortcut.H
        elif self.solver.uses_hessian:
            H = self.mean_hessian + (0 if l2 is None else np.diag(l2))
        new_weights, l1 = (self.candidate or self.current).weights, self.settings.l1 / self.objective.n
        return TakenStep(
            weights, new_weights, self.state, self.new_state, g, H, self.settings.learning_rate, l1
        )

    def by_class(self, weights: Floats) -> Floats:
        return weights.reshape(self.layout.row_count, -1)

    def inputs_of(self, rows: Rows) -> Floats:
        """What each weight multiplies: a row for each point, ending in the intercept's 1."""
        return self.transform.columns(self.dataset.x[rows]).T

    def predictions_of(self, rows: Rows) -> Predictions:
        layout, loss = self.layout, self.layout.loss
        z = Predictor(self.transform, layout, self.current.weights).scores(self.dataset.x[rows])
        targets = loss.targets(layout.own_labels(self.dataset.y[rows]), len(layout.classes))
        losses, residuals = loss.losses_and_residuals(z, targets)
        return Predictions(np.atleast_2d(z), loss.probabilities(z), losses, np.atleast_2d(residuals))

    @cached_property
    def listed(self) -> Rows:
        """`rows`, then those of `unsummed` that get a prediction."""
        return np.append(self.rows, self.unsummed[~np.isnan(self.inputs_of(self.unsummed)[:, -1])])

    @cached_property
    def counts(self) -> Floats:
        return self.counts_of(self.rows)

    def counts_of(self, rows: Rows) -> Floats:
        """How often each stands in the sums. A test split takes a part of each count."""
        counts, held_out = self.dataset.counts, self.recording.split.test_counts
        if counts is None:
            return np.ones(len(rows))
        return counts[rows] if held_out is None else counts[rows] - held_out[rows]

    @cached_property
    def mean_loss(self) -> float:
        """Of all training points, without the penalty."""
        return self._unpenalized(self.objective).loss

    @cached_property
    def mean_gradient(self) -> Floats:
        residuals = self.predictions_of(self.rows).residuals
        sizes = abs(residuals * self.counts) @ abs(self.inputs_of(self.rows))
        return self._without_noise(self.by_class(self._unpenalized(self.summed).gradient), sizes)

    @cached_property
    def mean_hessian(self) -> Floats:
        z = self.predictions_of(self.rows).z
        inputs = abs(self.inputs_of(self.rows)).T * np.sqrt(self.counts)
        sizes = abs(self.layout.loss.hessian(inputs, z[0] if self.layout.is_binary else z))
        return self._without_noise(_without_penalty(self.objective).hessian(self.current.weights), sizes)

    def _unpenalized(self, objective: Objective) -> Evaluation:
        if objective is self.objective and objective.penalty.is_none:
            return self.current
        return _without_penalty(objective).evaluate(self.current.weights)

    def _without_noise(self, means: Floats, sizes: Floats) -> Floats:
        """Terms that cancel leave 1e-17 in float64, where a hand calculation gives 0."""
        return np.where(abs(means) * self.summed.n < 1e-15 * sizes, 0.0, means)


def _rows_to_list(summed: Rows, selected: Rows) -> tuple[Rows, Rows]:
    """The first and the selected of the `summed` rows; and the selected rows that are in no sum."""
    is_summed = summed[np.searchsorted(summed, selected).clip(max=len(summed) - 1)] == selected
    first = summed if len(summed) <= _ALL_POINTS else summed[:_FIRST_POINTS]
    return np.union1d(first, selected[is_summed]), selected[~is_summed]


def _without_penalty(objective: Objective) -> Objective:
    if objective.penalty.is_none:
        return objective
    return Objective(objective.design, objective.y, objective.counts, objective.layout)
