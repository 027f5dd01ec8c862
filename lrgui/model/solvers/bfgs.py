"""Correcting an estimate of H by what a step has shown.

See Nocedal and Wright, Numerical Optimization, equations 6.17 and 6.19.
"""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.loss.objective import Evaluation
from lrgui.model.loss.penalty import Penalty

_LONG_STEP = 1e-6  # as s'Hs; over a shorter one the curvature hardly changes


class Estimate(NamedTuple):
    H: Floats
    inverse: Floats | None  # kept up with H, so that no step has to solve for d; L1 has no use for it

    def corrected(self, before: Evaluation, after: Evaluation, penalty: Penalty) -> "Estimate":
        """The nearest one that has the right curvature along the step s between these two."""
        s, y = after.weights - before.weights, after.gradient - before.gradient
        Hs, curvature = self.H @ s, float(s @ y)
        if not curvature > 1e-6 * (s @ Hs) > 0:  # no step, or no curvature along it
            return self
        if curvature > _LONG_STEP:
            # y tells the mean curvature over the step. A cubic through both losses tells that at its end.
            first, last = (each.loss - penalty.l1_value(each.weights) for each in (before, after))
            bend = 6 * (first - last) + 3 * float((before.gradient + after.gradient) @ s)
            at_end = min(max(1 + bend / curvature, 0.3), 2)
            y, curvature = at_end * y, at_end * curvature
        # In all other directions it falls about as the loss does, since both vanish where p is 0 or 1.
        falls = min(after.loss / before.loss, 1.0)
        H = falls * self.H + _outer_sum([y / curvature, Hs * (-falls / (s @ Hs))], [y, Hs])
        if self.inverse is None:
            return Estimate(H, None)
        inverse = self.inverse / falls
        guess = inverse @ y  # at s
        u = ((1 + y @ guess / curvature) / 2 * s - guess) / curvature
        return Estimate(H, inverse + _outer_sum([s, u], [u, s]))


def _outer_sum(left: list[Floats], right: list[Floats]) -> Floats:
    total: Floats = np.array(left).T @ np.array(right)
    return total
