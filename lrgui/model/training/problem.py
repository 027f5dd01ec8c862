"""A dataset and a model, as the solver sees them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.common.parallel import CORES, one_blas_thread
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.design import design_under
from lrgui.model.features.training_design import training_design
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.loss.penalty import NO_PENALTY, Penalty
from lrgui.model.solvers.direction import NewtonState
from lrgui.model.solvers.fallback import in_robust_coordinates
from lrgui.model.solvers.inverses import root_of_inverse
from lrgui.model.training.optimum import Optimum, SearchOutcome, negligible_weights
from lrgui.model.training.search import find_optimum
from lrgui.model.training.settings import Settings

_LIGHT_L2 = 0.1
_MOST_SHARED_SCORE = 1e4
_THREADED_CELLS, _THREADED_PRODUCTS = 10_000, 100_000  # of X, and in H; below both, BLAS starts no threads

_in_use: "WeakValueDictionary[object, Problem]" = WeakValueDictionary()


class Problem:
    """The objective of the training rows, and its optimum. Any number of threads may share it."""

    def __init__(self, dataset: Dataset, settings: Settings, threads: int = 1) -> None:
        _require_two_classes(dataset)
        self.dataset, self.settings = dataset, settings
        self.split = settings.split(dataset)
        self.training = training = self.split.training
        _require_two_classes(training)
        terms, self.layout = settings.terms_and_layout(training)
        settings.check_size(len(dataset), self.layout)
        with self.computing():
            design, self.transform = training_design(training, terms, settings.standardize, threads)
        has_all_classes = len(self.layout.classes) == len(dataset.class_names)
        y = training.y if has_all_classes else self.layout.own_labels(training.y)
        self.objective = Objective(design, y, training.counts, self.layout, self._penalty())
        self._optimum: Optimum | None = None

    @classmethod
    def shared(cls, dataset: Dataset, settings: Settings) -> "Problem":
        """The one that somebody already holds for these points and this model, or else a new one."""
        key = dataset, settings.model
        problem = _in_use[key] = _in_use.get(key) or cls(dataset, settings, CORES)
        return problem

    def computing(self) -> AbstractContextManager[object]:
        """For all work on the objective. An overflow is no error there: the results are checked."""
        size, rows = self.layout.size, len(self.training)
        is_small = rows * size < _THREADED_CELLS and rows * size**2 < _THREADED_PRODUCTS
        return np.errstate(all="ignore") if is_small else _computing_in_blocks()

    def start_weights(self, settings: Settings) -> Floats:
        """What all classes share changes no probability, but if it is large it takes Newton's digits."""
        start = settings.start_weights(self.layout.size)
        if settings.solver != "newton" or settings.start == "zeros" or self.layout.is_binary:
            return start
        rest = self.layout.without_shared(start)
        shared_score = abs(self.layout.shaped(start - rest)[0]) @ self.objective.design.sizes
        return rest if shared_score > _MOST_SHARED_SCORE else start

    @cached_property
    def test_objective(self) -> Objective | None:
        """Without the penalty, and without the rows that get no prediction."""
        if (test := self.split.test) is None:
            return None
        design, y = design_under(self.transform, test.x), self.layout.own_labels(test.y)
        is_known = np.concatenate([~np.isnan(block.columns[-1]) for block in design.blocks]) & (y >= 0)
        rows = np.flatnonzero(is_known if test.counts is None else is_known & (test.counts > 0))
        return Objective(design, y, test.counts, self.layout).of_rows(rows) if len(rows) else None

    def optimum(self, run: tuple[Evaluation, NewtonState] | None = None) -> Optimum:
        """Found once. Given where a run of Newton's method stands, the search goes on from there."""
        if self._optimum is None:
            with self.computing():
                found = find_optimum(self.objective, *(run or self._run_from_zeros()))
                if self.settings.l1 and run is None:  # a run that is elsewhere may be at another optimum
                    found = found._replace(flat=self._flat_directions(found.weights))
            if found.outcome is SearchOutcome.IMPRECISE and self._is_separable_uncounted():
                found = found._replace(outcome=SearchOutcome.SEPARABLE)
            sizes = 1.0 if self.settings.standardize else self.objective.design.sizes
            negligible = negligible_weights(self.layout.shaped(found.weights), sizes, self.transform)
            self._optimum = found._replace(negligible=negligible)
        return self._optimum

    def best_weights(self) -> Floats:
        """The optimum or, where the points are separable, a lightly penalized fit."""
        return self._lightly_penalized if self.optimum().separable else self.optimum().weights

    def covariance_factor(self, weights: Floats) -> Floats:
        """F such that F'F is the covariance of the solver's weights, as estimated at these."""
        with self.computing():
            factor = root_of_inverse(self.objective.definite_hessian(weights))
            if factor is None:
                robust = in_robust_coordinates(self.objective)
                factor = robust.inverse_root(robust.into @ weights) @ robust.back.T
        return factor / float(np.sqrt(self.objective.n))

    @cached_property
    def _lightly_penalized(self) -> Floats:
        settings = replace(self.settings, left_out_terms=self.transform.terms.left_out)  # the same weights
        light = Problem(self.dataset, replace(settings, standardize=True, l2=_LIGHT_L2, start="zeros"))
        conversion = light.transform.conversion_to(self.transform)
        return (self.layout.shaped(light.optimum().weights) @ conversion.T).ravel()

    def _flat_directions(self, weights: Floats) -> Floats | None:
        """See `Optimum.flat`. They take long to find, and an H that can be inverted rules them out."""
        objective, l2 = self.objective, self.objective.penalty.l2
        smooth = Objective(objective.design, objective.y, objective.counts, self.layout, Penalty(l2))
        if root_of_inverse(smooth.definite_hessian(weights)) is not None:
            return None
        flat = in_robust_coordinates(self.objective).flat
        return flat if len(flat) else None

    def _is_separable_uncounted(self) -> bool:
        """Counts have no say in whether points are separable, but very unequal ones can stall the search."""
        if self.training.counts is None or self.settings.is_penalized:
            return False
        rows = replace(self.training, counts=None)
        return Problem(rows, replace(self.settings, test_fraction=0.0)).optimum().separable

    def _run_from_zeros(self) -> tuple[Evaluation, NewtonState]:
        return self.objective.evaluate(np.zeros(self.layout.size)), NewtonState()

    def _penalty(self) -> Penalty:
        if not self.settings.is_penalized:
            return NO_PENALTY
        l2, l1, shares = (
            self.settings.l2,
            self.settings.l1,
            self.layout.is_term() / sum(self.training.class_counts),
        )
        return Penalty(l2 * shares if l2 else None, l1 * shares if l1 else None)


@contextmanager
def _computing_in_blocks() -> Iterator[None]:
    with np.errstate(all="ignore"), one_blas_thread:
        yield


def _require_two_classes(dataset: Dataset) -> None:
    if dataset.can_train:
        return
    if not any(dataset.class_counts):
        raise InputError("There are no points to train on.")
    raise InputError(
        "Every point is of one class, {name}; training needs two classes.",
        name=dataset.class_names[int(np.argmax(dataset.class_counts))],
    )
