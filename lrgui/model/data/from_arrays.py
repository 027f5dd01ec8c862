"""Datasets from whatever array-like things a Python caller has."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats, Labels
from lrgui.common.messages import InputError
from lrgui.model.data import array_columns as arrays
from lrgui.model.data.classes import ordered_classes, stray_values, too_many_classes
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, default_features, numbers_named
from lrgui.model.data.labels import label_key
from lrgui.model.data.levels import MISSING, fit_a_category, too_many_levels, unseen_levels
from lrgui.model.data.names import places_named, with_reference

# Columns by name or by position from 0, alone or with their reference levels.
Categorical = str | Iterable[str | int] | Mapping[Any, Any]


def dataset_from_arrays(
    X: Any, y: Any, categorical: Categorical = (), counts: Any = None, *, fill: bool = False
) -> Dataset:
    """A dataset, which may share X's memory. `counts` is an array, or the name of a DataFrame's column."""
    if isinstance(counts, str):
        names = list(getattr(X, "columns", ()))
        name = names.pop(_place(list(map(str, names)), counts))
        X, counts = X[names], X[name]
    table = arrays.as_table(X)
    if table.ndim == 1:
        table = table.reshape(-1, 1 if len(table) else 2)
    if table.ndim != 2 or table.shape[1] == 0:
        raise InputError(
            "X must have a row for each point and a column for each feature, not shape {shape}.",
            shape=table.shape,
        )
    features = (
        numbers_named(map(str, X.columns)) if hasattr(X, "columns") else default_features(table.shape[1])
    )
    label_name = str(getattr(y, "name", None) or "y")
    references = _references(categorical, [*(feature.name for feature in features), label_name])
    labels, classes = _classes(_one_a_row(y, "y", len(table)), label_name, len(features) in references)
    if references or not arrays.holds_only_numbers(table):
        x, features = _with_categories(table, features, references)
    else:
        x = arrays.numbers_of(table)
    if counts is not None:
        counts = arrays.numbers_of(_one_a_row(counts, "counts", len(x))).copy()
    return Dataset(x, labels, features, label_name, classes, counts=counts, fills_missing=bool(fill))


def rows_to_predict(X: Any, features: tuple[Feature, ...], *, fills_missing: bool = False) -> Floats:
    """X in the form of a dataset's x. A level that is not the feature's gets a code past its last."""
    if hasattr(X, "columns"):
        X = _columns_by_name(X, tuple(feature.name for feature in features))
    table = arrays.as_table(X)
    if table.ndim < 2:
        table = table.reshape(-1, 1) if len(features) == 1 else table.reshape(1, -1)
    if table.shape[1:] != (len(features),):
        raise InputError(
            "X must have {count} columns, not shape {shape}.", count=len(features), shape=table.shape
        )
    if any(feature.is_category for feature in features):
        x = np.column_stack(list(map(_new_column, arrays.columns_of(table), features)))
    else:
        x = arrays.numbers_of(table)
    if (np.isinf(x) if fills_missing else ~np.isfinite(x)).any():
        raise InputError("X holds a value that is missing or infinite.")
    return x


def array_of(dataset: Dataset) -> Floats:
    """A copy of x that `rows_to_predict` reads back: a level that is a number stands as that number."""
    x = dataset.x.copy()
    for column, feature in zip(x.T, dataset.features, strict=True):
        if feature.is_category and _are_numbers(feature.levels):
            known = ~np.isnan(column)
            column[known] = np.array(feature.levels, dtype=float)[column[known].astype(np.intp)]
    return x


def _references(categorical: Categorical, names: Sequence[str]) -> dict[int, str | None]:
    """The reference level, if one was given, by the column's place."""
    if isinstance(categorical, Mapping):
        pairs = list(categorical.items())
    else:
        given = [categorical] if isinstance(categorical, str | int) else categorical
        pairs = [with_reference(c) if isinstance(c, str) and c not in names else (c, None) for c in given]
    return {_place(names, column): None if level is None else str(level) for column, level in pairs}


def _place(names: Sequence[str], column: Any) -> int:
    if found := places_named(names, str(column)):
        return found[0]
    if isinstance(column, int | np.integer) and 0 <= column < len(names) - 1:
        return int(column)
    raise InputError("X has no column named {names}.", names=column)


