"""Quick experiments on a run's data, each made once."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.cancellation import blocks
from lrgui.common.messages import InputError
from lrgui.explain.diagnosis.course import Course, course_of
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

T = TypeVar("T")

_SAMPLE_ROWS = 2_000
_MOST_ITERATIONS = 1_000
_CLOSE_ENOUGH = 1e-6  # above the best loss; a trial need not wait for the weights' last digits


class Trials:
    """For one dataset and one set of settings, and one thread at a time."""

    def __init__(self, recording: Recording) -> None:
        self.dataset, self.settings = recording.dataset, recording.settings
        self._transform, self._split = recording.transform, recording.split
        self.training_count = sum(recording.split.training.class_counts)
        self._known: dict[object, object] = {}

    def serves(self, recording: Recording) -> bool:
        return recording.dataset is self.dataset and recording.settings == self.settings

    def once(self, experiment: Callable[["Trials"], T]) -> T:
        if experiment not in self._known:
            self._known[experiment] = experiment(self)
        return cast(T, self._known[experiment])

    def run(self, *, whole: bool = False, **changes: Any) -> Recording | None:
        """From the start weights, on a sample unless `whole`. None if these settings are refused."""
        key = whole, tuple(changes.items())
        if key not in self._known:
            dataset = self.dataset if whole else self.sample
            share = (
                1.0 if whole else sum(dataset.class_counts) / self.training_count
            )  # penalties are divided by n
            try:
                settings = self.settings.updated(**changes)
                settings.check_fits(self.dataset)
                settings = replace(
                    settings,
                    iterations=min(settings.iterations, _MOST_ITERATIONS),
                    tolerance=settings.tolerance or _CLOSE_ENOUGH,
                    l1=settings.l1 * share,
                    l2=settings.l2 * share,
                    test_fraction=settings.test_fraction if whole else 0.0,
                )
                problem = Problem(dataset, settings)
                self._known[key] = Trainer.starting(problem, settings).finish()
            except InputError:
                self._known[key] = None
        return cast(Recording | None, self._known[key])

    def course(self, **changes: Any) -> Course:
        run = self.run(**changes)
        return course_of(run) if run else Course(0, np.inf, is_diverged=True, is_bouncing=False)

    def outlook(self, recording: Recording) -> Course:
        """How the run ends, so that a stumble from which it recovers is not called trouble."""
        return course_of(recording) if recording.is_finished else self.course()

    @property
    def training_rows(self) -> Rows:
        return self._split.training_rows

    @property
    def first_order_names(self) -> list[str]:
        """Of the terms that are a feature or one of its levels, which come first."""
        terms = self._transform.terms
        return [name for name, term in zip(terms.names(), terms.products, strict=True) if len(term) == 1]

    @cached_property
    def sample(self) -> Dataset:
        rows = self.training_rows
        if len(rows) > _SAMPLE_ROWS:
            random, y = np.random.default_rng(0), self.dataset.y[rows]
            classes, share = [rows[y == label] for label in np.unique(y)[::-1]], _SAMPLE_ROWS / len(rows)
            picks = [random.choice(each, int(len(each) * share) or 1, replace=False) for each in classes]
            rows = np.sort(np.concatenate(picks))
        return self.dataset.subset(rows)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The means and the covariance of the solver's terms, over all training rows."""
        training, count = self._split.training, len(self._transform.terms)
        origin = self._transform.columns(training.x[:1])[:-1]  # so that an offset costs no digits
        means, products = np.zeros(count), np.zeros((count, count))
        for block in blocks(len(training)):
            terms = self._transform.columns(training.x[block])[:-1] - origin
            shares = (
                terms * (1.0 if training.counts is None else training.counts[block]) / self.training_count
            )
            means += shares.sum(axis=1)
            products += shares @ terms.T
        return means + origin[:, 0], products - np.outer(means, means)


def rounded(value: float) -> float:
    """Down to 1, 2 or 5 times a power of ten."""
    first, power = f"{value:e}".split("e")
    return float(f"{max(digit for digit in (1, 2, 5) if digit <= float(first))}e{power}")
