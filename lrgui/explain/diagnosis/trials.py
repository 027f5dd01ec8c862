"""Quick experiments on a run's data, each made once."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.cancellation import Poll, blocks, keep_going
from lrgui.common.messages import InputError
from lrgui.explain.diagnosis.course import Course, course_of
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

T = TypeVar("T")

_SAMPLE_ROWS = 2_000
_MOST_ITERATIONS = 1_000


class Trials:
    """For one dataset and one set of settings, and one thread at a time."""

    def __init__(self, recording: Recording) -> None:
        self.dataset, self.settings = recording.dataset, recording.settings
        self.poll: Poll = keep_going
        self._transform, self._is_test = recording.transform, recording.is_test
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
            share = 1.0 if whole else len(dataset) / len(self.training_rows)  # penalties are divided by n
            try:
                settings = self.settings.updated(**changes)
                settings.check_fits(len(self.dataset), dataset.feature_count)
                settings = replace(
                    settings,
                    iterations=min(settings.iterations, _MOST_ITERATIONS),
                    l1=settings.l1 * share,
                    l2=settings.l2 * share,
                    test_fraction=settings.test_fraction if whole else 0.0,
                )
                problem = Problem(dataset, settings, self.poll)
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

    @cached_property
    def training_rows(self) -> Rows:
        return np.arange(len(self.dataset)) if self._is_test is None else np.flatnonzero(~self._is_test)

    @cached_property
    def sample(self) -> Dataset:
        rows = self.training_rows
        if len(rows) > _SAMPLE_ROWS:
            random, y = np.random.default_rng(0), self.dataset.y[rows] == 1
            classes, share = (rows[y], rows[~y]), _SAMPLE_ROWS / len(rows)
            picks = [random.choice(each, int(len(each) * share) or 1, replace=False) for each in classes]
            rows = np.sort(np.concatenate(picks))
        return subset(self.dataset, rows)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """The means and the covariance of the solver's terms, over all training rows."""
        rows, count = self.training_rows, self._transform.weight_count - 1
        origin = self._transform.columns(self.dataset.x[rows[:1]])  # so that an offset costs no digits
        means, products = np.zeros(count), np.zeros((count, count))
        for block in blocks(len(rows), self.poll):
            terms = self._transform.columns(self.dataset.x[rows[block]]) - origin
            means += terms.sum(axis=1) / len(rows)
            products += terms @ terms.T / len(rows)
        return means + origin[:, 0], products - np.outer(means, means)


def subset(dataset: Dataset, rows: Rows | Flags) -> Dataset:
    return dataset.subset(rows)


def rounded(value: float) -> float:
    """Down to 1, 2 or 5 times a power of ten."""
    first, power = f"{value:e}".split("e")
    return float(f"{max(digit for digit in (1, 2, 5) if digit <= float(first))}e{power}")
