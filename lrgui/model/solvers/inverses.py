"""Solving with H, and telling when rounding would spoil that."""

import numpy as np

from lrgui.common.arrays import Floats

# Statistics calls the diagonal of H times that of its inverse the variance inflation factors.
_MOST_INFLATION = 1e8  # of their sum; below it, d keeps some seven digits


def solve(H: Floats, g: Floats) -> Floats:
    """The d of Hd = g. Each equation is scaled first, or terms in unlike units would mislead the pivoting."""
    sizes = np.sqrt(H.diagonal())
    return np.asarray(np.linalg.solve(H / sizes[:, None], g / sizes), np.float64)


def is_ill_conditioned(H: Floats) -> bool:
    """Whether some terms so nearly repeat each other that rounding would spoil d."""
    try:
        inflation = (np.linalg.inv(H).diagonal() * H.diagonal()).tolist()
    except np.linalg.LinAlgError:
        return True
    return not (min(inflation) > 0.5 and sum(inflation) < _MOST_INFLATION)  # each should be 1 or more


def root_of_inverse(H: Floats) -> Floats | None:
    """F such that F'F is the inverse of H, or None where rounding would spoil it."""
    sizes = np.sqrt(H.diagonal())
    try:
        root = np.linalg.inv(np.linalg.cholesky(H / sizes / sizes[:, None]).T).T
    except np.linalg.LinAlgError:
        return None
    return root / sizes if (root**2).sum() < _MOST_INFLATION and sizes.min() > 1e-100 else None
