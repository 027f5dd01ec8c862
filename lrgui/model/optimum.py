"""The best fit that exists, against which every run is judged."""

import math
from dataclasses import dataclass

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.objective import Objective, Point
from lrgui.model.separation import TIE, is_separable
from lrgui.model.solvers import LN2, newton

_MAX_STEPS = 500
_WORTH_SAMPLING = 50_000  # rows
_SAMPLE_STRIDE = 17  # a prime, so that labels which alternate are still both sampled


@dataclass(frozen=True, eq=False)
class Optimum:
    """When the points are separable there is none, and the fields say where the search gave up."""

    separable: bool
    loss: float
    weights: Floats  # as the solver sees them
    curvature: Floats | None = None  # the Hessian of the summed loss, if the optimum is unique
    back: Floats | None = None  # from the curvature's coordinates to the solver's, where they differ

    def covariance_factor(self) -> Floats | None:
        """F such that F'F is the covariance of the solver's weights."""
        if self.curvature is None:
            return None
        values, vectors = np.linalg.eigh(self.curvature)
        if values[0] <= 0:
            return None
        factor: Floats = (vectors / np.sqrt(values)).T
        return factor if self.back is None else factor @ self.back.T


def is_at_rest(previous_loss: float, here: Point) -> bool:
    """Whether Newton's last step or its next, measured by the curvature, is too small to matter."""
    if abs(previous_loss - here.loss) <= 1e-11:
        return True
    return here.direction is not None and here.gradient.dot(here.direction) <= 1e-18


def minimize(objective: Objective, resting: Point | None = None) -> tuple[Point, bool]:
    """The lowest point, and whether the data is separable. `resting` is where Newton has already come to rest."""
    rows = objective.design.shape[1]
    unpenalized = objective.penalty is None
    here = resting or objective.at(_first_guess(objective))
    for _ in range(0 if resting else _MAX_STEPS):
        if unpenalized and here.loss * rows < LN2:
            break
        previous, here = here, newton(objective, here)
        if is_at_rest(previous.loss, here):
            break
    return here, unpenalized and _has_no_minimum(objective, here)


def _first_guess(objective: Objective) -> Floats:
    size, rows = objective.design.shape
    if rows >= _WORTH_SAMPLING:
        sample = objective.design[:, ::_SAMPLE_STRIDE].copy()
        point, separable = minimize(
            Objective(sample, curved=True, penalty=objective.penalty, poll=objective.poll)
        )
        if not separable:
            return point.weights
    return np.zeros(size)


def _has_no_minimum(objective: Objective, lowest: Point) -> bool:
    size, rows = objective.design.shape
    if lowest.loss * rows < LN2:  # one point on the wrong side would cost ln 2 by itself
        return True
    # Along a separating direction the curvature is at most TIE times the farthest point's distance.
    assert lowest.hessian is not None
    if np.linalg.eigvalsh(lowest.hessian)[0] > TIE * math.sqrt(rows * size):
        return False
    return is_separable(objective.design, objective.poll)
