"""Datasets from whatever array-like things a Python caller has."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lrgui.common.arrays import Flags, Floats
from lrgui.common.messages import InputError
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import default_features, numbers_named
from lrgui.model.data.labels import class_names, label_key
from lrgui.model.data.names import places_named


def dataset_from_arrays(X: Any, y: Any) -> Dataset:
    """The dataset may share X's memory."""
    x = _numbers(X)
    if x.ndim == 1:
        x = x.reshape(-1, 1 if len(x) else 2)
    if x.ndim != 2 or x.shape[1] == 0:
        raise InputError(
            "X must have a row for each point and a column for each feature, not shape {shape}.",
            shape=x.shape,
        )
    if _has_masked(y):
        raise InputError("A label is missing.")
    labels = np.asarray(y)
    if labels.dtype.kind == "S":
        labels = np.char.decode(labels, "utf-8")
    if labels.shape not in ((len(x),), (len(x), 1)):
        raise InputError(
            "y must hold one label for each of the {rows:,} rows of X, not shape {shape}.",
            rows=len(x),
            shape=labels.shape,
        )
    is_green, names = _classes(labels.ravel())
    features = numbers_named(map(str, X.columns)) if hasattr(X, "columns") else default_features(x.shape[1])
    return Dataset(x, is_green.view(np.int8), features, str(getattr(y, "name", None) or "y"), names)


def rows_to_predict(X: Any, features: tuple[str, ...]) -> Floats:
    if hasattr(X, "columns"):
        X = _columns_by_name(X, features)
    x = _numbers(X)
    if x.ndim < 2:
        x = x.reshape(-1, 1) if len(features) == 1 else x.reshape(1, -1)
    if x.shape[1:] != (len(features),):
        raise InputError(
            "X must have {count} columns, not shape {shape}.", count=len(features), shape=x.shape
        )
    if not np.isfinite(x).all():
        raise InputError("X holds a value that is missing or infinite.")
    return x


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


def _has_masked(values: Any) -> bool:
    return hasattr(values, "filled") and np.ma.is_masked(values)  # numpy.ma is slow to import


def _numbers(X: Any) -> Floats:
    """A missing value becomes NaN, so that it is refused by its row and column."""
    try:
        if hasattr(X, "toarray"):
            raise TypeError("it is sparse; pass X.toarray()")
        array = np.asarray(X)
        if array.dtype.kind in "cMm":
            raise TypeError(f"it holds {array.dtype}")
        if array.dtype.kind == "O" and hasattr(X, "isna"):
            array = np.where(X.isna(), np.nan, array)
        if _has_masked(X):
            array = np.where(X.mask, np.nan, array)
        if array.dtype == np.float64:
            return array
        with np.errstate(over="ignore"):
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("X must be a table of real numbers: {reason}", reason=error) from None


def _classes(labels: Any) -> tuple[Flags, tuple[str, str]]:
    """Takes out one distinct value at a time, which for two classes is far quicker than sorting."""
    if labels.dtype.kind in "iuf" and np.count_nonzero(ones := labels == 1) == np.count_nonzero(labels):
        return ones, ("0", "1")
    groups: dict[float | str, tuple[str, Flags]] = {}
    left = np.ones(len(labels), dtype=bool)
    while np.count_nonzero(left):
        row = int(left.argmax())
        value = labels[row]
        name = str(value).strip().removesuffix(".0") if labels.dtype.kind == "f" else str(value).strip()
        if name in ("", "nan", "inf", "-inf", "None", "<NA>", "NaT") and not (name == "None" and value):
            raise InputError("The label in row {row:,} is missing.", row=row + 1)
        try:
            members = labels == value if np.ndim(value) == 0 else ~left
        except TypeError:  # pandas' NA refuses to be compared
            raise InputError("A label is missing.") from None
        if not members[row]:
            raise InputError("The label in row {row:,} is not a single value.", row=row + 1)
        left ^= members
        first_name, earlier = groups.get(label_key(name), (name, None))
        groups[label_key(name)] = first_name, members if earlier is None else members | earlier
        if len(groups) > 2:
            found = ", ".join(name for name, _ in groups.values())
            raise InputError("y must hold two classes, but has at least three: {values}.", values=found)
    if not groups:
        return left, ("0", "1")
    names = class_names([name for name, _ in groups.values()])
    return groups.get(label_key(names[1]), ("", left))[1], names
