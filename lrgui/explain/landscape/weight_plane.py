"""The plane of weights that the landscape shows: two named weights, or the plane that the path keeps to."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.explain.landscape.sample import shared_sample
from lrgui.model.loss.objective import Objective
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import StepError
from lrgui.model.training.loop import take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings

Axes = tuple[int, ...]  # the places of two weights, or none for the plane of the path

FEW_WEIGHTS = 3  # up to here, two named weights show nearly all that happens
_TRIAL_STEPS, _LEVEL = 300, 1e-7
_POINTS_JUDGED = 20


class WeightPlane(NamedTuple):
    """A spot is a pair of coordinates in it."""

    axes: Axes
    best: Floats  # the best weights, which lie in the plane
    center: Floats  # their spot
    directions: Floats  # a row for each axis, of length 1 and at a right angle to the other

    def weights_at(self, spots: Floats) -> Floats:
        weights: Floats = self.best - self.center @ self.directions + spots @ self.directions
        return weights

    def spots_of(self, weights: Floats) -> Floats:
        """The nearest spots in the plane."""
        spots: Floats = weights @ self.directions.T + (self.center - self.directions @ self.best)
        return spots


def named_plane(best: Floats, axes: Axes) -> WeightPlane:
    directions = np.eye(len(best))[list(axes)]
    return WeightPlane(axes, best, best[list(axes)], directions)


def plane_for(problem: Problem, axes: Axes, settings: Settings, start: Floats) -> WeightPlane:
    """For a run with these settings. A trial run on the sample tells its path, so the plane never moves."""
    best, layout = problem.best_weights(), problem.layout
    if axes and layout.is_binary:
        return named_plane(best, axes)
    with problem.computing():
        sample = shared_sample(problem)
        path = _trial_path(sample, settings, start)
        if not layout.is_binary:
            # Adding the same to each class's row leaves an optimum. Take the one that this run heads for.
            shift = layout.shaped(path[-1] - best).mean(axis=0)
            shift[:-1] *= not settings.is_penalized
            best = (layout.shaped(best) + shift).ravel()
        return (None if axes else _path_plane(sample, path, best)) or named_plane(best, axes or (0, 1))


def _trial_path(sample: Objective, settings: Settings, start: Floats) -> Floats:
    """A row of weights for each iteration, until the loss levels out or blows up."""
    solver = SOLVERS[settings.solver]
    path, state = [sample.evaluate(start)], solver.state()
    with suppress(StepError):
        for _ in range(_TRIAL_STEPS // 10 if solver.uses_hessian else _TRIAL_STEPS):
            following, state = take_step(sample, path[-1], state, settings)
            path.append(following)
            if abs(following.loss - path[-2].loss) < _LEVEL or following.loss > 10 * (1 + path[0].loss):
                break
    return np.array([each.weights for each in path])


def _path_plane(sample: Objective, path: Floats, best: Floats) -> WeightPlane | None:
    """Through the start, the best weights and a bend of the path. None if the path has no bend.

    Of several bends, it takes the one under which the contours tell the path's own losses most truly.
    """
    path = path[np.unique(np.geomspace(1, len(path), _POINTS_JUDGED).round().astype(int)) - 1]
    losses = np.array([sample.evaluate(weights).loss for weights in path])

    def error(plane: WeightPlane) -> float:
        """How far the rises and falls of the contours under the path are from those of its loss."""
        seen = [sample.evaluate(weights).loss for weights in plane.weights_at(plane.spots_of(path))]
        return float(abs(np.diff(seen - losses)).sum())

    planes = (_plane_through(path[0], best, bend) for bend in path[1:])
    return min(filter(None, planes), key=error, default=None)


def _plane_through(start: Floats, best: Floats, bend: Floats) -> WeightPlane | None:
    """The start at (0, 0), the best weights to its right and the bend above. None if they are in line."""
    q, r = np.linalg.qr(np.column_stack([best - start, bend - start]))
    if not abs(r.diagonal()).min() > 1e-9 * abs(r).max():
        return None
    directions = (q * np.sign(r.diagonal())).T
    return WeightPlane((), best, np.array([abs(r[0, 0]), 0.0]), directions)
