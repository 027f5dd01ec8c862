"""Newton's equations with many weights and an L2 penalty, solved without ever forming H.

Conjugate gradients need only products Hv (Nocedal and Wright, Numerical Optimization, algorithms 5.3 and
7.1). They solve Hd = g roughly while the optimum is far, and more closely as it nears.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.loss.curvature import Curvature, Piece, single_precision_pieces
from lrgui.model.loss.objective import Evaluation, Objective
from lrgui.model.solvers.equations import LEVEL_SLOPE, Direction
from lrgui.model.solvers.estimated import EstimatedEquations
from lrgui.model.solvers.inverses import inverse_by_factor, well_conditioned_factor

_LEAST_L2 = 1e-6  # divided by n; the rounding of single precision would drown a weaker one
_MOST_ROUNDS = 60


def is_wide_ridge(objective: Objective) -> bool:
    """Whether some forty products cost less than to sum and solve H, and L2 keeps H from being singular."""
    l2, l1 = objective.penalty
    is_wide = objective.layout.size**2 >= 4 * objective.rows
    return is_wide and l1 is None and l2 is not None and l2[0] >= _LEAST_L2


class ConjugateEquations(EstimatedEquations):
    """Where conjugate gradients fail, the rest of the run takes the other shortcuts."""

    _inverses: Floats | None = None  # of H's block for each class; they make the rounds fewer
    _has_failed = False

    def confirmed_direction(self, current: Evaluation) -> Direction:
        return super().confirmed_direction(current) if self._has_failed else self.direction(current)

    def _estimate(self, current: Evaluation) -> Direction:
        direction = None if self._has_failed else self._conjugate_direction(current)
        self._has_failed = direction is None
        return direction or super()._estimate(current)

    def _conjugate_direction(self, current: Evaluation) -> Direction | None:
        layout, least = self.objective.layout, self._least_curvature
        g = layout.centered(current.gradient).reshape(layout.row_count, -1)
        size = float(np.vdot(g, g))
        if size / least <= LEVEL_SLOPE:  # a bound on the slope, even where conjugate gradients would miss it
            shortcut = Message("g is so near 0 that the solver has no need of H, and takes d = 0.")
            return Direction(np.zeros(layout.size), size / least, shortcut=shortcut)
        goal = max(size * min(0.01, 3 * size**0.5), LEVEL_SLOPE * least / 4)
        H = Curvature(self.objective, self._pieces, current.weights)
        # The blocks are summed anew once the rounds have cost about as much as that does.
        d, left, rounds = _conjugate_gradients(H, g, self._precondition, goal, 5 + layout.width // 8)
        if np.vdot(left, left) > goal:
            factors = [each for each in map(well_conditioned_factor, H.class_blocks()) if each is not None]
            if len(factors) < layout.row_count:
                return None
            self._inverses = np.array(list(map(inverse_by_factor, factors)))
            rest, left, more = _conjugate_gradients(H, left, self._precondition, goal, _MOST_ROUNDS)
            d, rounds = d + rest, rounds + more
        if not np.vdot(left, left) <= goal:
            return None
        shortcut = Message(
            "To save time, d comes from conjugate gradients (rounds: {rounds}), which never form H. "
            "It is shown here only to check d by.",
            rounds=rounds,
        )
        slope = max(float(np.vdot(g, d)), 2 * LEVEL_SLOPE)  # only the bound above may end the run
        return Direction(d.ravel(), slope, shortcut=shortcut)

    def _precondition(self, r: Floats) -> Floats:
        """A rough guess at the d in Hd = r."""
        if self._inverses is None:
            return r
        return self.objective.layout.centered((self._inverses @ r[..., None]).ravel()).reshape(r.shape)

    @cached_property
    def _least_curvature(self) -> float:
        """A term has at least the penalty's. An intercept has no penalty, and about its class's share."""
        objective, l2 = self.objective, self.objective.penalty.l2
        assert l2 is not None
        return float(min(l2[0], np.bincount(objective.y, objective.counts).min() / objective.n))

    @cached_property
    def _pieces(self) -> list[Piece]:
        return single_precision_pieces(self.objective)


def _conjugate_gradients(
    H: Curvature, g: Floats, precondition: Callable[[Floats], Floats], goal: float, most_rounds: int
) -> tuple[Floats, Floats, int]:
    """d, what is left of g as g - Hd, and the number of rounds. They end once that, squared, is `goal`."""
    d, left = np.zeros_like(g), g
    way, last_fit = d, 1.0
    for rounds in range(most_rounds):
        if np.vdot(left, left) <= goal:
            return d, left, rounds
        guess = precondition(left)
        fit = float(np.vdot(left, guess))
        way, last_fit = guess + fit / last_fit * way, fit
        change = H.times(way)
        length = fit / np.vdot(way, change)
        d, left = d + length * way, left - length * change
    return d, left, most_rounds
