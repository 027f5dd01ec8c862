"""Labeled points. A Dataset never changes: an edit makes a new one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrgui.model import limits
from lrgui.model.arrays import Flags, Floats
from lrgui.model.messages import InputError

CANVAS_RANGE = (0.0, 10.0)


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # (rows, features)
    y: Flags  # True for class 1, which is green
    feature_names: tuple[str, ...] = ("x1", "x2")
    label_name: str = "y"
    class_names: tuple[str, str] = ("0", "1")
    placed: bool = False  # begun on an empty canvas, so its scaling is fixed

    def __post_init__(self) -> None:
        limits.check_table_size(*self.x.shape)
        # Written so that NaN fails too.
        if self.x.size and not (self.x.min() >= -limits.MAX_VALUE and self.x.max() <= limits.MAX_VALUE):
            row, column = np.argwhere(~(np.abs(self.x) <= limits.MAX_VALUE))[0]
            raise InputError(
                "Row {row:,} of {feature} is {value:g}; values must be finite and at most {limit:g} in size.",
                row=int(row) + 1,
                feature=self.feature_names[column],
                value=float(self.x[row, column]),
                limit=limits.MAX_VALUE,
            )

    def __len__(self) -> int:
        return len(self.y)

    @property
    def feature_count(self) -> int:
        return len(self.feature_names)

    @cached_property
    def class_counts(self) -> tuple[int, int]:
        positives = int(np.count_nonzero(self.y))
        return len(self) - positives, positives

    @cached_property
    def means(self) -> Floats:
        return np.array([column.mean() if len(self) else 0.0 for column in self.x.T])

    @property
    def has_both_classes(self) -> bool:
        return min(self.class_counts) > 0

    def require_both_classes(self) -> None:
        if not len(self):
            raise InputError("There are no points to train on.")
        if not self.has_both_classes:
            raise InputError(
                "Every point is of one class, {name}; training needs two classes.",
                name=self.class_names[int(self.y[0])],
            )


def empty_canvas() -> Dataset:
    return Dataset(np.empty((0, 2)), np.empty(0, dtype=bool), placed=True)


def default_feature_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))
