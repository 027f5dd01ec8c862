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
        _whole_rows(x)[rows], y[rows], y[old] = _whole_rows(self.x), self.y, dataset.y
        _whole_rows(x)[old] = _whole_rows(dataset.x)
        return replace(dataset, x=x, y=y), Remove(rows)


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Rows  # ascending

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        kept = _all_but(self.rows, len(dataset))
        x = _whole_rows(dataset.x)[kept].view(np.float64).reshape(-1, dataset.feature_count)
        inverse = Insert(dataset.x.take(self.rows, axis=0), dataset.y[self.rows], self.rows)
        return replace(dataset, x=x, y=dataset.y[kept]), inverse


@dataclass(frozen=True, eq=False)
class Update:
    rows: Rows
    x: Floats
    y: Flags

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        x, y = dataset.x.copy(), dataset.y.copy()
        _whole_rows(x)[self.rows], y[self.rows] = _whole_rows(self.x), self.y
        return replace(dataset, x=x, y=y), Update(
            self.rows, dataset.x.take(self.rows, axis=0), dataset.y[self.rows]
        )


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
    return np.ascontiguousarray(x, dtype=np.float64).view(f"V{8 * x.shape[1]}")[:, 0]
