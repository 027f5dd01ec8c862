"""What R prints for a logistic regression: Wald tests and intervals, the deviance, and AIC."""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.names import place_of
from lrgui.model.data.table import NO_GROUP
from lrgui.model.loss.layout import Layout
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording, Status

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    estimate: float
    standard_error: float
    z: float
    p: float
    odds_ratio: float
    lowest: float  # of the odds ratio's 95% interval
    highest: float

    @classmethod
    def of(cls, weight: float, error: float) -> "Estimate":
        with np.errstate(over="ignore"):
            odds = np.exp([weight, weight - Z_95 * error, weight + Z_95 * error]).tolist()
        return cls(weight, error, weight / error, math.erfc(abs(weight / error) / math.sqrt(2)), *odds)


class Inference(NamedTuple):
    """Of the exact optimum, from the training rows."""

    reference: int  # the label that the others are contrasted with; of two classes, the negative one
    contrasts: dict[int, list[Estimate]]  # for each other label: the terms, then the intercept
    deviance: float
    null_deviance: float  # of the model with intercepts alone
    aic: float
    degrees_of_freedom: int  # of the likelihood-ratio test against that model

    @property
    def likelihood_ratio(self) -> float:
        return max(self.null_deviance - self.deviance, 0.0)

    @property
    def p(self) -> float:
        """Of the likelihood-ratio test."""
        return chi2_tail(self.likelihood_ratio, self.degrees_of_freedom)


def chi2_tail(chi2: float, df: int) -> float:
    """The p-value of a chi-squared test. For whole degrees it is a finite sum, which spares SciPy."""
    half, is_odd = chi2 / 2, df % 2
    if half <= 0 or not df:
        return 1.0
    powers = np.arange(df // 2) + is_odd / 2
    log_factorials = np.array([math.lgamma(power + 1) for power in powers.tolist()])
    tail = float(np.exp(powers * math.log(half) - half - log_factorials).sum())
    return min(tail + is_odd * math.erfc(math.sqrt(half)), 1.0)


def why_no_inference(recording: Recording, iteration: int) -> Message | None:
    """What it takes to get standard errors, unless an unpenalized run has converged to a unique optimum."""
    optimum = recording.optimum
    if recording.settings.is_penalized:
        return Message("Set L1 and L2 to 0 to get standard errors and p-values.")
    if optimum and optimum.separable:
        return Message("Standard errors need overlapping classes: separable points have no optimum.")
    if optimum and not optimum.is_found:
        return Message("There are no standard errors, because rounding hides where the optimum is.")
    if optimum and not optimum.unique:
        return Message("Standard errors need a unique optimum: drop a constant or redundant term.")
    if optimum is None or recording.status_at(iteration) is not Status.CONVERGED:
        return Message("Run until it converges to get standard errors and p-values.")
    return None


def inference_of(problem: Problem, recording: Recording) -> Inference:
    """For a run that `why_no_inference` has nothing against."""
    assert recording.optimum is not None
    layout, weights = recording.layout, recording.optimum.weights
    reference = reference_class(recording.dataset, layout, recording.settings.reference)
    estimates = contrasts(problem, weights[None], reference)[..., 0]
    errors = np.linalg.norm(contrasts(problem, problem.covariance_factor(weights), reference), axis=-1)
    table = {
        label: list(map(Estimate.of, estimates[place].tolist(), errors[place].tolist()))
        for place, label in enumerate(layout.classes)
        if label != reference
    }
    totals = np.array([count for count in problem.training.class_counts if count], dtype=np.float64)
    fitted = 2 * problem.objective.n * recording.optimum.loss
    null = -2 * float(totals @ np.log(totals / totals.sum()))
    saturated, orderings = _group_terms(problem.training)
    aic = fitted - 2 * orderings + 2 * len(table) * layout.width
    return Inference(
        reference, table, fitted - saturated, null - saturated, aic, len(table) * (layout.width - 1)
    )


def contrasts(problem: Problem, weights: Floats, reference: int) -> Floats:
    """Sets of the solver's weights, as written and less the reference's. Shaped (class, term, set)."""
    layout = problem.layout
    rows = layout.by_class(np.moveaxis(problem.transform.written(layout.shaped(weights)), 0, -1))
    differences: Floats = rows - rows[layout.classes.index(reference)]
    return differences


def reference_class(dataset: Dataset, layout: Layout, name: str | None) -> int:
    """The label of the class with this name; by default, and always among two classes, the first."""
    if name is None or layout.is_binary:
        return layout.classes[0]
    if (label := place_of(name, dataset.class_names)) is None:
        names = ", ".join(dataset.class_names[label] for label in layout.classes)
        raise InputError(
            "The reference {name} is no class. The classes are: {names}.", name=name, names=names
        )
    return label if label in layout.classes else layout.classes[0]  # its points may have been erased


def _group_terms(training: Dataset) -> tuple[float, float]:
    """For grouped outcomes: twice the loss of a model that fits each group exactly, and the log of the number
    of orders in which the groups' events can come. R counts both; for single outcomes they are 0."""
    if training.groups is None or training.counts is None:
        return 0.0, 0.0
    is_grouped = training.groups != NO_GROUP
    counts = training.counts[is_grouped]
    _, groups = np.unique(training.groups[is_grouped], return_inverse=True)
    trials = np.bincount(groups, counts)
    orderings = sum(map(math.lgamma, (trials + 1).tolist())) - sum(map(math.lgamma, (counts + 1).tolist()))
    return -2 * float(counts @ np.log(counts / trials[groups])), orderings
