"""Guesses the features that are not on screen from the two that are."""

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.terms import typical_values


class HiddenFeatures:
    """A number is its linear prediction, and a category its commonest level.

    A level that changed across the picture would put a kink in a straight boundary.
    `shown` is always the values across and up, a category's as the codes of its levels.
    """

    def __init__(self, sample: Dataset, axes: tuple[int, ...]) -> None:
        self.fill = typical_values(sample)  # the medians and the commonest levels
        x = np.where(np.isnan(sample.x), self.fill, sample.x)
        offsets = x - self.fill  # so that large values keep their digits
        self._axes = [
            (len(sample.features[axis].levels), self.fill[axis], abs(offsets[:, axis]).max(initial=0) or 1.0)
            for axis in axes
        ]
        design, roots = self._design(list(x.T[list(axes)])), np.sqrt(sample.point_counts)[:, None]
        categories = [index for index, feature in enumerate(sample.features) if feature.is_category]
        offsets[:, categories] = 0
        self._slopes = np.linalg.lstsq(roots * design, roots * offsets, rcond=1e-7)[0]

    def at(self, shown: list[Floats]) -> Floats:
        """A whole row for each spot."""
        rows: Floats = self.fill + self._design(shown) @ self._slopes
        return rows

    def _design(self, shown: list[Floats]) -> Floats:
        columns = [
            values[:, None] == np.arange(levels) if levels else (values - center) / scale
            for values, (levels, center, scale) in zip(shown, self._axes, strict=False)
        ]
        return np.column_stack([np.ones(len(shown[0])), *columns])
