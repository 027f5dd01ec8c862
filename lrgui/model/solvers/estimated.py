"""Newton's equations on data too large to check by hand, where H is nearly all of a step's work.

H only steers: the loss and its gradient stay exact, so the optimum keeps every digit. So H is summed in
single precision, at first over a sample of the points. Between two such sums it is corrected by the change
that each step made to the gradient (bfgs.py).
"""

from collections.abc import Callable

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.layout import Layout
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.bfgs import Estimate
from lrgui.model.solvers.equations import NO_DIRECTION, Direction, NewtonEquations, Solved, definite_hessian
from lrgui.model.solvers.inverses import inverse_by_factor, well_conditioned_factor
from lrgui.model.solvers.lasso import lasso_direction

MOST_STEPS = 40  # a run that takes more is a hard one, and goes on with the exact H
_LARGE = 1_000_000  # points times weights squared
_POINTS_A_WEIGHT = (20, 600)  # in the first sum and in the second; later sums take all points
_LEAST_AGE = 3  # steps, before H is summed anew
_STEEP_SLOPE = 1e-3
_FAR_SCORE = 3.0  # a change this large can shrink a point's share of H by e^3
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
        self._kept: Estimate | None = None
        self._is_sample_fair = True
        self._summed_at = np.zeros(objective.layout.size)  # the weights at the last sum
        if objective.penalty.l1 is not None and not objective.layout.is_binary:
            self._steps = MOST_STEPS  # L1 moves the weights along H's flat directions, so it needs them exact

    def confirmed_direction(self, current: Evaluation) -> Direction:
        """An old H would hide a weight that runs off, so it is summed anew if any score has moved far."""
        moved = self.objective.layout.shaped(current.weights - self._summed_at)
        if max(self.objective.design.map(lambda block: abs(moved.dot(block.columns)).max())) > _FAR_SCORE:
            self._sums = 0
            self._last = Solved(current, self._centering(current, self._summed_anew(current)))
        return self.direction(current)

    def _solve(self, current: Evaluation) -> Direction:
        self._steps += 1
        return super()._solve(current) if self._steps > MOST_STEPS else self._estimate(current)

    def _estimate(self, current: Evaluation) -> Direction:
        """By the last H, corrected, for as long as that does well."""
        self._age += 1
        before, last = self._last or (current, NO_DIRECTION)
        if last.d is None or self._kept is None:
            return self._summed_anew(current)
        s = current.weights - before.weights
        if s @ s < (last.d @ last.d) / 2:  # the step overshot, so a sample may have missed a far point
            self._is_sample_fair = False
        if last.slope > _STEEP_SLOPE and self._is_sample_fair and _is_sample_cheap(self.objective):
            self._sums = 1  # long steps change H faster than a correction can follow
            return self._summed_anew(current)
        estimate = self._kept.corrected(before, current, self.objective.penalty)
        shortcut = Message("To save time, H is the last step's, corrected by the change in g (BFGS).")
        direction = self._direction_by(estimate, current, shortcut)
        assert direction.d is not None
        is_first_sum = self._steps == self._age + 1  # which was made far from here
        does_well = not is_first_sum and direction.d @ direction.d < _GOOD_SHRINKING**2 * (s @ s)
        return direction if does_well or self._age < _LEAST_AGE else self._summed_anew(current)

    def _summed_anew(self, current: Evaluation) -> Direction:
        """A sample that misses a rare level or a term's few large values gives way to a larger one."""
        objective, self._age, self._summed_at = self.objective, 0, current.weights
        strides = [max(objective.rows // (each * objective.layout.size), 1) for each in _POINTS_A_WEIGHT]
        for stride in dict.fromkeys([*strides[self._sums :], 1] if self._is_sample_fair else [1]):
            self._sums += 1
            H = definite_hessian(objective, objective.hessian(current.weights, np.float32, stride))
            is_unfair = stride > strides[-1] and _is_uneven(H)  # of the small sample
            if not is_unfair and (factor := well_conditioned_factor(H)) is not None:
                estimate = Estimate(H, inverse_by_factor(factor) if objective.penalty.l1 is None else None)
                return self._direction_by(estimate, current, _sum_shortcut(stride))
        self._steps = MOST_STEPS
        return super()._solve(current)

    def _direction_by(self, estimate: Estimate, current: Evaluation, shortcut: Message) -> Direction:
        """The direction that this estimate gives. It is kept, for the next step to correct."""
        self._kept = estimate
        g, l1 = current.gradient, self.objective.penalty.l1
        if estimate.inverse is not None:
            d = estimate.inverse @ g
            slope = abs(float(g @ d))
        else:
            assert l1 is not None
            d, slope = lasso_direction(estimate.H, g, current.weights, l1)
        return Direction(d, slope, hessian=estimate.H, shortcut=shortcut)


def _sum_shortcut(stride: int) -> Message:
    if stride == 1:
        return Message("To save time, H is summed in single precision.")
    return Message(
        "To save time, H is summed in single precision, over 1 point in {stride:,}.", stride=stride
    )


def _is_sample_cheap(objective: Objective) -> bool:
    """Whether the second sum costs less than one gradient."""
    size = objective.layout.size
    return _POINTS_A_WEIGHT[1] * size * max(size, 4) <= objective.rows


def _is_uneven(H: Floats) -> bool:
    """Standardized terms have about the same curvature each, if the sample is a fair one."""
    return bool(H.diagonal().max() > 3 * H.diagonal().min())
