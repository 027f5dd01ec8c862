"""One set of weights with its transform: all that is needed to predict or to draw."""

from dataclasses import dataclass

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.common.cancellation import blocks
from lrgui.model.features.design import are_the_features
from lrgui.model.features.transform import Transform
from lrgui.model.loss.binary import logit, sigmoid
from lrgui.model.loss.layout import Layout
from lrgui.model.training.recording import Recording

NO_CLASS = -1  # for a row that gets no prediction
_FAR = 1e300
_BLOCK_ROWS = 50_000
_NEW_CLASS_ODDS = 0.01  # against the others, where a class that has just been added starts


@dataclass(frozen=True, eq=False)
class Predictor:
    """A row with a level that training never saw, or with a gap that is not filled, gets NaN."""

    transform: Transform
    layout: Layout
    weights: Floats  # flat, as the solver sees them

    @classmethod
    def at(cls, recording: Recording, iteration: int) -> "Predictor":
        return cls(recording.transform, recording.layout, recording.weights[iteration].copy())

    @property
    def is_undecided(self) -> bool:
        """Zero weights give each class the same probability everywhere, so no point is right or wrong."""
        return not self.weights.any()

    @property
    def known_levels(self) -> set[tuple[int, int | None]]:
        """The (feature, level) pairs that training has seen."""
        return set(self.transform.terms.levels)

    def written(self) -> Floats:
        """The weights as they are reported, in the layout's shape."""
        return self.transform.written(self.layout.shaped(self.weights))

    def weights_under(self, transform: Transform, layout: Layout) -> Floats:
        """The same boundaries, as weights for other terms or other classes."""
        shaped = self.layout.shaped(self.weights) @ self.transform.conversion_to(transform).T
        if layout.classes == self.layout.classes:
            return shaped.ravel()
        rows = dict(zip(self.layout.classes, self.layout.by_class(shaped), strict=True))
        # Its score is below the mean of the others', so a new class wins nowhere yet.
        newcomer = np.mean(
            [rows[label] for label in layout.classes if label in rows] or [0 * rows.popitem()[1]], axis=0
        )
        newcomer[-1] += np.log(_NEW_CLASS_ODDS)
        return layout.from_classes(np.array([rows.get(label, newcomer) for label in layout.classes]))

    def scores(self, x: Floats) -> Floats:
        """z for each row of x: the log-odds of two classes, or else a row of scores for each class."""
        shaped = self.layout.shaped(self.weights)
        z = np.zeros((*shaped.shape[:-1], len(x)))
        with np.errstate(over="ignore", invalid="ignore"):
            for block in blocks(len(x)):
                columns, part = self.transform.columns(x[block]), z[..., block]
                # Not shaped @ columns: BLAS rounds a row by its place, so equal rows could differ in class.
                for weight, values in zip(shaped.T[..., None], columns, strict=True):
                    part += weight * values
                if not np.isfinite(part).all():  # an overflow is no reason to withhold a prediction
                    is_unknown = np.isnan(columns[-1]) | np.isnan(self.transform.terms.filled(x[block])).any(
                        axis=1
                    )
                    z[..., block] = np.where(
                        is_unknown, np.nan, np.nan_to_num(part, posinf=_FAR, neginf=-_FAR)
                    )
        return z

    def class_probabilities(self, x: Floats) -> Floats:
        """A row for each of `layout.classes`, and a column for each row of x."""
        return self.layout.loss.probabilities(self.scores(x))

    def probabilities(self, x: Floats) -> Floats:
        """As they are reported: of two classes the second's, and else a column for each class."""
        return sigmoid(self.scores(x)) if self.layout.is_binary else self.class_probabilities(x).T

    def predicted(self, z: Floats, threshold: float = 0.5) -> Labels:
        """The dataset's label that these scores call for. The threshold is for two classes."""
        places = z > logit(threshold) if self.layout.is_binary else z.argmax(axis=0)
        labels = np.array(self.layout.classes, np.int8).take(places)
        labels[np.isnan(z if self.layout.is_binary else z[0])] = NO_CLASS
        return labels

    def labels(self, x: Floats, threshold: float = 0.5) -> Labels:
        """The same as `predicted(scores(x))`, but quicker, and it never holds the scores of all rows."""
        labels = np.empty(len(x), np.int8)
        for rows in blocks(len(x), _BLOCK_ROWS):
            clear = self._clear_labels(x[rows], threshold)
            labels[rows] = self.predicted(self.scores(x[rows]), threshold) if clear is None else clear
        return labels

    @np.errstate(over="ignore", invalid="ignore")
    def _clear_labels(self, x: Floats, threshold: float) -> Labels | None:
        """From the weights in the data's units, which need no copy of x but round more.

        None if some row is a close call, or if the terms are not the features themselves.
        """
        if not are_the_features(self.transform.terms):
            return None
        written, center = np.atleast_2d(self.written()), self.transform.scaling.center
        coefficients, intercepts = written[:, :-1], written[:, -1:]
        doubt = 1e-9 * (abs(self.weights).sum() + (abs(coefficients) @ abs(center)).max())
        if self.layout.is_binary:
            z, tie = x @ coefficients[0], logit(threshold) - intercepts[0, 0]
            wins = np.array([z < tie - doubt, z > tie + doubt])
        else:
            z = coefficients @ x.T + intercepts
            wins = z >= z.max(axis=0) - doubt
        if (wins.sum(axis=0, dtype=np.int8) != 1).any():
            return None
        labels: Labels = (wins * np.array(self.layout.classes, np.int8)[:, None]).sum(axis=0, dtype=np.int8)
        return labels

    def losses(self, z: Floats, y: Labels) -> Floats:
        """Each row's own loss, from its scores and its label in the dataset."""
        loss, own = self.layout.loss, self.layout.own_labels(y)
        losses, _ = loss.losses_and_residuals(z, loss.targets(own, len(self.layout.classes)))
        return np.where(own < 0, np.nan, losses)
