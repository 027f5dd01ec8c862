"""The table that R prints for a logistic regression: Wald tests and intervals."""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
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


def standard_errors(recording: Recording, iteration: int) -> Floats | None:
    """None unless an unpenalized run has converged to a unique optimum."""
    if (
        not recording.optimum
        or recording.settings.is_penalized
        or recording.status_at(iteration) != Status.CONVERGED
    ):
        return None
    factor = recording.optimum.covariance_factor()
    if factor is None:
        return None
    errors: Floats = np.linalg.norm(recording.transform.written(factor), axis=0)
    return errors


def estimates(weights: Floats, errors: Floats) -> list[Estimate]:
    z = weights / errors
    with np.errstate(over="ignore"):
        odds = np.exp([weights, weights - _Z_95 * errors, weights + _Z_95 * errors])
    p = [math.erfc(abs(value) / math.sqrt(2)) for value in z]
    return [Estimate(*map(float, row)) for row in zip(weights, errors, z, p, *odds, strict=True)]


def table_at(recording: Recording, iteration: int) -> list[Estimate] | Message:
    """The optimum's table once the run has reached it, or else what it takes to get one.

    The estimates are the optimum's own, since a run that has converged may still differ in their third digit.
    """
    optimum = recording.optimum
    if recording.settings.is_penalized:
        return Message("Set L1 and L2 to 0 to get standard errors and p-values.")
    if optimum and optimum.separable:
        return Message("Standard errors need overlapping colors: separable points have no optimum.")
    if optimum and optimum.covariance_factor() is None:
        return Message("Standard errors need a unique optimum: drop a constant or redundant term.")
    errors = standard_errors(recording, iteration)
    if optimum is None or errors is None:
        return Message("Run until it converges, or tick Live fit, to get standard errors and p-values.")
    return estimates(recording.transform.written(optimum.weights), errors)
