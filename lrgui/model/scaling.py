"""The map between the data's own units and the numbers that the solver sees."""

from dataclasses import dataclass

import numpy as np

from lrgui.model import limits
from lrgui.model.arrays import Floats
from lrgui.model.messages import InputError


@dataclass(frozen=True, eq=False)
class Scaling:
    """u = (x - center) / scale, for each feature."""

    center: Floats
    scale: Floats

    @classmethod
    def uniform(cls, features: int, center: float = 0.0, scale: float = 1.0) -> "Scaling":
        return cls(np.full(features, center), np.full(features, scale))

    def apply(self, x: Floats) -> Floats:
        return (x - self.center) / self.scale

    def conversion_to(self, other: "Scaling") -> Floats:
        """The matrix that turns weights under this scaling into the same model under the other."""
        matrix = np.diag(np.append(other.scale / self.scale, 1.0))
        matrix[-1, :-1] = (other.center - self.center) / self.scale
        return matrix

    def to_data_units(self, weights: Floats) -> Floats:
        """Weights (one set, or one set a row) as they apply to the unscaled features."""
        plain = weights.copy()
        plain[..., :-1] /= self.scale
        plain[..., -1] -= plain[..., :-1].dot(self.center)
        return plain


def standardize_in_place(columns: Floats) -> Scaling:
    """Give each row of `columns` mean 0 and standard deviation 1. A constant one gets scale 1."""
    count = columns.shape[1]
    # Taking the first value off leaves a constant feature exactly 0; its mean alone would not.
    first = columns[:, 0].copy()
    columns -= first[:, None]
    mean = columns.sum(axis=1) / count
    columns -= mean[:, None]
    scale = np.sqrt(np.vecdot(columns, columns) / count)
    if scale.min() < limits.MIN_SPREAD:
        flat = scale < limits.MIN_SPREAD
        if columns[flat].any():
            raise InputError(
                "A feature varies by less than {limit:g}; give it in larger units.", limit=limits.MIN_SPREAD
            )
        scale[flat] = 1.0
    columns /= scale[:, None]
    return Scaling(first + mean, scale)
