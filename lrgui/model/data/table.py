"""The user's data. Files, arrays and clicks all make one, and edits, Undo and Save all work on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np

from lrgui.common.arrays import Flags, LineNumbers, Rows
from lrgui.model.data.column import Column
from lrgui.model.formula.formula import Formula

NO_GROUP = -1
# The arrays beside the columns that have a value for each row, and that value for a row added by hand.
ROW_DEFAULTS = {"lines": 0, "groups": NO_GROUP, "is_test": False}


@dataclass(frozen=True, eq=False)
class Table:
    """It never changes: an edit makes a new one."""

    columns: tuple[Column, ...]
    lines: LineNumbers  # where each row starts in its file or sheet
    formula: Formula | None = None  # the model that it opens with; None until its label is chosen
    counts: str | None = None  # the column that says how many times each row stands there
    groups: Rows | None = None  # the same number for two rows that are one set of trials' events and failures
    is_test: Flags | None = None  # rows that a second file gave
    fills_missing: bool = False  # a gap in a feature is filled from the training rows, and costs no row
    placed: bool = False  # begun on an empty canvas, so its scaling is fixed
    file_width: int = 0  # how many columns its file had; 0 if it came from none
    # For a label that is worked out, such as a cbind: its text, then the user's names for it and its classes.
    outcome_names: tuple[str, ...] = ()

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    @cached_property
    def datasets(self) -> "WeakValueDictionary[object, Any]":
        """Those selected from it that are still in use, so that runs of one model share their points."""
        return WeakValueDictionary()

    def with_columns(self, columns: Sequence[Column]) -> Self:
        """The same table where nothing changed, so that what it has worked out is kept."""
        return self if tuple(columns) == self.columns else replace(self, columns=tuple(columns))

    def with_column(self, column: Column) -> Self:
        """With this one in place of the column of its name."""
        return self.with_columns([column if each.name == column.name else each for each in self.columns])

    def without_test_rows(self) -> Self:
        """Without those that a second file gave."""
        if self.is_test is None:
            return self
        return replace(self.take(np.flatnonzero(~self.is_test)), is_test=None)

    def take(self, rows: Rows) -> Self:
        """These rows, in this order. Row -1 gives an empty one, as if added by hand."""
        arrays: dict[str, Any] = {}
        for name, default in ROW_DEFAULTS.items():
            if (old := getattr(self, name)) is not None:
                arrays[name] = np.full(len(rows), default, old.dtype)
                arrays[name][rows >= 0] = old[rows[rows >= 0]]
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), **arrays)
