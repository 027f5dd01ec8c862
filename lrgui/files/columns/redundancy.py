"""Features that add nothing: each is a linear combination of the intercept and of earlier features."""

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.cancellation import check_cancelled
from lrgui.model.data.dataset import Dataset

_ROUNDING = 1e-7  # of a column's size, as in R's lm; single precision keeps about as much
_BLOCK_ROWS = 20_000
_FEWEST_SAMPLED = 500


def redundant_features(dataset: Dataset) -> list[int]:
    """Their places. A category counts only if every one of its levels follows from what is before it."""
    rows = np.arange(len(dataset)) if dataset.counts is None else np.flatnonzero(dataset.counts)
    owners = np.repeat(np.arange(dataset.feature_count), [_width(each.levels) for each in dataset.features])
    if sum(dataset.class_counts) <= len(owners) + 1:
        return []  # with no more points than weights, any column follows from the others
    sample = rows[:: max(1, len(rows) // max(_FEWEST_SAMPLED, 3 * len(owners)))]
    terms = _Terms(dataset, sample)
    # What is independent in some of the rows is independent in all, which is the usual case.
    for chosen in (sample, rows)[len(sample) == len(rows) :]:
        is_new = _independent_columns(terms.triangle(chosen))[1:]
        found = [place for place in range(dataset.feature_count) if not is_new[owners == place].any()]
        if not found:
            break
    return found


def _width(levels: tuple[str, ...]) -> int:
    return len(levels) - 1 if levels else 1


class _Terms:
    """The intercept, the numbers and an indicator for each later level, scaled to be of like size."""

    def __init__(self, dataset: Dataset, sample: Rows) -> None:
        self._dataset = dataset
        self._centers, self._scales = np.zeros(dataset.feature_count), np.ones(dataset.feature_count)
        for place, column in enumerate(dataset.x[sample].T):
            if len(known := column[~np.isnan(column)]):
                self._centers[place] = center = np.sort(known)[len(known) // 2]
                distances = np.sort(np.abs(known[known != center] - center))
                self._scales[place] = distances[len(distances) // 2] if len(distances) else 1.0

    def triangle(self, rows: Rows) -> Floats:
        """R of the QR decomposition, whose columns depend on each other just as the terms do."""
        triangle = self._of(rows[:0])
        for start in range(0, len(rows), _BLOCK_ROWS):
            check_cancelled()
            stacked = np.vstack([triangle, self._of(rows[start : start + _BLOCK_ROWS])])
            triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
        return triangle

    def _of(self, rows: Rows) -> Floats:
        x = self._dataset.x[rows]
        x = np.where(np.isnan(x), self._centers, x)
        columns = [
            column[:, None] == np.arange(1, len(feature.levels))
            if feature.levels
            else (column - center) / scale
            for column, feature, center, scale in zip(
                x.T, self._dataset.features, self._centers, self._scales, strict=True
            )
        ]
        terms = np.column_stack([np.ones(len(rows)), *columns])
        # Scaling a row changes no dependence, and keeps one far value from drowning the other rows.
        scaled: Floats = terms / np.abs(terms).max(axis=1, keepdims=True)
        return scaled


def _independent_columns(matrix: Floats) -> Flags:
    """Gram-Schmidt, which passes over each column that the earlier ones explain."""
    basis = np.zeros((matrix.shape[1], len(matrix)))
    for place, column in enumerate(matrix.T):
        rest = column
        for _ in range(2):  # the second pass takes out the rounding errors of the first
            rest = rest - (basis[:place] @ rest) @ basis[:place]
        if np.linalg.norm(rest) > _ROUNDING * np.linalg.norm(column):
            basis[place] = rest / np.linalg.norm(rest)
    return np.asarray(basis.any(axis=1))
