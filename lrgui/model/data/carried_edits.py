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
    is_added = edited.table_rows == ADDED
    old, new = np.searchsorted(before.table_rows, edited.table_rows), np.arange(len(edited))
    is_moved = (before.x[old] != edited.x) & ~(np.isnan(before.x[old]) & np.isnan(edited.x))
    is_flipped = before.y[old] != edited.y
    changed = new[is_added | is_flipped | is_moved.any(axis=1)]
    x, y = _in_terms_of(after, edited.subset(changed))

    # An added point becomes a new row of typical values, with all of its own values as changes.
    fits = is_added[changed] & ~np.isnan(y)
    typical = np.tile(after.means, (int(fits.sum()), 1))
    grown, _ = Insert(typical, y[fits].astype(np.int8)).apply(after)
    assert after.table_rows is not None
    places = np.searchsorted(after.table_rows, edited.table_rows[changed])
    is_there = fits | np.isin(edited.table_rows[changed], after.table_rows)
    places[fits] = np.arange(len(after), len(grown))
    lost = ~is_there | (is_flipped[changed] & np.isnan(y))
    for place, feature in enumerate(edited.features):
        moved = is_there & (is_added[changed] | is_moved[changed, place])
        if feature.name in after.feature_names:
            column = after.feature_names.index(feature.name)
            known = moved & ~np.isnan(x[:, column])
            grown.x[places[known], column] = x[known, column]
            lost |= moved & ~known
        else:
            lost |= moved & ~is_added[changed]
    flipped = is_there & is_flipped[changed] & ~np.isnan(y)
    grown.y[places[flipped]] = y[flipped]
    return Carried(replace(grown), int(lost.sum()))


def _in_terms_of(target: Dataset, points: Dataset) -> tuple[Floats, Floats]:
    """The points' values and classes as `target` codes them; NaN for what it does not have."""
    x = np.full((len(points), target.feature_count), np.nan)
    for feature, values in zip(points.features, points.x.T, strict=True):
        if feature.name in target.feature_names:
            place = target.feature_names.index(feature.name)
            x[:, place] = _recoded(values, feature, target.features[place])
    y = _recoded(points.y.astype(float), Feature("", points.class_names), Feature("", target.class_names))
    return x, y if points.label_name == target.label_name else np.full(len(y), np.nan)


def _recoded(values: Floats, old: Feature, new: Feature) -> Floats:
    if not (old.is_category or new.is_category):
        return values

    def recode(value: float) -> float:
        text = old.levels[int(value)] if old.is_category else write_number(value)
        code = place_of(text, new.levels) if new.is_category else label_key(text)
        return np.nan if code is None or isinstance(code, str) else code

    distinct, places = np.unique(values, return_inverse=True)
    return np.array([np.nan if np.isnan(value) else recode(value) for value in distinct])[places]
