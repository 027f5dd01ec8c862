"""The penalties on the weights. Intercepts are never penalized.

penalty = l2/(2n) |w|^2  +  l1/n |w|_1
"""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats


class Penalty(NamedTuple):
    """Each has a strength for each weight, already divided by n, or is None."""

    l2: Floats | None = None
    l1: Floats | None = None

    @property
    def is_none(self) -> bool:
        return self.l2 is None and self.l1 is None

    def value(self, weights: Floats) -> float:
        ridge = 0.0 if self.l2 is None else (self.l2 * weights).dot(weights) / 2
        return float(ridge) + self.l1_value(weights)

    def l1_value(self, weights: Floats) -> float:
        """The part of the value that the gradient leaves out."""
        return 0.0 if self.l1 is None else float(self.l1.dot(np.abs(weights)))

    def subgradient(self, weights: Floats, gradient: Floats) -> Floats:
        """The gradient with L1's slope added. At a weight of 0, L1 cancels as much of it as it can."""
        if self.l1 is None:
            return gradient
        at_zero = -np.clip(gradient, -self.l1, self.l1)
        return gradient + np.where(weights == 0, at_zero, np.copysign(self.l1, weights))

    def soft_threshold(self, weights: Floats, rate: float) -> Floats:
        """L1's share of a descent step: each weight moves toward 0 by rate * l1/n, and stops there."""
        if self.l1 is None:
            return weights
        shrunk: Floats = weights - np.clip(weights, -rate * self.l1, rate * self.l1)
        return shrunk


NO_PENALTY = Penalty()
