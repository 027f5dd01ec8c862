"""Changes to a dataset. Applying one also gives its inverse, so an undo step holds only what changed."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from lrgui.model.arrays import Flags, Floats, Rows
from lrgui.model.dataset import Dataset


class Edit(Protocol):
    def apply(self, dataset: Dataset) -> "tuple[Dataset, Edit]": ...


@dataclass(frozen=True, eq=False)
class Insert:
    x: Floats
    y: Flags
    rows: Rows | None = None  # where they end up, ascending; None: at the end

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        count = len(dataset) + len(self.y)
        rows = np.arange(len(dataset), count) if self.rows is None else self.rows
        x, y = np.empty((count, dataset.feature_count)), np.empty(count, dtype=bool)
        old = slice(len(dataset)) if self.rows is None else _all_but(rows, count)
        x[rows], y[rows], y[old] = self.x, self.y, dataset.y
        _whole_rows(x)[old] = _whole_rows(dataset.x)
        return replace(dataset, x=x, y=y), Remove(rows)


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Rows  # ascending

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        kept = _all_but(self.rows, len(dataset))
        x = _whole_rows(dataset.x)[kept].view(np.float64).reshape(-1, dataset.feature_count)
        inverse = Insert(dataset.x[self.rows], dataset.y[self.rows], self.rows)
        return replace(dataset, x=x, y=dataset.y[kept]), inverse


@dataclass(frozen=True, eq=False)
class Update:
    rows: Rows
    x: Floats
    y: Flags

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        x, y = dataset.x.copy(), dataset.y.copy()
        x[self.rows], y[self.rows] = self.x, self.y
        return replace(dataset, x=x, y=y), Update(self.rows, dataset.x[self.rows], dataset.y[self.rows])


@dataclass(frozen=True, eq=False)
class Replace:
    dataset: Dataset

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        return self.dataset, Replace(dataset)


def _all_but(rows: Rows, count: int) -> Flags:
    others = np.ones(count, dtype=bool)
    others[rows] = False
    return others


def _whole_rows(x: Floats) -> Floats:
    """Each row as one item, which NumPy masks five times faster."""
    return np.ascontiguousarray(x).view(f"V{x.shape[1] * x.itemsize}")[:, 0]
