"""A small table with all that a file can bring."""

import numpy as np

from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature


def doses():
    """A category, counts, a gap in row 3, a count of 0, and a test row whose level training never sees."""
    dose, sex = [1, 2, np.nan, 4, 1, 3, 5, 2, 3], [0, 1, 0, 1, 1, 0, 0, 1, 2]
    return Dataset(
        np.column_stack([dose, sex]),
        np.array([0, 1, 1, 0, 0, 1, 0, 0, 1]),
        (Feature("dose"), Feature("sex", ("female", "male", "other"))),
        counts=np.array([3.0, 12, 2, 5, 7, 4, 1, 0, 2]),
        is_test=np.arange(9) == 8,
        fills_missing=True,
    )
