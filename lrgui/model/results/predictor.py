"""One set of weights with its transform: all that is needed to predict or to draw."""

from dataclasses import dataclass

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Poll, blocks, keep_going
from lrgui.model.features.polynomial import powers
from lrgui.model.features.transform import Transform

_FAR = 1e300


def sigmoid(z: Floats) -> Floats:
    e = np.exp(-np.abs(z))
    probability: Floats = np.where(z >= 0, 1.0, e) / (1.0 + e)
    return probability


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


@dataclass(frozen=True, eq=False)
class Predictor:
    transform: Transform
    weights: Floats  # as the solver sees them

    @property
    def is_undecided(self) -> bool:
        """Zero weights give 0.5 everywhere, so no point is right or wrong."""
        return not self.weights.any()

    def written(self) -> Floats:
        return self.transform.written(self.weights)

    def weights_under(self, transform: Transform) -> Floats:
        return self.transform.conversion_to(transform) @ self.weights

    def scores(self, x: Floats, poll: Poll = keep_going) -> Floats:
        """z for each row."""
        z = np.empty(len(x))
        with np.errstate(over="ignore", invalid="ignore"):
            for block in blocks(len(x), poll):
                z[block] = self.weights[:-1] @ self.transform.columns(x[block])
        z += self.weights[-1]
        return z if np.isfinite(z).all() else np.nan_to_num(z, posinf=_FAR, neginf=-_FAR)

    def probabilities(self, x: Floats) -> Floats:
        return sigmoid(self.scores(x))

    def scores_on_grid(self, axes: tuple[int, ...], rest: Floats, across: Floats, up: Floats) -> Floats:
        """z, shaped (up, across), as one or two features vary and the others stay as in `rest`."""
        inputs, degree, terms = self.transform
        exponents = powers(len(rest), degree)
        with np.errstate(over="ignore", invalid="ignore"):
            held = (rest - inputs.center) / inputs.scale
            held[list(axes)] = 1.0
            shares = (terms.unscale(self.weights) if terms else self.weights) * (held**exponents).prod(axis=1)
            coefficients = np.zeros((degree + 1, degree + 1))
            np.add.at(coefficients, (exponents[:, axes[-1]] * (len(axes) - 1), exponents[:, axes[0]]), shares)
            u, v = (
                (values - inputs.center[axis]) / inputs.scale[axis]
                for values, axis in ((across, axes[0]), (up, axes[-1]))
            )
            left = np.vander(v * (len(axes) - 1), degree + 1, increasing=True)
            z: Floats = left @ coefficients @ np.vander(u, degree + 1, increasing=True).T
        return z if np.isfinite(z).all() else np.nan_to_num(z, posinf=_FAR, neginf=-_FAR)
