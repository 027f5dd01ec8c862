"""Newton's fallback, for where H is too ill-conditioned to invert.

Newton's step is the same in any linear coordinates, but its rounding errors are not. So it is found in robust
coordinates, from a triangular factor of H in place of H itself, and mapped back to the solver's.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from operator import is_not
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.model.features.design import Design, design_under, standardized_design
from lrgui.model.features.transform import Transform
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.loss.penalty import Penalty
from lrgui.model.solvers.direction import Direction
from lrgui.model.solvers.fallback.coordinates import robust_transform, with_rounding
from lrgui.model.solvers.fallback.null_space import ROUNDINGS, Rounded, null_space, pivots, triangular_factor
from lrgui.model.solvers.inverses import is_ill_conditioned, root_of_inverse
from lrgui.model.solvers.lasso import lasso_direction

_DAMPING = 1e-15  # on a factor whose columns have length 1

T = TypeVar("T")
_built: WeakKeyDictionary[Design, dict[object, Any]] = WeakKeyDictionary()


def needs_fallback(objective: Objective, H: Floats) -> bool:
    if objective.penalty.l1 is None:
        return is_ill_conditioned(H)
    return not objective.design.is_standardized  # the lasso copes with repeated terms, but not with offsets


def fallback_direction(objective: Objective, weights: Floats) -> Direction:
    """Newton's direction at these weights, in the solver's own coordinates."""
    if objective.penalty.l1 is None:
        return in_robust_coordinates(objective).solver_direction(weights)
    return _built_once(_StandardizedLasso, objective).solver_direction(weights)


def in_robust_coordinates(objective: Objective) -> "RobustObjective":
    return _built_once(RobustObjective, objective)


def _built_once(kind: Callable[[Objective], T], objective: Objective) -> T:
    """Building takes several passes over the points, so the result is kept for as long as their design is."""
    parts, built = (objective.y, objective.counts, objective.penalty), _built.setdefault(objective.design, {})
    kept = built.get(kind)
    if kept is None or any(map(is_not, kept[0], parts)):
        kept = built[kind] = parts, kind(objective)
    result: T = kept[1]
    return result


class RobustObjective:
    """The same loss as the `original` objective, as a function of weights in robust coordinates."""

    def __init__(self, original: Objective) -> None:
        x, self._penalty, self.layout = original.design.x, original.penalty, original.layout
        transform, self.is_in_range = robust_transform(original.design.transform.terms, x)
        self.objective = Objective(design_under(transform, x), original.y, original.counts, self.layout)
        self.into, self.back = _conversions(original, transform)
        # L2 is lowest where the classes' weights sum to zero, so those are the ones that it is taken of.
        self._to_penalized = self.layout.centered(self.back.T).T
        self.rounding, self.zero_loss = self.objective.rounding, original.zero_loss

    def blocks(self) -> Iterator[Rounded]:
        """The robust design, with its rounding errors."""
        return with_rounding(self.objective.design)

    def evaluate(self, weights: Floats) -> Evaluation:
        evaluation = self.objective.evaluate(weights)
        if self._penalty.l2 is None:
            return evaluation
        penalized = self._to_penalized @ weights
        gradient = evaluation.gradient + (self._penalty.l2 * penalized) @ self._to_penalized
        return Evaluation(weights, evaluation.loss + self._penalty.value(penalized), gradient)

    def direction(self, current: Evaluation) -> Direction:
        root = self.inverse_root(current.weights)
        return Direction.of(root @ current.gradient @ root, current.gradient)._replace(
            is_ill_conditioned=True
        )

    def solver_direction(self, weights: Floats) -> Direction:
        """The direction at the solver's own weights, in its own coordinates."""
        current = self.evaluate(self.into @ weights)
        if self.is_gradient_rounding(current):
            return Direction(np.zeros_like(weights), 0.0, is_ill_conditioned=True)
        direction = self.direction(current)
        return direction if direction.d is None else direction._replace(d=self.to_solver(direction.d))

    def to_solver(self, weights: Floats) -> Floats:
        """Of all the solver's weights that give this model, the smallest."""
        weights = self.back @ weights
        weights -= self.flat @ weights @ self.flat
        return self.layout.centered(weights)

    def reduced(self, weights: Floats) -> Floats:
        """The same model with the fewest weights: none for the first class, and only `own_terms`."""
        repeats, rows = self._repeats.copy(), self.layout.by_class(self.layout.shaped(weights))
        rows = rows[1:] - rows[0]
        rows -= rows[:, pivots(repeats)] @ repeats
        reduced: Floats = rows[:, self.own_terms].ravel()
        return reduced

    def inverse_root(self, weights: Floats) -> Floats:
        """F with F'F = the inverse of H, over the weights that the data determines."""
        free, l2 = self._free, self._penalty.l2
        H = self.objective.hessian(weights)[np.ix_(free, free)]
        penalty_root = np.empty((0, len(free)))
        if l2 is not None:
            penalty_root = np.sqrt(l2)[:, None] * self._to_penalized[:, free]
        H += penalty_root.T @ penalty_root
        quick = root_of_inverse(H)  # enough where only repeated terms or an offset were the trouble
        root = np.zeros((len(free), len(weights)))
        root[:, free] = self._root_by_qr(weights, penalty_root, H.diagonal()) if quick is None else quick
        return root

    def _root_by_qr(self, weights: Floats, penalty_root: Floats, curvatures: Floats) -> Floats:
        """Many times slower than from H, but with twice the digits."""
        free = self._free
        # A point whose class is all but certain adds less than the damping does, and is skipped.
        negligible = _DAMPING / 1e4 * np.sqrt(np.nan_to_num(curvatures, posinf=0.0))[:, None]
        roots = (root[free] for root in self.objective.hessian_roots(weights))
        factor = triangular_factor((B[:, (abs(B) > negligible).any(axis=0)] for B in roots), len(free))
        factor = np.vstack([penalty_root, factor])
        lengths = np.maximum(abs(factor).max(axis=0), 1e-150)
        damped = np.vstack([factor / lengths, _DAMPING * np.eye(len(free))])
        root: Floats = np.linalg.inv(triangular_factor([damped.T], len(free))).T / lengths
        return root

    def is_gradient_rounding(self, current: Evaluation) -> bool:
        """Whether each entry of the gradient is as near 0 as the rounding of its sum allows."""
        noise = ROUNDINGS * self.objective.gradient_rounding(current.weights)
        return current.loss < 1e-100 or bool((abs(current.gradient) <= noise).all())

    @cached_property
    def flat(self) -> Floats:
        """Orthonormal rows: the ways to change the solver's weights that change no probability."""
        directions = np.kron(np.eye(self.layout.row_count), self._repeats) @ self.back.T
        return np.linalg.qr(directions.T).Q.T

    @cached_property
    def _repeats(self) -> Floats:
        """A row for each term that is constant or repeats others. An L2 penalty settles their weights."""
        width = self.layout.width
        return null_space(self.blocks, width) if self._penalty.l2 is None else np.empty((0, width))

    @cached_property
    def own_terms(self) -> Flags:
        """False for each term that others can make up for."""
        return ~np.isin(np.arange(self.layout.width), pivots(self._repeats.copy()))

    @cached_property
    def _free(self) -> list[int]:
        """The weights that are solved for. Each of the rest can be made up for by others."""
        is_free = np.tile(self.own_terms, (self.layout.row_count, 1))
        if not self.layout.is_binary:  # only the differences between the classes count
            is_free[0] = False
        free: list[int] = np.flatnonzero(is_free).tolist()
        return free


