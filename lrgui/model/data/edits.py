"""Changes to a dataset. Applying one also gives its inverse, so an undo step holds only what changed."""

from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lrgui.common.arrays import Flags, Floats, Labels, Rows
from lrgui.model.data.class_words import has_class_names
from lrgui.model.data.dataset import ROW_DEFAULTS, Dataset, RowValues


class Edit(Protocol):
    def apply(self, dataset: Dataset) -> "tuple[Dataset, Edit]": ...


@dataclass(frozen=True, eq=False)
class Insert:
    x: Floats
    y: Labels
    rows: Rows | None = None  # where they end up, ascending; None: at the end
    others: RowValues = field(default_factory=dict)  # such as their counts
    class_names: tuple[str, ...] | None = None  # afterward; None: a class's first point adds that class

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        total = len(dataset) + len(self.y)
        rows = np.arange(len(dataset), total) if self.rows is None else self.rows
        old_rows = slice(len(dataset)) if self.rows is None else _all_but(rows, total)
        added: dict[str, Any] = ROW_DEFAULTS | self.others | {"x": self.x, "y": self.y}
        values: dict[str, Any] = {}
        for name, old in dataset.row_values.items():
            values[name] = new = np.empty((total, *old.shape[1:]), old.dtype)
            new[rows], _whole_rows(new)[old_rows] = added[name], _whole_rows(old)
        names = self.class_names or _names_up_to(dataset, int(self.y.max(initial=0)))
        return replace(dataset, class_names=names, **values), Remove(rows, dataset.class_names)


@dataclass(frozen=True, eq=False)
class Remove:
    rows: Rows  # ascending
    class_names: tuple[str, ...] | None = None  # afterward; None: unnamed classes go with their last points

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        kept, values = _all_but(self.rows, len(dataset)), dataset.row_values
        left: dict[str, Any] = {name: old.compress(kept, axis=0) for name, old in values.items()}
        gone = {name: old.take(self.rows, axis=0) for name, old in values.items()}
        needed = None if has_class_names(dataset) else max(int(left["y"].max(initial=0)) + 1, 2)
        inverse = Insert(gone.pop("x"), gone.pop("y"), self.rows, gone, dataset.class_names)
        return replace(dataset, class_names=self.class_names or dataset.class_names[:needed], **left), inverse


@dataclass(frozen=True, eq=False)
class Update:
    rows: Rows
    x: Floats
    y: Labels
    others: RowValues = field(default_factory=dict)  # such as their counts

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        values, before = {}, {}
        changes: RowValues = {"x": self.x, "y": self.y, **self.others}
        for name, new in changes.items():
            values[name] = array = dataset.row_values[name].copy()
            before[name], array[self.rows] = array.take(self.rows, axis=0), new
        return dataset.with_rows(values), Update(self.rows, before.pop("x"), before.pop("y"), before)


@dataclass(frozen=True, eq=False)
class Replace:
    dataset: Dataset

    def apply(self, dataset: Dataset) -> tuple[Dataset, Edit]:
        return self.dataset, Replace(dataset)


def _names_up_to(dataset: Dataset, label: int) -> tuple[str, ...]:
    names = list(dataset.class_names)
    while len(names) <= label:
        new = (f"class {number}" for number in count(len(names) + 1))
        names.append(
            next(name for name in new if name not in names) if has_class_names(dataset) else str(len(names))
        )
    return tuple(names)


def _all_but(rows: Rows, count: int) -> Flags:
    others = np.ones(count, dtype=bool)
    others[rows] = False
    return others


def _whole_rows(values: NDArray[Any]) -> NDArray[Any]:
    """A view with each row of a table as one item, which NumPy masks five times faster."""
    return values if values.ndim == 1 else np.ascontiguousarray(values).view(f"V{8 * values.shape[1]}")[:, 0]
