"""The two products that save most of a fit's time."""

import numpy as np

from lrgui.common.arrays import Floats

_FEW_ROWS, _MANY_COLUMNS = 12, 1_000
_FACTORS = 16  # in each product
_LEAST_MEAN_LOG = 0.05


def gram(B: Floats) -> Floats:
    """B B'. BLAS computes only half of it, but on a few long rows it is far slower than dot products."""
    is_narrow = len(B) <= _FEW_ROWS and B.shape[1] > _MANY_COLUMNS
    product: Floats = np.vecdot(B[:, None], B) if is_narrow else B.dot(B.T)
    return product


def sum_of_logs(values: Floats) -> float | None:
    """The sum of log(values), which are 1 or more, as the logs of their products. A log is slow to take.

    None if a product overflows, or if the values are so near 1 that they hold few digits of their logs.
    """
    whole = len(values) - len(values) % _FACTORS
    products = values[:whole].reshape(_FACTORS, -1).prod(axis=0)
    total = float(np.log(products).sum() + np.log(values[whole:]).sum())
    return total if _LEAST_MEAN_LOG * len(values) < total < np.inf else None