class _StandardizedLasso:
    """Newton's direction with L1 on raw terms. L1 acts on each weight, so no terms can be mixed."""

    def __init__(self, original: Objective) -> None:
        transform, x = original.design.transform, original.design.x
        design, standard = standardized_design(transform.terms, transform.inputs, x, original.counts)
        self._into, self._back = _conversions(original, standard)
        l2, l1 = original.penalty
        factors = self._back.diagonal()  # what each standardized weight is worth in raw units
        assert l1 is not None
        self._l1 = l1 * factors
        penalty = Penalty(None if l2 is None else l2 * factors**2, self._l1)
        self._objective = Objective(design, original.y, original.counts, original.layout, penalty)

    def solver_direction(self, weights: Floats) -> Direction:
        own, _, g = self._objective.evaluate(self._into @ weights)
        d, slope = lasso_direction(self._objective.hessian(own), g, own, self._l1)
        to_zero = (own == d) & (self._l1 > 0)  # the way there and back would leave 1e-17
        return Direction(np.where(to_zero, weights, self._back @ d), slope)


def _conversions(objective: Objective, own: Transform) -> tuple[Floats, Floats]:
    """The matrices from the solver's weights to those under `own`, and back."""
    rows, original = np.eye(objective.layout.row_count), objective.design.transform
    into, back = (
        np.kron(rows, old.conversion_to(new)).astype(np.float64)
        for old, new in ((original, own), (own, original))
    )
    return into, back
