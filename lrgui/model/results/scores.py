"""How well a model sorts some rows. A counted row counts as often as it stands there."""

from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.common.cancellation import blocks
from lrgui.common.messages import Message
from lrgui.common.ranges import Range
from lrgui.model.data.split import Split
from lrgui.model.results.predictor import Predictor

THRESHOLD = Range(Message("The threshold"), float, 1e-15, 1 - 1e-15)

_ROC_POINTS = 400


class Confusion(NamedTuple):
    """One class, the positive one, against the rest. A ratio with nothing to divide by is None."""

    true_negatives: float
    false_positives: float
    false_negatives: float
    true_positives: float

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
    def specificity(self) -> float | None:
        return _ratio(self.true_negatives, self.false_positives)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.true_positives, self.false_positives + self.false_negatives)


class Roc(NamedTuple):
    false_positive_rates: Floats  # thinned for drawing
    true_positive_rates: Floats
    area: float  # of the whole curve


class Scores(NamedTuple):
    """Of the training rows, or of the test rows."""

    matrix: Floats  # a row for each actual class of the dataset, and a column for each predicted one
    unpredicted: int  # rows with a level that training never saw; they are in no score
    rocs: dict[int, Roc]  # of each label against the rest, if asked for and if both sides have rows

    @property
    def accuracy(self) -> float | None:
        return _ratio(float(self.matrix.trace()), self.mistakes)

    @property
    def mistakes(self) -> float:
        return float(self.matrix[~np.eye(len(self.matrix), dtype=bool)].sum())

    def confusion(self, positive: int) -> Confusion:
        hits, total = float(self.matrix[positive, positive]), float(self.matrix.sum())
        actual, called = float(self.matrix[positive].sum()), float(self.matrix[:, positive].sum())
        return Confusion(total - actual - called + hits, called - hits, actual - hits, hits)


def scores_of(
    predictor: Predictor, split: Split, threshold: float = 0.5, *, with_roc: bool = False
) -> list[Scores]:
    """Of the training rows and then, if there are any, of the test rows."""
    dataset, size, sides = split.dataset, len(split.dataset.class_names), []
    predicted = predictor.labels(dataset.x, threshold)
    cells = dataset.y * np.int8(size) + predicted  # each row's place in the matrix, or else just past its end
    cells[predicted < 0] = size * size
    z = predictor.scores(dataset.x) if with_roc else None
    for side, counts in split.sides:
        own = cells[side]
        totals = np.zeros(size * size + 1)
        for block in blocks(len(own)):
            totals += np.bincount(own[block], None if counts is None else counts[block], len(totals))
        rocs = {} if z is None else _rocs(predictor, z[..., side], dataset.y[side], counts)
        sides.append(Scores(totals[:-1].reshape(size, size), int(np.count_nonzero(own == size * size)), rocs))
    return sides


def unpredicted_notes(predictor: Predictor, split: Split) -> list[Message]:
    """A sentence for each level that test rows have and training rows lack."""
    if split.test is None:
        return []
    terms, known, notes = predictor.transform.terms, predictor.known_levels, []
    for place, _ in terms.references:
        feature, codes = terms.features[place], split.test.x[:, place]
        for level, name in enumerate(feature.levels):
            if (place, level) not in known and (count := split.test.subset(codes == level).row_count):
                notes.append(
                    Message(
                        "No prediction for the test rows with {feature} = {level} ({count:,} of them): "
                        "no training row has that level.",
                        feature=feature.name,
                        level=name,
                        count=count,
                    )
                )
    return notes


def _rocs(predictor: Predictor, z: Floats, y: Labels, counts: Floats | None) -> dict[int, Roc]:
    classes = predictor.layout.classes
    rankings = (
        {classes[1]: z}
        if predictor.layout.is_binary
        else dict(zip(classes, predictor.layout.loss.probabilities(z), strict=True))
    )
    curves = {label: roc(ranking, y, label, counts) for label, ranking in rankings.items()}
    return {label: curve for label, curve in curves.items() if curve}


def roc(z: Floats, y: Labels, positive: int, counts: Floats | None = None) -> Roc | None:
    """None unless the positive class and another both have rows."""
    is_known = ~np.isnan(z)
    negatives, positives = (
        _Ranking.of(z, counts, side & is_known) for side in (y != positive, y == positive)
    )
    if not (negatives.total and positives.total):
        return None
    # The area is the chance that a positive row outscores a negative one, a tie counting half.
    beaten = (
        sum(negatives.below[negatives.z.searchsorted(positives.z, side)] for side in ("left", "right")) / 2
    )
    cuts = np.concatenate(
        [each.z[:: max(1, 2 * len(each.z) // _ROC_POINTS)] for each in (negatives, positives)]
    )
    cuts = np.append(np.inf, np.unique(cuts)[::-1])
    false, true = (1 - each.below[each.z.searchsorted(cuts)] / each.total for each in (negatives, positives))
    return Roc(false, true, float(np.diff(positives.below) @ beaten) / (negatives.total * positives.total))


class _Ranking(NamedTuple):
    z: Floats  # ascending
    below: Floats  # how many points come before each place, up to the total

    @classmethod
    def of(cls, z: Floats, counts: Floats | None, rows: np.ndarray) -> "_Ranking":
        z = z[rows]
        if counts is None:
            return cls(np.sort(z), np.arange(len(z) + 1.0))
        order = z.argsort()
        return cls(z[order], np.append(0.0, counts[rows][order].cumsum()))

    @property
    def total(self) -> float:
        return float(self.below[-1])


def _ratio(part: float, rest: float) -> float | None:
    return part / (part + rest) if part + rest else None