def _with_categories(
    table: Any, named: tuple[Feature, ...], references: dict[int, str | None]
) -> tuple[Floats, tuple[Feature, ...]]:
    x, features = np.empty(table.shape), list(named)
    for place, column in enumerate(arrays.columns_of(table)):
        if place in references or arrays.is_category(column):
            name, reference = features[place].name, references.get(place)
            levels = arrays.levels_of(column, [reference] if reference else ())
            if not fit_a_category(levels):
                raise too_many_levels(name)
            features[place], x[:, place] = levels.feature(name, reference), levels.column(levels.names)
        else:
            x[:, place] = arrays.numbers_of(column)
    return x, tuple(features)


def _new_column(column: Any, feature: Feature) -> Floats:
    if not feature.is_category:
        return arrays.numbers_of(column)
    known = feature.levels
    # An array of numbers cannot hold words, so it gives their places, as `array_of` does.
    if isinstance(column, np.ndarray) and column.dtype.kind in "iuf" and not _are_numbers(known):
        known = tuple(map(str, range(len(known))))
    levels = arrays.levels_of(column, known)
    if levels is None:
        raise too_many_levels(feature.name)
    if unseen := levels.absent_from(known):
        warnings.warn(str(unseen_levels(feature.name, ", ".join(unseen))), stacklevel=4)
    return levels.column((*known, *unseen))


def _are_numbers(names: Sequence[str]) -> bool:
    return not any(isinstance(label_key(name), str) for name in names)


def _columns_by_name(X: Any, features: tuple[str, ...]) -> Any:
    """A DataFrame's columns in the order of `features`, or as they are if either side has no names."""
    names = [str(column) for column in X.columns]
    places = [places_named(names, feature) for feature in features]
    is_nameless = _are_numbered(names) or _are_numbered(features)
    if tuple(names) == features or (not any(places) and is_nameless):
        return X
    if absent := [feature for feature, found in zip(features, places, strict=True) if not found]:
        raise InputError("X has no column named {names}.", names=", ".join(absent))
    for feature, found in zip(features, places, strict=True):
        if len(found) > 1 or places.count(found) > 1:
            raise InputError("It is not clear which column of X is {name}.", name=feature)
    return X[[X.columns[found[0]] for found in places]]


def _are_numbered(names: Sequence[str]) -> bool:
    """True for the names that columns get when they have none: 0, 1, ... in pandas, and x1, x2, ... here."""
    defaults = [feature.name for feature in default_features(len(names))]
    return all(name.isdigit() for name in names) or list(names) == defaults


def _one_a_row(values: Any, name: str, rows: int) -> Any:
    column = values if hasattr(values, "factorize") else arrays.as_array(values)
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(
            "{name} must hold one value for each of the {rows:,} rows of X, not shape {shape}.",
            name=name,
            rows=rows,
            shape=column.shape,
        )
    return column if column.ndim == 1 else column.ravel()


def _classes(y: Any, name: str, are_confirmed: bool) -> tuple[Labels, tuple[str, ...]]:
    """Each row's class, and the classes' names. `are_confirmed` takes even a rare value as a class."""
    if y.dtype.kind in "iuf":
        labels = y if isinstance(y, np.ndarray) else arrays.numbers_of(y)
        if np.count_nonzero(ones := labels == 1) == np.count_nonzero(labels):  # the usual case, with no sort
            return ones.view(np.int8), ("0", "1")
    levels = arrays.levels_of(y, ["NA"])
    if levels is None or len(levels.names) > limits.MAX_CLASSES:
        raise too_many_classes(name)
    is_missing = levels.codes == MISSING
    for name_of_infinity in {"inf", "-inf"} & set(levels.names):
        is_missing |= levels.codes == levels.names.index(name_of_infinity)
    if is_missing.any():
        raise InputError("The label in row {row:,} is missing.", row=int(is_missing.argmax()) + 1)
    if not are_confirmed and (strays := stray_values(levels, arrays.declared_levels(y))):
        raise InputError(
            "{column} is {value} in row {row:,}, which looks like a slip or a code for a missing value. "
            "If it is a class, name {column} in categorical.",
            column=name,
            value=strays[0],
            row=int(np.argmax(levels.codes == levels.names.index(strays[0]))) + 1,
        )
    classes = ordered_classes(levels.names) if levels.names else ("0", "1")
    return levels.column(classes).astype(np.int8), classes
