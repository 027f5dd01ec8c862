"""Which points, or how much of each count, are for training, and which for testing."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.table import NO_GROUP


@dataclass(frozen=True, eq=False)
class Split:
    dataset: Dataset
    is_test: Flags | None  # the rows that are wholly for testing; None: nothing is held out
    test_counts: Floats | None = None  # where counts are divided: how much of each is held out

    @classmethod
    def of(cls, dataset: Dataset, fraction: float, seed: int, *, whole_rows: bool = False) -> "Split":
        """The dataset's own test rows if it has any, and else this fraction of each class.

        A count is divided, unless it has a fraction: then it is one row's weight, and not many rows.
        """
        is_test, counts = dataset.is_test, dataset.counts
        if is_test is None and fraction:
            if counts is not None and not whole_rows and not (counts % 1).any():
                held = _held_out_counts(dataset, counts, fraction, seed)
                return cls(dataset, (held == counts) & (held > 0), held) if held.any() else cls(dataset, None)
            is_test = _held_out_rows(dataset, fraction, seed)
        return cls(dataset, is_test if is_test is not None and is_test.any() else None)

    @cached_property
    def training_rows(self) -> Rows:
        """Those that are learned from: neither for testing nor counted zero times."""
        is_used = _is_counted(self.dataset)
        return np.flatnonzero(is_used if self.is_test is None else is_used & ~self.is_test)

    @cached_property
    def training(self) -> Dataset:
        dataset = self.dataset
        if self.test_counts is not None and dataset.counts is not None:
            dataset = replace(dataset, counts=dataset.counts - self.test_counts)
        is_whole = self.is_test is None and (dataset.counts is None or dataset.counts.all())
        return dataset if is_whole else dataset.subset(self.training_rows)

    @cached_property
    def test(self) -> Dataset | None:
        if self.test_counts is not None:
            return replace(self.dataset, counts=self.test_counts).subset(self.test_counts > 0)
        return None if self.is_test is None else self.dataset.subset(self.is_test)

    @property
    def sides(self) -> list[tuple[Flags | slice, Floats | None]]:
        """The dataset's rows for training with their counts, and then any for testing. No point is copied."""
        counts = self.dataset.counts
        if self.is_test is None:
            return [(slice(None), counts)]
        if counts is None:
            return [(~self.is_test, None), (self.is_test, None)]
        held = counts * self.is_test if self.test_counts is None else self.test_counts
        return [(each > 0, each[each > 0]) for each in (counts - held, held)]

    @property
    def test_size(self) -> int:
        """How many rows are held out. A divided count gives as many as it would if it were written out."""
        if self.test_counts is not None:
            return int(self.test_counts.sum())
        return 0 if self.test is None else self.test.row_count


def _held_out_counts(dataset: Dataset, counts: Floats, fraction: float, seed: int) -> Floats:
    """Exactly the split of the rows written out; where those are past the limit, the same share of each."""
    held = np.zeros(len(dataset))
    for label, total in enumerate(dataset.class_counts):
        rows = np.flatnonzero(dataset.y == label)
        ends = counts[rows].cumsum()
        if total <= limits.MAX_ROWS:
            reached = np.searchsorted(_chosen(dataset, int(total), fraction, [seed, label]), ends)
        else:
            reached = np.floor(ends * fraction)
        held[rows] = np.diff(reached, prepend=0)
    return held


def _held_out_rows(dataset: Dataset, fraction: float, seed: int) -> Flags:
    is_test, is_counted = np.zeros(len(dataset), dtype=bool), _is_counted(dataset)
    is_alone = is_counted if dataset.groups is None else is_counted & (dataset.groups == NO_GROUP)
    for label in range(len(dataset.class_names)):
        rows = np.flatnonzero(is_alone & (dataset.y == label))
        is_test[rows[_chosen(dataset, len(rows), fraction, [seed, label])]] = True
    if dataset.groups is not None:  # the events and the failures of one group stay together
        groups = np.unique(dataset.groups[is_counted & ~is_alone])
        is_test |= np.isin(dataset.groups, groups[_chosen(dataset, len(groups), fraction, [seed])])
        for label in range(len(dataset.class_names)):  # each class's first group trains
            for row in np.flatnonzero(is_counted & ~is_alone & (dataset.y == label))[:1]:
                is_test[dataset.groups == dataset.groups[row]] = False
    return is_test


def _chosen(dataset: Dataset, count: int, fraction: float, seed: list[int]) -> Rows:
    """A random place in each run of 1 / fraction places. The first trains, and with more classes the second.

    Whether a place is chosen does not depend on `count`, so adding a point moves no other.
    """
    edges = np.ceil(np.arange(int(count * fraction) + 2) / fraction - 1e-9)
    edges[0] = 1
    chosen = edges[:-1] + np.floor(np.random.default_rng(seed).random(len(edges) - 1) * np.diff(edges))
    places: Rows = chosen[(chosen < count) & (chosen > (len(dataset.class_names) > 2))].astype(np.intp)
    return places


def _is_counted(dataset: Dataset) -> Flags:
    return np.ones(len(dataset), dtype=bool) if dataset.counts is None else dataset.counts > 0
