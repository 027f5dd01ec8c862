"""What `lrgui.fit` and `window.result()` return.

Weights are in the data's own units. A standardized polynomial alone is in u = (x - center) / scale.
"""

from functools import cached_property
from typing import NamedTuple

from numpy.typing import ArrayLike

from lrgui.common.arrays import Floats
from lrgui.model.data.from_arrays import rows_to_predict
from lrgui.model.results.inference import standard_errors
from lrgui.model.training.recording import Recording


class History(NamedTuple):
    """One entry for each iteration, from 0 (the start) on."""

    loss: Floats
    weights: Floats  # terms first, intercept last
    test_loss: Floats | None


class Result:
    def __init__(self, recording: Recording, iteration: int) -> None:
        self._recording = recording
        self._predictor = recording.predictor_at(iteration)
        weights = self._predictor.written()
        self.coefficients = weights[:-1]
        self.intercept = float(weights[-1])
        self.loss = float(recording.loss[iteration])
        self.status = recording.status_at(iteration).value
        self.iterations = iteration
        self.features = recording.dataset.feature_names
        self.classes = recording.dataset.class_names
        self.is_test = recording.is_test

    @property
    def terms(self) -> tuple[str, ...]:
        """A name for each coefficient."""
        return self._recording.transform.term_names(self.features)

    @property
    def u(self) -> tuple[Floats, Floats] | None:
        """(center, scale) if the terms are in u."""
        transform = self._recording.transform
        return (transform.inputs.center, transform.inputs.scale) if transform.is_written_in_u else None

    @cached_property
    def history(self) -> History:
        recording, shown = self._recording, slice(self.iterations + 1)
        return History(
            recording.loss[shown].copy(),
            recording.transform.written(recording.weights[shown]),
            None if recording.test_loss is None else recording.test_loss[shown].copy(),
        )

    @cached_property
    def standard_errors(self) -> Floats | None:
        """Terms, then intercept. None unless an unpenalized run converged to a unique optimum."""
        return standard_errors(self._recording, self.iterations)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """P(class 1), one value a row."""
        return self._predictor.probabilities(rows_to_predict(X, self.features))

    def __repr__(self) -> str:
        return (
            f"Result(status={self.status!r}, iterations={self.iterations}, loss={self.loss!r}, "
            f"coefficients={self.coefficients.tolist()}, intercept={self.intercept!r})"
        )
