"""Which rows are for training, and which for testing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrgui.common.arrays import Flags, Rows
from lrgui.model.data.dataset import NO_GROUP, Dataset


@dataclass(frozen=True, eq=False)
class Split:
    dataset: Dataset
    is_test: Flags | None  # None: no row is

    @classmethod
    def of(cls, dataset: Dataset, fraction: float, seed: int) -> "Split":
        """The rows of a test file if there are any, and else this fraction of each class."""
        is_test = dataset.from_test_file
        if is_test is None and fraction:
            is_test = _held_out(dataset, fraction, seed)
        return cls(dataset, is_test if is_test is not None and is_test.any() else None)

    @cached_property
    def training_rows(self) -> Rows:
        """Those that are learned from: neither for testing nor counted zero times."""
        is_used = _is_counted(self.dataset)
        return np.flatnonzero(is_used if self.is_test is None else is_used & ~self.is_test)

    @cached_property
    def training(self) -> Dataset:
        dataset = self.dataset
        is_whole = self.is_test is None and (dataset.counts is None or dataset.counts.all())
        return dataset if is_whole else dataset.subset(self.training_rows)


def _held_out(dataset: Dataset, fraction: float, seed: int) -> Flags:
    is_test, is_counted = np.zeros(len(dataset), dtype=bool), _is_counted(dataset)
    is_alone = is_counted if dataset.groups is None else is_counted & (dataset.groups == NO_GROUP)
    for label in range(len(dataset.class_names)):
        rows = np.flatnonzero(is_alone & (dataset.y == label))
        is_test[rows[_one_of_each_run(len(rows), fraction, [seed, label])]] = True
        if len(dataset.class_names) > 2:
            is_test[rows[:2]] = False  # so that a class of two rows keeps both
    if dataset.groups is not None:  # the events and the failures of one group stay together
        groups = np.unique(dataset.groups[is_counted & ~is_alone])
        chosen = groups[_one_of_each_run(len(groups), fraction, [seed])]
        is_test |= np.isin(dataset.groups, chosen)
        for label in range(len(dataset.class_names)):  # each class's first group trains
            for row in np.flatnonzero(is_counted & ~is_alone & (dataset.y == label))[:1]:
                is_test[dataset.groups == dataset.groups[row]] = False
    return is_test


def _one_of_each_run(count: int, fraction: float, seed: list[int]) -> Rows:
    """A random place in each run of 1 / fraction places, but never the first place of all.

    Whether a place is chosen does not depend on `count`, so adding a point moves no other.
    """
    edges = np.ceil(np.arange(int(count * fraction) + 2) / fraction - 1e-9)
    edges[0] = 1
    chosen = edges[:-1] + np.floor(np.random.default_rng(seed).random(len(edges) - 1) * np.diff(edges))
    places: Rows = chosen[chosen < count].astype(np.intp)
    return places


def _is_counted(dataset: Dataset) -> Flags:
    return np.ones(len(dataset), dtype=bool) if dataset.counts is None else dataset.counts > 0
