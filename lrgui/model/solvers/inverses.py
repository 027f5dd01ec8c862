"""Inverting H, and telling when rounding would spoil that."""

import numpy as np

from lrgui.common.arrays import Floats

_MOST_INFLATION = 1e8  # of the inverse's diagonal by nearly repeated terms; it then keeps some seven digits
_LARGEST_WHOLE = 64  # rows of a triangle that is inverted in one piece


def accurate_inverse(H: Floats) -> Floats | None:
    """The inverse of an H whose terms have like sizes, or None where rounding would spoil it."""
    try:
        inverse: Floats = np.linalg.inv(H)  # type: ignore[assignment]
    except np.linalg.LinAlgError:
        return None
    # Statistics calls these variance inflation factors. Each is at least 1, unless rounding has won.
    inflation = (inverse.diagonal() * H.diagonal()).tolist()
    return inverse if min(inflation) > 0.5 and sum(inflation) < _MOST_INFLATION else None


def root_of_inverse(H: Floats) -> Floats | None:
    """F such that F'F is the inverse of H, or None where rounding would spoil it."""
    sizes = np.sqrt(H.diagonal())
    try:
        root = _triangular_inverse(np.asarray(np.linalg.cholesky(H / sizes / sizes[:, None]), np.float64))
    except np.linalg.LinAlgError:
        return None
    return root / sizes if (root**2).sum() < _MOST_INFLATION and sizes.min() > 1e-100 else None


def well_conditioned_factor(H: Floats) -> Floats | None:
    """Cholesky's, if each weight has a curvature of its own that a sum in single precision can tell."""
    try:
        factor = np.asarray(np.linalg.cholesky(H), np.float64)
    except np.linalg.LinAlgError:
        return None
    own = factor.diagonal() ** 2
    return factor if (own > 1e-4 * H.diagonal()).all() and own.min() > 1e-30 else None


def inverse_by_factor(factor: Floats) -> Floats:
    root = _triangular_inverse(factor)
    return root.T @ root


def _triangular_inverse(L: Floats) -> Floats:
    """Of a lower triangle, by halves. NumPy's own makes no use of the zeros, and is several times slower."""
    if len(L) <= _LARGEST_WHOLE:
        return np.linalg.inv(L.T).T.astype(np.float64, copy=False)  # an upper triangle needs no pivoting
    inverse, half = np.zeros_like(L), len(L) // 2
    inverse[:half, :half] = first = _triangular_inverse(L[:half, :half])
    inverse[half:, half:] = second = _triangular_inverse(L[half:, half:])
    inverse[half:, :half] = -second @ L[half:, :half] @ first
    return inverse
