"""The best fit that exists, against which every run is judged."""

import math
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.directions import has_eigenvalues_above
from lrgui.model.loss.objective import Objective, Point
from lrgui.model.solvers.newton import newton
from lrgui.model.solvers.step import LN2
from lrgui.model.training.refining import refined
from lrgui.model.training.separation import TIE, is_separable

_MAX_STEPS = 500
_BLURRED = 1e-13  # a curvature this far below the largest is mostly rounding
_WORTH_SAMPLING = 50_000  # rows
_SAMPLE_STRIDE = 17  # a prime, so that labels which alternate are still both sampled


class Optimum(NamedTuple):
    """When the points are separable there is none, and the fields say where the search gave up."""

    separable: bool
    unique: bool  # false when a term is constant or repeats others
    loss: float
    weights: Floats  # as the solver sees them
    curvature: Floats  # the Hessian of the summed loss, in well-conditioned coordinates
    back: Floats | None  # from those coordinates to the solver's, where they differ

    def covariance_factor(self) -> Floats | None:
        """F such that F'F is the covariance of the solver's weights, where that exists."""
        values, vectors = np.linalg.eigh(self.curvature)
        if self.separable or not self.unique or values[0] <= 0:
            return None
        factor: Floats = (vectors / np.sqrt(values)).T
        return factor if self.back is None else factor @ self.back.T


def is_at_rest(previous_loss: float, here: Point) -> bool:
    """Whether Newton's last step or its next, measured by the curvature, is too small to matter."""
    return here.slope <= 1e-18 or abs(previous_loss - here.loss) <= 1e-11


def minimize(objective: Objective, resting: Point | None = None) -> tuple[Point, bool]:
    """The lowest point, and whether the data is separable. `resting` is where Newton already came to rest."""
    unpenalized = objective.penalty.is_none
    here = resting or objective.at(_first_guess(objective))
    for _ in range(0 if resting else _MAX_STEPS):
        if unpenalized and here.loss * objective.rows < LN2:
            break
        previous, (here, _notes) = here, newton(objective, here, {}, None)
        if is_at_rest(previous.loss, here):
            break
    return _judged(objective, here) if unpenalized else (here, False)


def _first_guess(objective: Objective) -> Floats:
    if objective.rows >= _WORTH_SAMPLING:
        point, separable = minimize(objective.of_rows(slice(None, None, _SAMPLE_STRIDE), curved=True))
        if not separable:
            return point.weights
    return np.zeros(len(objective.design))


def _judged(objective: Objective, lowest: Point) -> tuple[Point, bool]:
    if lowest.loss * objective.rows < LN2:  # one point on the wrong side would cost ln 2 by itself
        return lowest, True
    # Along a separating direction the curvature is at most TIE times the farthest point's distance.
    assert lowest.hessian is not None
    if has_eigenvalues_above(lowest.hessian, TIE * math.sqrt(objective.design.size)):
        return lowest, False
    if is_separable(objective.design, objective.poll):
        return lowest, True
    curvatures = np.linalg.eigvalsh(lowest.hessian)
    return refined(objective, lowest) if curvatures[0] < _BLURRED * curvatures[-1] else lowest, False
