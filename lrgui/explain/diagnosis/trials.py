"""Quick experiments on a run's data, each made once."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import blocks
from lrgui.common.messages import InputError
from lrgui.common.parallel import one_blas_thread
from lrgui.explain.diagnosis.trend import Trend, trend_of
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

T = TypeVar("T")

_SAMPLE_ROWS = 2_000
_MOST_ITERATIONS = 1_000
_CLOSE_ENOUGH = 1e-6  # above the best loss; a trial need not wait for the weights' last digits


class Trials:
    """Trial runs and their results, for one dataset and one set of settings. For one thread at a time."""

    def __init__(self, recording: Recording) -> None:
        assert recording.optimum is not None
        self.dataset, self.settings, self.optimum = recording.dataset, recording.settings, recording.optimum
        self.transform, self.layout, self.split = recording.transform, recording.layout, recording.split
        self.training_count = sum(recording.split.training.class_counts)
        self._known: dict[object, object] = {}

    def serves(self, recording: Recording) -> bool:
        return recording.dataset is self.dataset and recording.settings == self.settings

    def cached(self, experiment: Callable[["Trials"], T]) -> T:
        """What this function returns, which is worked out only the first time."""
        if experiment not in self._known:
            self._known[experiment] = experiment(self)
        return cast(T, self._known[experiment])

    def run(self, *, whole: bool = False, **changes: Any) -> Recording | None:
        """From the start weights, on a sample unless `whole`. None if these settings are refused."""
        key = whole, tuple(changes.items())
        if key not in self._known:
            try:
                self._known[key] = self._train(whole, changes)
            except InputError:
                self._known[key] = None
        return cast(Recording | None, self._known[key])

    def trend(self, **changes: Any) -> Trend:
        run = self.run(**changes)
        return trend_of(run) if run else Trend(0, np.inf, is_diverged=True, is_bouncing=False)

    def final_trend(self, recording: Recording) -> Trend:
        """How the run ends, so that a stumble from which it recovers is not called trouble."""
        if recording.is_finished:
            return trend_of(recording)
        return self.trend(iterations=min(self.settings.iterations, Settings.iterations))

    @cached_property
    def sample(self) -> Dataset:
        """Some of the training rows, with each class in its own share."""
        training = self.split.training
        if len(training) <= _SAMPLE_ROWS:
            return training
        random, share = np.random.default_rng(0), _SAMPLE_ROWS / len(training)
        classes = (np.flatnonzero(training.y == label) for label in self.layout.classes[::-1])
        picks = [random.choice(each, int(len(each) * share) or 1, replace=False) for each in classes]
        return training.subset(np.sort(np.concatenate(picks)))

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The means and the covariance of the solver's terms, over all training rows."""
        points = self.split.training
        count, total = len(self.transform.terms), sum(points.class_counts)
        origin = self.transform.columns(points.x[:1])[:-1]  # so that an offset costs no digits
        means, products = np.zeros(count), np.zeros((count, count))
        with one_blas_thread if len(self.dataset) > _SAMPLE_ROWS else nullcontext():
            for block in blocks(len(points)):
                terms = self.transform.columns(points.x[block])[:-1] - origin
                shares = terms * (1.0 if points.counts is None else points.counts[block]) / total
                means += shares.sum(axis=1)
                products += shares @ terms.T
        return means + origin[:, 0], products - np.outer(means, means)

    def _train(self, whole: bool, changes: dict[str, Any]) -> Recording:
        dataset = self.dataset if whole else self.sample
        # Penalties are divided by n, so a sample gets its share of them.
        share = 1.0 if whole else sum(dataset.class_counts) / self.training_count
        iterations = min(self.settings.iterations, _MOST_ITERATIONS)
        settings = self.settings.updated(**{"iterations": iterations} | changes)
        settings = replace(
            settings,
            tolerance=settings.tolerance or _CLOSE_ENOUGH,
            l1=settings.l1 * share,
            l2=settings.l2 * share,
            test_fraction=settings.test_fraction if whole else 0.0,
        )
        terms, layout = settings.model_of(self.dataset)
        settings.check_size(len(self.dataset), layout)
        if settings.model_of(dataset)[0].products != terms.products and not isinstance(settings.start, str):
            settings = replace(settings, start="zeros")  # the sample lacks a rare level, and so its weight
        return Trainer.starting(Problem(dataset, settings), settings).finish()


def rounded(value: float) -> float:
    """Down to 1, 2 or 5 times a power of ten."""
    first, power = f"{value:e}".split("e")
    return float(f"{max(digit for digit in (1, 2, 5) if digit <= float(first))}e{power}")
