"""How well a model sorts some rows."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.cancellation import Poll, keep_going
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor, logit

_ROC_POINTS = 400


class Confusion(NamedTuple):
    """Green is positive. A ratio with nothing to divide by is None."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int

    @classmethod
    def of(cls, z: Floats, y: Flags, threshold: float = 0.5) -> "Confusion":
        called_green = is_called_green(z, threshold)
        hits, called, green = (int(np.count_nonzero(flags)) for flags in (called_green & y, called_green, y))
        return cls(len(y) - called - green + hits, called - hits, green - hits, hits)

    @property
    def accuracy(self) -> float:
        return (self.true_negatives + self.true_positives) / sum(self)

    @property
    def precision(self) -> float | None:
        return _ratio(self.true_positives, self.false_positives)

    @property
    def recall(self) -> float | None:
        return _ratio(self.true_positives, self.false_negatives)

    @property
    def false_positive_rate(self) -> float | None:
        return _ratio(self.false_positives, self.true_negatives)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.true_positives, self.false_positives + self.false_negatives)


class Roc(NamedTuple):
    false_positive_rates: Floats  # thinned for drawing
    true_positive_rates: Floats
    area: float  # of the whole curve


class Scores(NamedTuple):
    confusion: Confusion
    roc: Roc | None


def is_called_green(z: Floats, threshold: float) -> Flags:
    return z > logit(threshold)


def roc(z: Floats, y: Flags) -> Roc | None:
    """None unless both classes are there."""
    red, green = np.sort(z[~y]), np.sort(z[y])
    if not len(red) or not len(green):
        return None
    # The area is the chance that a green row outscores a red one, a tie counting half.
    wins = int(red.searchsorted(green, "left").sum()) + int(red.searchsorted(green, "right").sum())
    cuts = np.concatenate([side[:: max(1, 2 * len(side) // _ROC_POINTS)] for side in (red, green)])
    cuts = np.append(np.inf, np.unique(cuts)[::-1])
    rates = [1 - side.searchsorted(cuts, "left") / len(side) for side in (red, green)]
    return Roc(rates[0], rates[1], wins / (2 * len(red) * len(green)))


def scores_by_side(
    predictor: Predictor, dataset: Dataset, is_test: Flags | None, poll: Poll = keep_going
) -> list[tuple[Floats, Flags]]:
    """(z, y) of the training rows and then, if there are any, of the test rows."""
    z, y = predictor.scores(dataset.x, poll), dataset.y == 1
    return [(z, y)] if is_test is None else [(z[side], y[side]) for side in (~is_test, is_test)]


def scores_at(
    predictor: Predictor, dataset: Dataset, is_test: Flags | None, threshold: float, poll: Poll = keep_going
) -> list[Scores]:
    """Of the training rows and then, if there are any, of the test rows."""
    sides = scores_by_side(predictor, dataset, is_test, poll)
    return [Scores(Confusion.of(z, y, threshold), roc(z, y)) for z, y in sides]


def _ratio(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None
