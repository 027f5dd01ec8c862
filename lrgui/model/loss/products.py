"""The product that most of a fit's time goes into."""

import numpy as np

from lrgui.common.arrays import Floats

_FEW_ROWS, _MANY_COLUMNS = 12, 1_000


def gram(B: Floats) -> Floats:
    """B B'. BLAS computes only half of it, but on a few long rows it is far slower than dot products."""
    is_narrow = len(B) <= _FEW_ROWS and B.shape[1] > _MANY_COLUMNS
    product: Floats = np.vecdot(B[:, None], B) if is_narrow else B.dot(B.T)
    return product
