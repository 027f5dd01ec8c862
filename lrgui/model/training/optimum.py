"""The best fit that exists, against which every run is judged."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.features.transform import Transform
from lrgui.model.loss.layout import Layout

RELATIVE_ERROR = 5e-5  # of a converged weight: half a unit in its fourth digit
_NEAR_ZERO = 1e-3  # of the largest weight, once each is measured by its effect on the scores


class SearchOutcome(StrEnum):
    """How the search for an optimum ended."""

    FOUND = "found"
    SEPARABLE = "separable"  # there is none
    IMPRECISE = "imprecise"  # rounding hides where it is


class Optimum(NamedTuple):
    """The lowest loss and its weights or, if none was found, those at which the search gave up."""

    outcome: SearchOutcome
    loss: float
    weights: Floats  # as the solver sees them
    flat: Floats | None = None  # where terms repeat others: a row for each change that has no effect
    negligible: Floats | None = None  # for each written weight, the size below which it counts as near zero

    @property
    def is_found(self) -> bool:
        return self.outcome is SearchOutcome.FOUND

    @property
    def separable(self) -> bool:
        return self.outcome is SearchOutcome.SEPARABLE

    @property
    def unique(self) -> bool:
        return self.flat is None

    def relative_error(self, weights: Floats, transform: Transform, layout: Layout) -> float:
        """The largest relative error among these weights, as they are reported."""
        difference = weights - self.weights
        if not np.count_nonzero(difference):
            return 0.0
        if self.flat is not None:
            difference -= self.flat @ difference @ self.flat
        both = layout.centered(np.array([difference, self.weights]))
        errors, best = abs(transform.written(layout.shaped(both)))
        floor = np.minimum(np.inf if self.negligible is None else self.negligible, max(best.max(), 1e-6))
        return float((errors / np.maximum(best, floor)).max())


def negligible_weights(shaped: Floats, sizes: Floats | float, transform: Transform) -> Floats:
    """See `Optimum.negligible`. `sizes` are those of the numbers that the solver's weights multiply."""
    effect = _NEAR_ZERO * max(float(abs(shaped * sizes).max()), _NEAR_ZERO)
    negligible: Floats = effect / np.maximum(sizes * np.concatenate([transform.scaling.scale, [1.0]]), 1e-200)
    return negligible
