"""Centering and scaling."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats


class Scaling(NamedTuple):
    """u = (x - center) / scale, for each of some columns."""

    center: Floats
    scale: Floats

    @classmethod
    def uniform(cls, count: int, center: float = 0.0, scale: float = 1.0) -> "Scaling":
        return cls(np.full(count, center), np.full(count, scale))

    def apply_in_place(self, columns: Floats) -> None:
        """`columns` has a row for each center."""
        columns -= self.center[:, None]
        columns /= self.scale[:, None]

    def unscale(self, weights: Floats) -> Floats:
        """Weights on u as weights on x. Along the last axis they end in the intercept."""
        plain = weights.copy()
        plain[..., :-1] /= self.scale
        plain[..., -1] -= plain[..., :-1].dot(self.center)
        return plain

    def conversion_to(self, other: "Scaling") -> Floats:
        """The matrix that turns weights under this scaling into the same model under the other."""
        matrix = np.diag(np.append(other.scale / self.scale, 1.0))
        matrix[-1, :-1] = (other.center - self.center) / self.scale
        return matrix
