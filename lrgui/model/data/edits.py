"""Changes to a dataset. Applying one also gives its inverse, so an undo step holds only what changed."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lrgui.common.arrays import Flags, Floats, Labels, Rows
from lrgui.model.data.dataset import ROW_DEFAULTS, Dataset, RowValues


class Edit(Protocol):
    def apply(self, dataset: Dataset) -> "tuple[Dataset, Edit]": ...


@dataclass(frozen=True, eq=False)
class Insert:
    x: Floats
    y: Labels
    rows: Rows | None = None  # where they end up, ascending; None: at the end
    others: RowValues = field(default_factory=dict)  # such as their counts

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        count = len(dataset) + len(self.y)
        rows = np.arange(len(dataset), count) if self.rows is None else self.rows
        old_rows = slice(len(dataset)) if self.rows is None else _all_but(rows, count)
        added: dict[str, Any] = ROW_DEFAULTS | self.others | {"x": self.x, "y": self.y}
        values = {}
        for name, old in dataset.row_values.items():
            values[name] = new = np.empty((count, *old.shape[1:]), old.dtype)
            new[rows], _whole_rows(new)[old_rows] = added[name], _whole_rows(old)
        return dataset.with_rows(values), Remove(rows)


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Rows  # ascending

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        kept, values = _all_but(self.rows, len(dataset)), dataset.row_values
        left = {name: old.compress(kept, axis=0) for name, old in values.items()}
        gone = {name: old.take(self.rows, axis=0) for name, old in values.items()}
        return dataset.with_rows(left), Insert(gone.pop("x"), gone.pop("y"), self.rows, gone)


@dataclass(frozen=True, eq=False)
class Update:
    rows: Rows
    x: Floats
    y: Labels

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        x, y = dataset.x.copy(), dataset.y.copy()
        x[self.rows], y[self.rows] = self.x, self.y
        inverse = Update(self.rows, dataset.x.take(self.rows, axis=0), dataset.y[self.rows])
        return replace(dataset, x=x, y=y), inverse


@dataclass(frozen=True, eq=False)
class Replace:
    dataset: Dataset

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        return self.dataset, Replace(dataset)


def _all_but(rows: Rows, count: int) -> Flags:
    others = np.ones(count, dtype=bool)
    others[rows] = False
    return others


def _whole_rows(values: NDArray[Any]) -> NDArray[Any]:
    """A view with each row of a table as one item, which NumPy masks five times faster."""
    return values if values.ndim == 1 else np.ascontiguousarray(values).view(f"V{8 * values.shape[1]}")[:, 0]
