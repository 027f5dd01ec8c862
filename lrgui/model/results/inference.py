"""What R prints for a logistic regression: Wald tests and intervals, the deviance, and AIC."""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError, Message
from lrgui.model.data.dataset import NO_GROUP, Dataset
from lrgui.model.data.labels import label_key
from lrgui.model.loss.layout import Layout
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording, Status

_Z_95 = 1.959963984540054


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
            odds = np.exp([weight, weight - _Z_95 * error, weight + _Z_95 * error]).tolist()
        return cls(weight, error, weight / error, math.erfc(abs(weight / error) / math.sqrt(2)), *odds)


class Inference(NamedTuple):
    """Of the exact optimum, from the training rows."""

    reference: (
        int  # the dataset's label that the others are contrasted with; of two classes, the negative one
    )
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
        """Of the likelihood-ratio test: the upper tail of chi-squared, a finite sum for whole degrees."""
        half, is_odd = self.likelihood_ratio / 2, self.degrees_of_freedom % 2
        if not (half and self.degrees_of_freedom):
            return 1.0
        powers = (each + is_odd / 2 for each in range(self.degrees_of_freedom // 2))
        tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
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
        return Message("Run until it converges, or tick Live fit, to get standard errors and p-values.")
    return None


def inference_of(problem: Problem, recording: Recording) -> Inference:
    """For a run that `why_no_inference` has nothing against."""
    assert recording.optimum is not None
    layout, transform, weights = recording.layout, recording.transform, recording.optimum.weights
    reference = reference_class(recording.dataset, layout, recording.settings.reference)

    def contrasts(flat: Floats) -> Floats:
        """One set of weights or many, as a row for each class less the reference's."""
        rows = layout.by_class(np.moveaxis(transform.written(layout.shaped(flat)), 0, -1))
        differences: Floats = rows - rows[layout.classes.index(reference)]
        return differences

    estimates, errors = (
        contrasts(weights[None])[..., 0],
        np.linalg.norm(contrasts(problem.covariance_factor(weights)), axis=-1),
    )
    table = {
        label: list(map(Estimate.of, estimates[place].tolist(), errors[place].tolist()))
        for place, label in enumerate(layout.classes)
        if label != reference
    }
    totals = np.array([count for count in problem.training.class_counts if count], dtype=np.float64)
    fitted, null = (
        2 * problem.objective.n * recording.optimum.loss,
        -2 * float(totals @ np.log(totals / totals.sum())),
    )
    saturated, orderings = _group_terms(problem.training)
    aic = fitted - 2 * orderings + 2 * len(table) * layout.width
    return Inference(
        reference, table, fitted - saturated, null - saturated, aic, len(table) * (layout.width - 1)
    )


def reference_class(dataset: Dataset, layout: Layout, name: str | None) -> int:
    """The label of the class with this name; by default, and always among two classes, the first."""
    keys = list(map(label_key, dataset.class_names))
    if name is None or layout.is_binary:
        return layout.classes[0]
    if label_key(name) not in keys:
        names = ", ".join(dataset.class_names[label] for label in layout.classes)
        raise InputError(
            "The reference {name} is no class. The classes are: {names}.", name=name, names=names
        )
    label = keys.index(label_key(name))
    return label if label in layout.classes else layout.classes[0]  # its points may have been erased


def _group_terms(training: Dataset) -> tuple[float, float]:
    """For grouped outcomes: twice the loss of a model that fits each group exactly, and the log of the number
    of orders in which the groups' events can come. R counts both; for single outcomes they are 0."""
    if training.groups is None or training.counts is None:
        return 0.0, 0.0
    is_grouped = training.groups != NO_GROUP
    counts, groups = (
        training.counts[is_grouped],
        np.unique(training.groups[is_grouped], return_inverse=True)[1],
    )
    trials = np.bincount(groups, counts)
    orderings = sum(map(math.lgamma, (trials + 1).tolist())) - sum(map(math.lgamma, (counts + 1).tolist()))
    return -2 * float(counts @ np.log(counts / trials[groups])), orderings
