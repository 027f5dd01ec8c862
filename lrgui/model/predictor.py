"""One set of weights with its scaling: all that is needed to predict or to draw."""

from dataclasses import dataclass

import numpy as np

from lrgui.model.arrays import Flags, Floats
from lrgui.model.dataset import Dataset
from lrgui.model.objective import BLOCK_ROWS, Poll, keep_going
from lrgui.model.scaling import Scaling


def sigmoid(z: Floats) -> Floats:
    probability: Floats = np.exp(-np.logaddexp(0.0, -z))
    return probability


@dataclass(frozen=True, eq=False)
class Predictor:
    scaling: Scaling
    weights: Floats  # as the solver sees them

    @property
    def is_undecided(self) -> bool:
        """Zero weights give 0.5 everywhere, so no point is right or wrong."""
        return not self.weights.any()

    def in_data_units(self) -> Floats:
        return self.scaling.to_data_units(self.weights)

    def weights_under(self, scaling: Scaling) -> Floats:
        return self.scaling.conversion_to(scaling) @ self.weights

    def scores(self, x: Floats, poll: Poll = keep_going) -> Floats:
        """z for each row. Centering first keeps the digits of features such as timestamps."""
        z = np.empty(len(x))
        center, slopes = self.scaling.center[:, None], self.weights[:-1] / self.scaling.scale
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(x), BLOCK_ROWS):
                poll()
                rows = slice(start, start + BLOCK_ROWS)
                z[rows] = slopes @ np.subtract(x[rows].T, center, order="C")
        z += self.weights[-1]
        return z

    def probabilities(self, x: Floats) -> Floats:
        return sigmoid(self.scores(x))

    def mistakes(self, x: Floats, y: Flags, poll: Poll = keep_going) -> Flags:
        wrong: Flags = (self.scores(x, poll) > 0) != y
        return wrong

    def accuracy(self, dataset: Dataset, poll: Poll = keep_going) -> float:
        right = len(dataset) - int(np.count_nonzero(self.mistakes(dataset.x, dataset.y, poll)))
        return right / len(dataset)
