"""What `lrgui.fit` and `window.result()` return.

Weights are in the data's own units. A standardized polynomial alone is in u = (x - center) / scale. Three or
more classes have a row of weights each, centered to sum to zero over the classes.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks
from lrgui.model.data.arrays import rows_to_predict
from lrgui.model.data.labels import label_key
from lrgui.model.results.inference import Inference, inference_of, reference_class, why_no_inference
from lrgui.model.results.predictor import NO_CLASS, Predictor
from lrgui.model.results.scores import THRESHOLD
from lrgui.model.results.summary import Summary, reported, summary_of
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

if TYPE_CHECKING:
    from lrgui.model.results.report.report import Report


class History(NamedTuple):
    """One entry for each iteration, from 0 (the start) on."""

    loss: Floats
    weights: Floats  # terms first, intercept last
    test_loss: Floats | None


class Result:
    def __init__(self, recording: Recording, iteration: int, problem: Problem | None = None) -> None:
        """With the run's `problem`, standard errors do not read the dataset again."""
        self.recording, self._problem = recording, problem
        dataset, layout = recording.dataset, recording.layout
        weights = reported(recording, recording.weights[iteration])
        self.coefficients = weights[..., :-1]
        self.intercept: Any = float(weights[-1]) if layout.is_binary else weights[:, -1]
        self.loss = float(recording.loss[iteration])
        self.status = recording.status_at(iteration).value
        self.iterations = iteration
        self.features = dataset.feature_names
        self.classes = tuple(dataset.class_names[label] for label in layout.classes)
        self.is_test = recording.is_test
        if recording.settings.reference is not None:
            reference_class(dataset, layout, recording.settings.reference)  # refuses a wrong name at once

    @property
    def terms(self) -> tuple[str, ...]:
        """A name for each coefficient."""
        return self.recording.transform.term_names()

    @property
    def u(self) -> tuple[Floats, Floats] | None:
        """(center, scale) of each feature, if the terms are in u."""
        return self.recording.transform.inputs

    @cached_property
    def history(self) -> History:
        recording, shown = self.recording, slice(self.iterations + 1)
        return History(
            recording.loss[shown].copy(),
            reported(recording, recording.weights[shown]),
            None if recording.test_loss is None else recording.test_loss[shown].copy(),
        )

    @cached_property
    def inference(self) -> Inference | None:
        """None unless an unpenalized run converged to a unique optimum."""
        recording, problem, self._problem = self.recording, self._problem, None  # which frees its table
        if why_no_inference(recording, self.iterations):
            return None
        return inference_of(problem or Problem.shared(recording.dataset, recording.settings), recording)

    @property
    def standard_errors(self) -> Floats | None:
        """Terms, then intercept. Three or more classes have a row for each contrast with the reference."""
        if self.inference is None:
            return None
        errors = np.array(
            [[each.standard_error for each in row] for row in self.inference.contrasts.values()]
        )
        return errors[0] if self.recording.layout.is_binary else errors

    def predict_proba(self, X: ArrayLike) -> Floats:
        """P(class 1), one value a row; for three or more classes, a column for each."""
        return Predictor.at(self.recording, self.iterations).probabilities(self._rows(X))

    def predict(self, X: ArrayLike, threshold: float = 0.5) -> NDArray[Any]:
        """A class for each row, or None where there is no prediction. The threshold is for two classes."""
        predictor, values = Predictor.at(self.recording, self.iterations), self._class_values()
        labels = predictor.labels(self._rows(X), THRESHOLD.parse(threshold))
        choices = np.array([*values, None] if (labels == NO_CLASS).any() else values)
        classes = np.empty(len(labels), choices.dtype)
        for rows in blocks(len(labels)):  # in one go, take would copy all labels to 64 bits
            choices.take(labels[rows], out=classes[rows], mode="wrap")
        return classes

    def summary(self) -> Summary:
        """The table of coefficients, as `lrgui fit` prints it."""
        return summary_of(self.recording, self.iterations, self.inference)

    def report(self, against: str | None = None) -> "Report":
        """The tests and checks of the best fit, as in `lrgui report`. `against` is another formula."""
        from lrgui.model.results.report import comparison
        from lrgui.model.results.report.best_fit import BestFit
        from lrgui.model.results.report.report import Report

        fit = BestFit.shared(self.recording.dataset, self.recording.settings)
        return Report(
            fit, None if against is None else comparison.compare(fit, [comparison.against(fit, against)])
        )

    def _rows(self, X: ArrayLike) -> Floats:
        return rows_to_predict(X, self.recording.dataset)

    def _class_values(self) -> list[Any]:
        """The classes as y held them: truth values, numbers or text."""
        names = self.recording.dataset.class_names
        if set(names) == {"False", "True"}:
            return [name == "True" for name in names]
        numbers = [key for key in map(label_key, names) if not isinstance(key, str)]
        if len(numbers) < len(names):
            return list(names)
        return [int(number) if number.is_integer() else number for number in numbers]

    def _repr_html_(self) -> str:
        heading = f"<p>{self.status}, {self.iterations:,} iterations, loss {self.loss:.9g}</p>"
        return heading + self.summary().markup

    def __repr__(self) -> str:
        return (
            f"Result(status={self.status!r}, iterations={self.iterations}, loss={self.loss!r}, "
            f"coefficients={self.coefficients.tolist()}, intercept={np.asarray(self.intercept).tolist()!r})"
        )
