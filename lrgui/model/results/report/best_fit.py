"""The best fit of one model, found directly, and its statistics. Each is worked out when first asked for."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks, report_progress
from lrgui.common.messages import Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import NO_GROUP
from lrgui.model.results.inference import Inference, chi2_tail, contrasts, inference_of
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.report.goodness import (
    Groups,
    Influence,
    deciles,
    influence_of,
    table_rows,
    without_rounding,
)
from lrgui.model.results.report.refitting import Profile, RefitError, Refitter
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

_LEAST_GROUP_SIZE = 5  # below it, a test of fit does not follow the chi-squared distribution

_in_use: "WeakValueDictionary[object, BestFit]" = WeakValueDictionary()


class TermTest(NamedTuple):
    """The likelihood-ratio test for dropping a term."""

    term: str
    places: tuple[int, ...]  # of its weights
    df: int
    chi2: float
    p: float
    aic: float  # of the model without it


class FitTest(NamedTuple):
    test: str  # "deviance" or "hosmer-lemeshow"
    chi2: float
    df: int
    p: float | None  # None where the groups are too small for it to hold


class Measures(NamedTuple):
    df_residual: int
    bic: float
    mcfadden_r2: float
    nagelkerke_r2: float


class BestFit:
    """All of it is of the training rows. A statistic that would not be valid is None."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings, self.optimum = problem, settings, problem.optimum()
        self.dataset, self.training, self.layout = problem.dataset, problem.training, problem.layout
        start = Trainer.starting(problem, settings, problem.best_weights()).recording
        self.recording = replace(start, optimum=self.optimum)  # a run that stands at the best fit
        self.predictor = Predictor.at(self.recording, 0)
        self.inference: Inference | None = None if self.caveat else inference_of(problem, self.recording)
        _in_use[self.dataset, settings.model, settings.reference] = self

    @classmethod
    def shared(cls, dataset: Dataset, settings: Settings) -> "BestFit":
        """The one that somebody already holds for these points and this model, or else a new one."""
        known = _in_use.get((dataset, settings.model, settings.reference))
        return known or cls(Problem.shared(dataset, settings), settings)

    @property
    def caveat(self) -> Message | None:
        """Why there are no standard errors, intervals or tests."""
        if self.settings.is_penalized:
            return Message("A penalty shrinks the weights, so standard errors, tests and AIC do not hold.")
        if self.optimum.separable:
            return Message(
                "Some points are separable, so there is no best fit and no test: "
                "this is a lightly penalized fit."
            )
        if not self.optimum.is_found:
            return Message("Rounding hides where the best fit is, so there are no standard errors or tests.")
        if not self.optimum.unique:
            return Message(
                "A term is constant or repeats others, so other weights fit as well and there are no tests."
            )
        return None

    @property
    def has_trials(self) -> bool:
        return self.training.groups is not None

    @property
    def free_weights(self) -> int:
        return (len(self.layout.classes) - 1) * self.layout.width

    @property
    def mean_loss(self) -> float:
        return float(self.recording.loss[0]) - self.problem.objective.penalty.value(self.predictor.weights)

    @cached_property
    def rows(self) -> float:
        """With trials the groups, and with counts the rows written out."""
        return self.training.row_count if self.has_trials else self.problem.objective.n

    @cached_property
    def measures(self) -> Measures | None:
        if self.inference is None:
            return None
        n, weights, gain = self.problem.objective.n, self.free_weights, self.inference.likelihood_ratio
        null = gain + 2 * n * self.optimum.loss  # the null deviance of the rows written out
        outcomes = self.rows * (len(self.layout.classes) - 1 if self.has_trials else 1)
        bic = self.inference.aic + weights * (math.log(self.rows) - 2)
        return Measures(
            round(outcomes) - weights, bic, gain / null, math.expm1(-gain / n) / math.expm1(-null / n)
        )

    @cached_property
    def term_tests(self) -> list[TermTest] | None:
        """As R's `drop1`: a category goes as a whole, and a term inside an interaction is not dropped."""
        if self.inference is None:
            return None
        groups = [group for group in self.problem.transform.terms.groups if group.can_drop]
        classes = [self.layout.classes.index(label) for label in self.inference.contrasts]
        tests: list[TermTest] = []
        for name, places, _ in groups:
            report_progress(len(tests) / len(groups))
            constraints = self._constraints[np.ix_(classes, places)].reshape(-1, self.layout.size)
            try:
                df, chi2 = len(constraints), self._refitter.rise_without(constraints)
            except RefitError:
                return None
            aic = self.inference.aic + chi2 - 2 * df
            tests.append(TermTest(name, tuple(places), df, chi2, chi2_tail(chi2, df), aic))
        return tests

    @cached_property
    def profile_intervals(self) -> dict[int, list[tuple[float, float]]] | None:
        """For each contrast: the terms, then the intercept, in log-odds."""
        if self.inference is None:
            return None
        intervals: dict[int, list[tuple[float, float]]] = {label: [] for label in self.inference.contrasts}
        for label, ends in intervals.items():
            for constraint in self._constraints[self.layout.classes.index(label)]:
                report_progress(sum(map(len, intervals.values())) / self.free_weights)
                try:
                    ends.append(self._refitter.interval(constraint))
                except RefitError:
                    return None
        return intervals

    def profile(self, label: int, place: int) -> Profile | None:
        """Of the weight at this place, in the contrast of `label` with the reference. Needs `inference`."""
        try:
            return self._refitter.profile(self._constraints[self.layout.classes.index(label), place])
        except RefitError:
            return None

    @cached_property
    def calibration(self) -> dict[int, Groups]:
        """The groups of the test of fit, by each class's place in the layout. Of two, only the second's."""
        places = range(self.layout.is_binary, len(self.layout.classes))
        if self.has_trials:
            return dict.fromkeys(places, self._row_groups)
        counts = self.training.point_counts
        return {place: self._groups(deciles(self.probabilities[place], counts)) for place in places}

    @cached_property
    def goodness_of_fit(self) -> FitTest | None:
        if self.inference is None or self.measures is None:
            return None
        groups = self.calibration[1]
        if self.has_trials:
            test, chi2, df = "deviance", max(self.inference.deviance, 0.0), self.measures.df_residual
        elif self.layout.is_binary and not self._is_saturated:
            test, chi2, df = "hosmer-lemeshow", groups.pearson_chi2, len(groups.sizes) - 2
        else:
            return None
        holds = np.median(groups.sizes) >= _LEAST_GROUP_SIZE
        return FitTest(test, chi2, df, chi2_tail(chi2, df) if holds else None) if df > 0 else None

    @cached_property
    def influence(self) -> Influence | None:
        if self.inference is None or not self.layout.is_binary:
            return None
        first = table_rows(self.training)[0]
        variances = np.concatenate(
            [self.variances(self.training.x[first[block]])[1] for block in blocks(len(first))]
        )
        points = self.problem.split.training_rows[first]
        return influence_of(points, self._row_groups, variances, self.free_weights)

    def points_of_row(self, point: int) -> Rows:
        """The dataset's points that are one row of the table with this one: with trials, a point a class."""
        groups = self.dataset.groups
        if groups is None or groups[point] == NO_GROUP:
            return np.array([point])
        return np.flatnonzero(groups == groups[point])

    def variances(self, x: Floats) -> Floats:
        """Of each class's log-odds against the rest, by the delta method. Needs `inference`."""
        columns = self.problem.transform.columns(x)
        if self.layout.is_binary:
            return np.tile(((self._factor @ columns) ** 2).sum(axis=0), (2, 1))
        z, changes, variances = self.predictor.scores(x), self.layout.shaped(self._factor) @ columns, []
        for place in range(len(z)):
            shares = self.layout.loss.probabilities(np.delete(z, place, axis=0))  # among the other classes
            change = changes[:, place] - (np.delete(changes, place, axis=1) * shares).sum(axis=1)
            variances.append((change**2).sum(axis=0))
        return np.array(variances)

    @property
    def _is_saturated(self) -> bool:
        """With a weight for each distinct row, the model meets every group exactly, and no test can fail."""
        return len(np.unique(without_rounding(self.probabilities[1]))) <= self.free_weights

    @cached_property
    def _factor(self) -> Floats:
        return self.problem.covariance_factor(self.optimum.weights)

    @cached_property
    def _refitter(self) -> Refitter:
        return Refitter(self._standardized)

    @cached_property
    def _standardized(self) -> Problem:
        """Refits are done here, since on raw features rounding can drown a rise in the deviance."""
        if self.settings.standardize:
            return self.problem
        return Problem(self.dataset, replace(self.settings, standardize=True, start="zeros"))

    @cached_property
    def _constraints(self) -> Floats:
        """For each class and term, the row that gives its contrast from the standardized weights."""
        assert self.inference is not None
        conversion = self._standardized.transform.conversion_to(self.problem.transform)
        units = np.asarray(np.kron(np.eye(self.layout.row_count), conversion.T), np.float64)
        return contrasts(self.problem, units, self.inference.reference)

    @cached_property
    def probabilities(self) -> Floats:
        """A row for each class, and a column for each training point."""
        return self.predictor.class_probabilities(self.training.x)

    @cached_property
    def _row_groups(self) -> Groups:
        return self._groups(table_rows(self.training)[1])

    def _groups(self, places: Rows) -> Groups:
        y = self.problem.objective.y.astype(np.intp)
        return Groups.of(places, y, self.training.point_counts, self.probabilities)
