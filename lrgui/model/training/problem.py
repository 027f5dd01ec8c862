"""A dataset and a model, as the solver sees them."""

from functools import cached_property

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Poll, keep_going
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.split import held_out
from lrgui.model.features.scaling import Scaling, standardize_in_place
from lrgui.model.features.transform import Transform
from lrgui.model.loss.objective import NO_PENALTY, Objective, Penalty, Point, Surface
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.basis import Basis, Rebased, decorrelate, even_out
from lrgui.model.training.design import (
    check_offsets,
    check_powers,
    design_under,
    fixed_inputs,
    standard_design,
)
from lrgui.model.training.optimum import Optimum, minimize
from lrgui.model.training.settings import Settings

_LIGHT_L2 = 0.1


class Problem:
    """Holds working copies of the table, and buffers, so it serves one thread at a time."""

    def __init__(
        self, dataset: Dataset, settings: Settings, poll: Poll = keep_going, threads: int = 1
    ) -> None:
        if not len(dataset):
            raise InputError("There are no points to train on.")
        if not dataset.can_train:
            raise InputError(
                "Every point is of one class, {name}; training needs two classes.",
                name=dataset.class_names[int(dataset.y[0])],
            )
        settings.check_fits(len(dataset), dataset.feature_count)
        self.dataset, self.settings, self._poll = dataset, settings, poll
        self._threads = threads
        self.is_test = held_out(dataset.y == 1, settings.test_fraction, settings.seed)
        training = slice(None) if self.is_test is None else ~self.is_test
        self.x, self.y = dataset.x[training], dataset.y[training] == 1
        self._optimum: Optimum | None = None

        inputs = fixed_inputs(dataset.feature_count, dataset.placed, settings)
        if inputs and settings.degree > 1:
            check_powers(dataset.x, inputs, settings.degree)
            if settings.is_penalized and not settings.standardize:
                check_offsets(self.x, settings.degree)
        # A penalty is tied to the solver's own terms. Without one, any scaling gives the same fit.
        design, standard = standard_design(
            self.x, self.y, settings.degree, inputs if settings.is_penalized else None, poll, threads
        )
        self.transform, basis = standard, None
        if inputs:
            self.transform = self._transform_with(inputs)
            basis = Basis(self.transform.conversion_to(standard), standard.conversion_to(self.transform))
        basis = _chained(basis, even_out(design, self._penalty(basis).ridge))
        if not settings.l1:  # L1 acts on each weight, so it cannot be rotated
            design, rotation = decorrelate(
                design, self._penalty(basis).ridge, standard.terms or standard.inputs, poll
            )
            basis = _chained(basis, rotation)
        self._basis = basis
        self._conditioned = Objective(design, self._penalty(basis), curved=True, poll=poll, threads=threads)

    def serves(self, dataset: Dataset, settings: Settings) -> bool:
        return dataset is self.dataset and settings.model == self.settings.model

    def objective(self, settings: Settings) -> Surface:
        return self.curved if SOLVERS[settings.solver].uses_hessian else self.direct

    @property
    def curved(self) -> Surface:
        return Rebased(self._conditioned, self._basis) if self._basis else self._conditioned

    @cached_property
    def direct(self) -> Objective:
        """On the solver's own numbers, so that each step equals a hand calculation."""
        design = (
            design_under(self.transform, self.x, self.y, self._poll)
            if self._basis
            else self._conditioned.design
        )
        return Objective(design, self._penalty(None), poll=self._poll, threads=self._threads)

    @cached_property
    def test(self) -> Objective | None:
        if self.is_test is None:
            return None
        x, y = self.dataset.x[self.is_test], self.dataset.y[self.is_test] == 1
        return Objective(design_under(self.transform, x, y, self._poll), poll=self._poll)

    def optimum(self, resting: Point | None = None) -> Optimum:
        """Found once. `resting` is where Newton's method came to rest, which saves the search."""
        if self._optimum is None:
            basis = self._basis
            lowest, separable = minimize(self._conditioned, None if basis else resting)
            assert lowest.hessian is not None
            self._optimum = Optimum(
                separable,
                basis is None or basis.is_complete,
                lowest.loss,
                self._to_solver(lowest.weights),
                lowest.hessian * float(len(self.y)),
                basis.back if basis else None,
            )
        return self._optimum

    def best_weights(self) -> Floats:
        """The optimum or, where there is none, a lightly penalized fit."""
        if not self.optimum().separable:
            return self.optimum().weights
        design = self._conditioned.design
        ridge = np.sqrt(_LIGHT_L2 / len(self.y)) * np.eye(len(design))[:-1]
        lowest, _ = minimize(Objective(design, Penalty(ridge), curved=True, poll=self._poll))
        return self._to_solver(lowest.weights)

    def _to_solver(self, conditioned_weights: Floats) -> Floats:
        return self._basis.back @ conditioned_weights if self._basis else conditioned_weights

    def _transform_with(self, inputs: Scaling) -> Transform:
        degree = self.settings.degree
        if degree == 1:
            return Transform(inputs)
        plain = Transform(inputs, degree, Scaling.uniform(Transform(inputs, degree).weight_count - 1))
        if not self.settings.standardize:
            return plain
        return Transform(inputs, degree, standardize_in_place(plain.columns(self.x)))

    def _penalty(self, basis: Basis | None) -> Penalty:
        if not self.settings.is_penalized:
            return NO_PENALTY
        l2, l1 = self.settings.l2 / len(self.y), self.settings.l1 / len(self.y)
        penalized = (basis.back if basis else np.eye(self.transform.weight_count))[:-1]
        return Penalty(np.sqrt(l2) * penalized if l2 else None, l1 * penalized.sum(axis=0) if l1 else None)


def _chained(first: Basis | None, second: Basis | None) -> Basis | None:
    return first.then(second) if first and second else first or second
