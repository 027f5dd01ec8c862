"""Keeps the user's edits to a table's points when other columns of that table are chosen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.model.data.dataset import ADDED, Dataset
from lrgui.model.data.edits import Insert
from lrgui.model.data.feature import Feature
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.levels import place_of


class Carried(NamedTuple):
    dataset: Dataset
    lost: int  # points with an edit that the new columns have no place for


def carry_edits(before: Dataset, edited: Dataset, after: Dataset) -> Carried:
    """`after` with the changes that turned `before` into `edited`. All three have `table_rows`."""
    assert before.table_rows is not None and edited.table_rows is not None and after.table_rows is not None
    after = after.subset(~np.isin(after.table_rows, np.setdiff1d(before.table_rows, edited.table_rows)))
    assert after.table_rows is not None
    old, is_added = np.searchsorted(before.table_rows, edited.table_rows), edited.table_rows == ADDED
    is_moved = (before.x[old] != edited.x) & ~(np.isnan(before.x[old]) & np.isnan(edited.x))
    is_flipped = before.y[old] != edited.y

    # From here on, only the points that were changed.
    changed = is_added | is_flipped | is_moved.any(axis=1)
    rows, x = edited.table_rows[changed], edited.x[changed]
    is_added, is_moved, is_flipped = is_added[changed], is_moved[changed], is_flipped[changed]
    y = _recoded(
        edited.y[changed].astype(float), Feature("", edited.class_names), Feature("", after.class_names)
    )
    has_class = ~np.isnan(y) & (edited.label_name == after.label_name)

    # An added point becomes a new row of typical values, with all of its own values as changes.
    is_new = is_added & has_class
    grown, _ = Insert(np.tile(after.means, (is_new.sum(), 1)), y[is_new].astype(np.int8)).apply(after)
    places, is_there = np.searchsorted(after.table_rows, rows), is_new | np.isin(rows, after.table_rows)
    places[is_new] = np.arange(len(after), len(grown))
    lost = ~is_there | (is_flipped & ~has_class)
    for feature, values, has_moved in zip(edited.features, x.T, is_moved.T, strict=True):
        moved = is_there & (is_added | has_moved)
        if feature.name in after.feature_names:
            column = after.feature_names.index(feature.name)
            values = _recoded(values, feature, after.features[column])
            known = moved & ~np.isnan(values)
            grown.x[places[known], column] = values[known]
            lost |= moved & ~known
        else:
            lost |= moved & ~is_added
    flipped = is_there & is_flipped & has_class
    grown.y[places[flipped]] = y[flipped]
    return Carried(replace(grown), int(lost.sum()))  # a copy is checked again, and has nothing cached


def _recoded(values: Floats, old: Feature, new: Feature) -> Floats:
    """Values of `old` as `new` codes them; NaN for those that it does not have."""
    if not (old.is_category or new.is_category):
        return values

    def recode(value: float) -> float:
        text = old.levels[int(value)] if old.is_category else write_number(value)
        code = place_of(text, new.levels) if new.is_category else label_key(text)
        return np.nan if code is None or isinstance(code, str) else code

    distinct, places = np.unique(values, return_inverse=True)
    return np.array([np.nan if np.isnan(value) else recode(value) for value in distinct])[places]
