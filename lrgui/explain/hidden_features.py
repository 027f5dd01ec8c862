"""Guesses the features that are not on screen from the two that are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.terms import Terms

_TRIAL_ROWS = 700
_MOST_CASES = 8  # each costs a pass over the shading
_LEAST_GAIN = 0.15  # in the share of levels guessed right; for less, the picture is better left in one piece


class HiddenFeatures:
    """A number is its linear prediction. A category is its likeliest level, or else its commonest.

    `shown` is always the values across and up, a category's as the codes of its levels.
    """

    def __init__(self, sample: Dataset, axes: tuple[int, ...]) -> None:
        terms = Terms.of(replace(sample, fills_missing=True))
        assert terms.fill is not None
        self.fill = terms.fill  # the medians and the commonest levels
        x, counts = terms.filled(sample.x), np.ones(len(sample)) if sample.counts is None else sample.counts
        offsets = x - self.fill  # so that large values keep their digits
        self._axes = [
            (len(sample.features[axis].levels), self.fill[axis], abs(offsets[:, axis]).max(initial=0) or 1.0)
            for axis in axes
        ]
        design, roots = self._design(list(x.T[list(axes)])), np.sqrt(counts)[:, None]
        categories = [index for index, feature in enumerate(sample.features) if feature.is_category]
        offsets[:, categories] = 0
        self._slopes = np.linalg.lstsq(roots * design, roots * offsets, rcond=1e-7)[0]
        # The categories whose levels the axes give away. A few rows are enough to tell.
        few = np.flatnonzero(counts)[:: len(sample) // _TRIAL_ROWS + 1]
        self.following = [
            index
            for index in categories
            if index not in axes
            and len(few)
            and _Discriminant.of(design[few], x[few, index, None], counts[few]).gain > _LEAST_GAIN
        ]
        if self.following:
            self._discriminant = _Discriminant.of(design, x[:, self.following], counts)

    def at(self, shown: list[Floats]) -> Floats:
        """A whole row for each spot."""
        rows: Floats = self.fill + self._design(shown) @ self._slopes
        if self.following:
            cases, places = self.cases_at(shown)
            rows[:, self.following] = cases[places]
        return rows

    def cases_at(self, shown: list[Floats]) -> tuple[Floats, Rows]:
        """Rows of levels for the `following` categories, and which of those rows each spot has."""
        return self._discriminant.cases, (self._design(shown) @ self._discriminant.slopes).argmax(axis=1)

    def _design(self, shown: list[Floats]) -> Floats:
        columns = [
            values[:, None] == np.arange(levels) if levels else (values - center) / scale
            for values, (levels, center, scale) in zip(shown, self._axes, strict=False)
        ]
        return np.column_stack([np.ones(len(shown[0])), *columns])


class _Discriminant(NamedTuple):
    """Linear discriminant analysis of the commonest combinations of levels. A design begins with ones."""

    cases: Floats  # a combination in each row
    slopes: Floats  # a column for each case; the likeliest scores highest
    gain: float  # in the share of rows guessed right, over always guessing the commonest

    @classmethod
    def of(cls, design: Floats, levels: Floats, counts: Floats) -> "_Discriminant":
        keys = levels @ np.sqrt(np.arange(levels.shape[1]) + np.pi)  # one number for each combination
        _, first_rows, case_of_row = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.bincount(case_of_row, counts)
        kept = np.argsort(-totals, kind="stable")[: min(_MOST_CASES, np.count_nonzero(totals))]
        members, totals, x = (case_of_row == kept[:, None]) * counts, totals[kept], design[:, 1:]
        means = members @ x / totals[:, None]
        within = ((x.T * members.sum(axis=0)) @ x - (means.T * totals) @ means) / totals.sum()
        slopes = np.linalg.solve(within + np.diag(1e-3 * x.var(axis=0) + 1e-12), means.T)
        slopes = np.vstack([np.log(totals) - (means.T * slopes).sum(axis=0) / 2, slopes])
        right = counts @ (kept[(design @ slopes).argmax(axis=1)] == case_of_row)
        return cls(levels[first_rows[kept]], slopes, (right - totals[0]) / counts.sum())
