"""Centering and scaling."""

from typing import NamedTuple

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError


class Scaling(NamedTuple):
    """u = (x - center) / scale, for each column."""

    center: Floats
    scale: Floats

    @classmethod
    def uniform(cls, count: int, center: float = 0.0, scale: float = 1.0) -> "Scaling":
        return cls(np.full(count, center), np.full(count, scale))

    @property
    def is_identity(self) -> bool:
        return not self.center.any() and bool((self.scale == 1).all())

    def apply_in_place(self, columns: Floats) -> None:
        columns -= self.center[:, None]
        columns /= self.scale[:, None]

    def unscale(self, weights: Floats) -> Floats:
        """Weights on u (one set, or one set a row) as weights on x."""
        plain = weights.copy()
        plain[..., :-1] /= self.scale
        plain[..., -1] -= plain[..., :-1].dot(self.center)
        return plain

    def conversion_to(self, other: "Scaling") -> Floats:
        """The matrix that turns weights under this scaling into the same model under the other."""
        matrix = np.diag(np.append(other.scale / self.scale, 1.0))
        matrix[-1, :-1] = (other.center - self.center) / self.scale
        return matrix


def standardize_in_place(columns: Floats) -> Scaling:
    """Give each row of `columns` mean 0 and standard deviation 1. A constant one gets scale 1."""
    count = float(columns.shape[1])
    # Taking the first value off leaves a constant feature exactly 0; its mean alone would not.
    first = columns[:, :1].copy()
    columns -= first
    mean = np.add.reduce(columns, axis=1, keepdims=True) / count
    columns -= mean
    scale = np.sqrt(np.einsum("ij,ij->i", columns, columns) / count)
    if min(scale.tolist()) < limits.MIN_SPREAD:
        flat = scale < limits.MIN_SPREAD
        if columns[flat].any():
            raise InputError(
                "A feature varies by less than {limit:g}; give it in larger units.", limit=limits.MIN_SPREAD
            )
        scale[flat] = 1.0
    columns /= scale[:, None]
    return Scaling((first + mean)[:, 0], scale)
