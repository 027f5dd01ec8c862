"""Which columns of which table gave a dataset, so that a second table can be read in the same way."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.messages import InputError
from lrgui.files.columns.column_names import has_header
from lrgui.files.columns.missing_values import check_codes, with_named_values, without_codes
from lrgui.files.columns.options import Counting
from lrgui.files.tables.table import Column, Table
from lrgui.files.tables.wording import listing
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import default_features
from lrgui.model.data.names import places_named


class Origin(NamedTuple):
    headers: tuple[str, ...]  # of every column of the table
    is_named: bool  # whether it had a header
    label: int
    features: tuple[int, ...]  # the column of each of the dataset's features
    counting: Counting | None = None
    missing: tuple[str, ...] = ()
    units: tuple[str, ...] = ()  # of every column, where the table is at hand
    classes: tuple[str, ...] = ()  # as the table spells them, since the user may rename them

    @classmethod
    def of(cls, dataset: Dataset) -> "Origin":
        """For points that have no table: as if they had one, with the label last."""
        count, headers = dataset.feature_count, (*dataset.feature_names, dataset.label_name)
        is_named = dataset.features != default_features(count)
        return cls(headers, is_named, count, tuple(range(count)))

    @classmethod
    def from_saved(cls, saved: Any, dataset: Dataset) -> "Origin | None":
        """From the fields that an experiment holds. None if it has none that suit its points."""
        with suppress(LookupError, TypeError):
            lists = ("headers", "missing", "units", "classes")
            texts: dict[str, Any] = {name: tuple(map(str, saved[name])) for name in lists}
            counting = Counting(*saved["counting"]) if saved["counting"] else None
            label, features = saved["label"], tuple(saved["features"])
            columns = (label, *features, *(counting or ())[1:2])
            are_columns = all(type(each) is int and 0 <= each < len(texts["headers"]) for each in columns)
            is_scale_known = not counting or counting.scale in (0, 1, 100)
            if (
                are_columns
                and is_scale_known
                and len(set(features)) == len(features) == dataset.feature_count
            ):
                is_named = bool(saved["is_named"])
                return cls(is_named=is_named, label=label, features=features, counting=counting, **texts)
        return None

    def aligned(self, new: Table, dataset: Dataset, needed: Sequence[int]) -> Table:
        """`new` with its columns where the first table had them, and with its codes, units and levels."""
        places = self._by_name(new, dataset, needed) if has_header(new) else None
        if places is None:
            places = self._by_position(new, needed)
        absent = Column("", False, np.full(new.row_count, np.nan), np.zeros(new.row_count, np.int16), ("",))
        levels = {index: each.levels for index, each in zip(self.features, dataset.features, strict=True)}
        levels[self.label] = (*self.classes, *dataset.class_names)
        columns = []
        for index, (header, unit) in enumerate(zip_longest(self.headers, self.units, fillvalue="")):
            column = new.columns[places[index]] if index in places else absent
            columns.append(replace(column, name=header).with_unit(unit).with_levels(levels.get(index, ())))
        table = new.with_columns(columns)
        check_codes(table, self.missing)
        return with_named_values(without_codes(table, self.missing), levels)

    def _by_name(self, new: Table, dataset: Dataset, needed: Sequence[int]) -> dict[int, int] | None:
        """Where each needed column is in `new`, by its name. None if the first table had no names."""
        theirs = [column.name for column in new.columns]
        if tuple(theirs) == self.headers:
            return {index: index for index in needed}
        ours = dict(enumerate(self.headers)) | dict(zip(self.features, dataset.feature_names, strict=True))
        ours[self.label] = dataset.label_name
        # A feature that the user has renamed is still found by its header.
        found = {i: places_named(theirs, ours[i]) or places_named(theirs, self.headers[i]) for i in needed}
        if not found.get(self.label, True) and new.label_index is not None:
            found[self.label] = [new.label_index]
        if absent := [ours[index] for index in needed if not found[index]]:
            if not self.is_named and not any(found[index] for index in self.features):
                return None
            raise InputError(
                "It has no column {absent}. Its columns are: {names}.",
                absent=listing(absent),
                names=listing(theirs),
            )
        for index, places in found.items():
            if len(places) > 1 or list(found.values()).count(places) > 1:
                raise InputError("It is not clear which of its columns is {name}.", name=ours[index])
        return {index: places[0] for index, places in found.items()}

    def _by_position(self, new: Table, needed: Sequence[int]) -> dict[int, int]:
        """Where each needed column is in `new`, which has all columns, all but the label, or just those."""
        every = range(len(self.headers))
        for layout in (every, [index for index in every if index != self.label], sorted(needed)):
            if len(layout) == len(new.columns) and set(needed) <= set(layout):
                return {index: place for place, index in enumerate(layout)}
        raise InputError(
            "Its columns go by position, but it has {count} of them where the first table has {expected}. "
            "Give both tables a header.",
            count=len(new.columns),
            expected=len(self.headers),
        )
