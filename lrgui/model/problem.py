"""A dataset as the solver sees it."""

from functools import cached_property

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.basis import Basis, Rebased, decorrelate
from lrgui.model.dataset import CANVAS_RANGE, Dataset
from lrgui.model.objective import BLOCK_ROWS, Objective, Point, Poll, Surface, keep_going
from lrgui.model.optimum import Optimum, minimize
from lrgui.model.scaling import Scaling, standardize_in_place
from lrgui.model.settings import Settings
from lrgui.model.solvers import SOLVERS

_CANVAS_CENTER = sum(CANVAS_RANGE) / 2
_CANVAS_SCALE = 2.0
_LIGHT_L2 = 0.1


class Problem:
    """Holds the working copies of the table, so it belongs to one thread."""

    def __init__(self, dataset: Dataset, settings: Settings, poll: Poll = keep_going) -> None:
        dataset.require_both_classes()
        settings.check_fits(dataset.feature_count)
        self.dataset = dataset
        self._poll = poll
        self._optimum: Optimum | None = None

        design = self._columns()
        standard = standardize_in_place(design[:-1])
        design[:-1] *= design[-1]
        design, self._basis = decorrelate(design, standard, poll)
        self._conditioned = Objective(design, curved=True, poll=poll)

        if settings.standardize and not dataset.placed:
            self.scaling = standard
        else:
            fixed = (_CANVAS_CENTER, _CANVAS_SCALE) if settings.standardize else ()
            self.scaling = Scaling.uniform(dataset.feature_count, *fixed)
            rescaled = Basis(self.scaling.conversion_to(standard), standard.conversion_to(self.scaling))
            self._basis = self._basis.after(rescaled) if self._basis else rescaled

    def objective(self, settings: Settings) -> Surface:
        if not SOLVERS[settings.solver].uses_hessian:
            return self._direct
        return Rebased(self._conditioned, self._basis) if self._basis else self._conditioned

    def optimum(self, resting: Point | None = None) -> Optimum:
        """Found once. `resting` is where Newton's method came to rest, which saves the search."""
        if self._optimum is None:
            basis = self._basis
            lowest, separable = minimize(self._conditioned, None if basis else resting)
            unique = not separable and (basis is None or basis.is_complete)
            assert lowest.hessian is not None
            self._optimum = Optimum(
                separable,
                lowest.loss,
                self._to_solver(lowest.weights),
                lowest.hessian * len(self.dataset) if unique else None,
                basis.back if basis else None,
            )
        return self._optimum

    def best_weights(self) -> Floats:
        """The optimum or, where there is none, a lightly penalized fit."""
        if not self.optimum().separable:
            return self.optimum().weights
        design = self._conditioned.design
        penalty = np.diag([_LIGHT_L2 / len(self.dataset)] * (len(design) - 1) + [0.0])
        lowest, _ = minimize(Objective(design, curved=True, penalty=penalty, poll=self._poll))
        return self._to_solver(lowest.weights)

    def _to_solver(self, conditioned_weights: Floats) -> Floats:
        return self._basis.back @ conditioned_weights if self._basis else conditioned_weights

    @cached_property
    def _direct(self) -> Objective:
        """On the solver's own numbers, so that each step equals a hand calculation."""
        design = self._conditioned.design
        if self._basis:
            design = self._columns()
            design[:-1] -= self.scaling.center[:, None]
            design[:-1] /= self.scaling.scale[:, None]
            design[:-1] *= design[-1]
        return Objective(design, curved=False, poll=self._poll)

    def _columns(self) -> Floats:
        """A row for each feature, then one of signs: +1 for red and -1 for green."""
        x, y = self.dataset.x, self.dataset.y
        columns = np.empty((x.shape[1] + 1, len(y)))
        for start in range(0, len(y), BLOCK_ROWS):
            self._poll()
            rows = slice(start, start + BLOCK_ROWS)
            columns[:-1, rows] = x[rows].T
            columns[-1, rows] = 1.0 - 2.0 * y[rows]
        return columns
