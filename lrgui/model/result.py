"""What `lrgui.fit` and `window.result()` return. All weights are in the data's own units."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lrgui.model.arrays import Floats
from lrgui.model.from_arrays import rows_to_predict
from lrgui.model.predictor import Predictor
from lrgui.model.recording import Recording, Status


class History(NamedTuple):
    """One entry for each iteration, from 0 (the start) on."""

    loss: Floats
    weights: Floats  # features first, intercept last


class Result:
    def __init__(self, recording: Recording, iteration: int) -> None:
        self._recording = recording
        self.predictor = Predictor(recording.scaling, recording.weights[iteration])
        weights = self.predictor.in_data_units()
        self.coefficients = weights[:-1]
        self.intercept = float(weights[-1])
        self.loss = float(recording.loss[iteration])
        self.status = recording.status_at(iteration).value
        self.iterations = iteration
        self.features = recording.dataset.feature_names
        self.classes = recording.dataset.class_names

    @cached_property
    def history(self) -> History:
        recording, end = self._recording, self.iterations + 1
        return History(recording.loss[:end].copy(), recording.scaling.to_data_units(recording.weights[:end]))

    @cached_property
    def standard_errors(self) -> Floats | None:
        """Features, then intercept. None unless the run converged to a unique optimum."""
        optimum = self._recording.optimum
        factor = optimum.covariance_factor() if optimum and self.status == Status.CONVERGED else None
        if factor is None:
            return None
        errors: Floats = np.linalg.norm(self._recording.scaling.to_data_units(factor), axis=0)
        return errors

    def predict_proba(self, X: ArrayLike) -> Floats:
        """P(class 1), one value a row."""
        return self.predictor.probabilities(rows_to_predict(X, self.features))

    def __repr__(self) -> str:
        return (
            f"Result(status={self.status!r}, iterations={self.iterations}, loss={self.loss!r}, "
            f"coefficients={self.coefficients.tolist()}, intercept={self.intercept!r})"
        )
