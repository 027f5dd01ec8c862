"""Newton's equations on data too large to check by hand, where H is nearly all of a step's work.

H only steers: the loss and its gradient stay exact, so the optimum keeps every digit. So H is summed in
single precision, at first over a sample of the points. Between two such sums it is corrected by the change
that each step made to the gradient (BFGS: Nocedal and Wright, Numerical Optimization, equation 6.19).
"""

from collections.abc import Callable

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.layout import Layout
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.equations import Direction, NewtonEquations, Solved, definite_hessian
from lrgui.model.solvers.lasso import lasso_direction

MOST_STEPS = 40  # a run that takes more is a hard one, and goes on with the exact H
_LARGE = 1_000_000  # points times weights squared
_POINTS_A_WEIGHT = (20, 600)  # in the first sum and in the second; later sums take all points
_LEAST_AGE = 4  # steps, before H is summed anew
_STEEP_SLOPE = 1e-3
_GOOD_SHRINKING = 0.2  # of one step's length to the next


def is_large(rows: int, layout: Layout) -> bool:
    return rows * layout.size**2 >= _LARGE


class EstimatedEquations(NewtonEquations):
    """It learns from each direction that it is asked for, so it serves one run, from its start."""

    def __init__(
        self, objective: Objective, fallback: Callable[[Floats], Direction], *, is_raw: bool
    ) -> None:
        super().__init__(objective, fallback, is_raw=is_raw)
        self._steps = self._sums = self._age = 0
        if objective.penalty.l1 is not None and not objective.layout.is_binary:
            self._steps = MOST_STEPS  # L1 moves the weights along H's flat directions, so it needs them exact

    def fresh_direction(self, current: Evaluation) -> Direction:
        """From a new sum over as few points as will do, so that nothing rests on an earlier H."""
        self._sums = 0
        self._last = Solved(current, self._centering(current, self._summed_anew(current)))
        return self._last.direction

    def _solve(self, current: Evaluation) -> Direction:
        self._steps, self._age = self._steps + 1, self._age + 1
        if self._steps > MOST_STEPS:
            return super()._solve(current)
        if self._last and self._last.direction.slope > _STEEP_SLOPE and _is_sample_cheap(self.objective):
            self._sums = 1  # long steps change H faster than a correction can follow
        elif self._last and (H := self._last.direction.hessian) is not None:
            s, y = current.weights - self._last.at.weights, current.gradient - self._last.at.gradient
            shortcut = Message("To save time, H is the last step's, corrected by the change in g (BFGS).")
            direction = self._direction_by(_corrected(H, s, y), current, shortcut)
            assert direction.d is not None
            if self._age < _LEAST_AGE or direction.d @ direction.d < _GOOD_SHRINKING**2 * (s @ s):
                return direction
        return self._summed_anew(current)

    def _summed_anew(self, current: Evaluation) -> Direction:
        """A sample that lacks some rare level gives no usable H, and then a larger one is taken."""
        objective, self._age = self.objective, 0
        strides = [max(objective.rows // (each * objective.layout.size), 1) for each in _POINTS_A_WEIGHT]
        for stride in dict.fromkeys([*strides[self._sums :], 1]):
            self._sums += 1
            H = definite_hessian(objective, objective.hessian(current.weights, np.float32, stride))
            if _is_well_conditioned(H):
                shortcut = Message(
                    "To save time, H is summed in single precision, over 1 point in {stride:,}.",
                    stride=stride,
                )
                if stride == 1:
                    shortcut = Message("To save time, H is summed in single precision.")
                return self._direction_by(H, current, shortcut)
        self._steps = MOST_STEPS
        return super()._solve(current)

    def _direction_by(self, H: Floats, current: Evaluation, shortcut: Message) -> Direction:
        weights, g = current.weights, current.gradient
        if (l1 := self.objective.penalty.l1) is not None:
            d, slope = lasso_direction(H, g, weights, l1)
        else:
            d = np.asarray(np.linalg.solve(H, g), np.float64)
            slope = abs(float(g @ d))
        return Direction(d, slope, hessian=H, shortcut=shortcut)


def _is_sample_cheap(objective: Objective) -> bool:
    """Whether the second sum costs less than one gradient."""
    size = objective.layout.size
    return _POINTS_A_WEIGHT[1] * size * max(size, 4) <= objective.rows


def _corrected(H: Floats, s: Floats, y: Floats) -> Floats:
    """The nearest matrix that turns the step s into its change of the gradient, y."""
    Hs = H @ s
    if not s @ y > 1e-6 * (s @ Hs) > 0:  # no step, or no curvature along it
        return H
    vectors = np.array([y, Hs])
    corrected: Floats = H + (vectors.T / [s @ y, -(s @ Hs)]) @ vectors
    return corrected


def _is_well_conditioned(H: Floats) -> bool:
    """Whether each weight has a curvature of its own that single precision can tell."""
    try:
        own = np.linalg.cholesky(H).diagonal() ** 2
    except np.linalg.LinAlgError:
        return False
    return bool((own > 1e-4 * H.diagonal()).all() and own.min() > 1e-30)
