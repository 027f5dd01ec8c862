"""Columns and points from whatever array-like things a Python caller has. pandas is never imported."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lrgui.common.arrays import Floats, Labels
from lrgui.common.messages import InputError
from lrgui.model.data.classes import strays_in
from lrgui.model.data.column import Column, Declaration
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, default_features, numbers_named
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.letter_case import Case, case_notes, case_question, with_case
from lrgui.model.data.levels import distinct_values
from lrgui.model.data.missing import is_missing
from lrgui.model.data.names import places_named, with_reference
from lrgui.model.data.new_rows import feature_values, matched_columns, read_into, unpredictable
from lrgui.model.data.outcome import class_codes, labels_in
from lrgui.model.data.table import Table

# Columns by name or by position from 0, alone or with their reference levels.
Categorical = str | Iterable[str | int] | Mapping[Any, Any]


def dataset_from_arrays(
    X: Any,
    y: Any,
    categorical: Categorical = (),
    counts: Any = None,
    *,
    fill: bool = False,
    case: Case | None = None,
) -> Dataset:
    """A dataset, which may share X's memory. `counts` is an array, or the name of a DataFrame's column."""
    if isinstance(counts, str):
        names = list(getattr(X, "columns", ()))
        name = names.pop(_place(list(map(str, names)), counts))
        X, counts = X[names], X[name]
    matrix = _as_matrix(X)
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1 if len(matrix) else 2)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            "X must have a row for each point and a column for each feature, not shape {shape}.",
            shape=matrix.shape,
        )
    features = (
        numbers_named(map(str, X.columns)) if hasattr(X, "columns") else default_features(matrix.shape[1])
    )
    label_name = str(getattr(y, "name", None) or "y")
    named = (
        references(categorical, [*(each.name for each in features), label_name]) if categorical != () else {}
    )
    labels, classes = _classes(one_a_row(y, "y", len(matrix)), label_name, len(features) in named, case)
    if named or not _holds_only_numbers(matrix):
        columns = columns_of(matrix, [feature.name for feature in features])
        pairs = [
            _feature(column, place in named, named.get(place), case) for place, column in enumerate(columns)
        ]
        features, x = tuple(each for each, _ in pairs), np.array([values for _, values in pairs]).T
    else:
        x = numbers_of(matrix)
    if counts is not None:
        counts = numbers_of(one_a_row(counts, "counts", len(x))).copy()
    return Dataset(x, labels, features, label_name, classes, counts=counts, fills_missing=bool(fill))


def rows_to_predict(X: Any, dataset: Dataset) -> Floats:
    """X in the form of the dataset's x. A row that can get no prediction gives a warning."""
    matrix, features = _as_matrix(X), dataset.features
    if hasattr(X, "columns") and tuple(map(str, X.columns)) != dataset.feature_names:
        headers, needed = list(map(str, X.columns)), dataset.formula.feature_names
        if not _are_numbered(headers) or any(places_named(headers, name) for name in needed):
            places = matched_columns(dataset.table, headers, needed)
            matrix = _as_matrix(X[[X.columns[places[name]] for name in needed]])
    if matrix.ndim < 2:
        matrix = matrix.reshape(-1, 1) if len(features) == 1 else matrix.reshape(1, -1)
    if matrix.shape[1:] != (len(features),):
        raise InputError(
            "X must have {count} columns, not shape {shape}.", count=len(features), shape=matrix.shape
        )
    has_functions = dataset.query is not None and dataset.formula.functions
    if has_functions or any(each.is_category for each in features) or not _holds_only_numbers(matrix):
        x = _read_as_new_rows(matrix, dataset)
    else:
        x = numbers_of(matrix)
    with np.errstate(all="ignore"):
        may_be_bad = not np.isfinite(np.vdot(cells := x.ravel("K"), cells))  # far quicker than a look at each
    if may_be_bad and (np.isinf(x) if dataset.fills_missing else ~np.isfinite(x)).any():
        raise InputError("X holds a value that is missing or infinite.")
    return x


def _read_as_new_rows(matrix: Any, dataset: Dataset) -> Floats:
    names = dataset.formula.feature_names
    columns = dict(zip(names, columns_of(matrix, names), strict=True))
    for name, feature in dataset.features_by_column.items():
        if not feature.is_category:
            _refuse_words(columns[name], feature)
        elif not is_frame(matrix) and _holds_only_numbers(matrix) and not _are_numbers(feature.levels):
            # An array of numbers cannot hold words, so it gives their places, as `array_of` does.
            places = tuple((str(place), level) for place, level in enumerate(feature.levels))
            columns[name] = columns[name].declaring(labels=places)
    rows = read_into(dataset.table, Table((), np.arange(1, len(matrix) + 1, dtype=np.intc)), columns)
    x = feature_values(dataset, rows)
    for reason, _ in unpredictable(dataset, rows, x):
        warnings.warn(str(reason), stacklevel=5)
    return x


def array_of(dataset: Dataset) -> Floats:
    """A copy of x that `rows_to_predict` reads back: a level that is a number stands as that number."""
    x = dataset.x.copy()
    for column, feature in zip(x.T, dataset.features, strict=True):
        if feature.is_category and _are_numbers(feature.levels):
            known = ~np.isnan(column)
            column[known] = np.array(feature.levels, dtype=float)[column[known].astype(np.intp)]
    return x


def columns_of(matrix: Any, names: Sequence[str]) -> list[Column]:
    """Those of a DataFrame or an array."""
    values = (matrix.iloc[:, place] for place in range(len(names))) if is_frame(matrix) else matrix.T
    return list(map(column_of, values, names))


def column_of(values: Any, name: str) -> Column:
    """A pandas Categorical declares its levels, and so does a Series of True and False."""
    kind, levels = values.dtype.kind, tuple(map(_spelling, getattr(values.dtype, "categories", ())))
    is_category = bool(levels) or (kind == "b" and hasattr(values, "iloc"))
    if kind in "iufb" and not is_category:
        return Column.of_numbers(name, numbers_of(values))
    if kind == "O" and len(values) and type(next(iter(values))) in (float, int):
        with suppress(InputError):  # which is far quicker than spelling out each distinct number
            return Column.of_numbers(name, numbers_of(values))
    try:
        if hasattr(values, "factorize"):
            places, distinct = values.factorize()
        else:
            distinct, places = distinct_values(values.tolist())
    except TypeError:
        row = next(row for row, cell in enumerate(values) if cell.__hash__ is None)
        raise InputError("The cell in row {row:,} is not a single value.", row=row + 1) from None
    spellings = list(map(_spelling, distinct))
    missing = tuple({each for each in spellings if each and is_missing(each) and each not in levels})
    declared = Declaration(is_category or None, levels)
    return Column.of_values(name, spellings, places, missing=missing, declared=declared)


def references(categorical: Categorical, names: Sequence[str]) -> dict[int, str | None]:
    """The reference level, if one was given, by the column's place."""
    if isinstance(categorical, Mapping):
        pairs = list(categorical.items())
    else:
        given = [categorical] if isinstance(categorical, str | int) else categorical
        pairs = [with_reference(c) if isinstance(c, str) and c not in names else (c, None) for c in given]
    return {_place(names, column): None if level is None else str(level) for column, level in pairs}


def one_a_row(values: Any, name: str, rows: int) -> Any:
    column = values if hasattr(values, "factorize") else _as_array(values)
    if column.shape not in ((rows,), (rows, 1)):
        raise InputError(
            "{name} must hold one value for each of the {rows:,} rows of X, not shape {shape}.",
            name=name,
            rows=rows,
            shape=column.shape,
        )
    return column if column.ndim == 1 else column.ravel()


def numbers_of(values: Any) -> Floats:
    """A matrix or a column as float64, sharing its memory where it can. A missing value becomes NaN."""
    array = np.asarray(values)
    if array.dtype.kind in "cMm":
        raise _not_a_table(f"it holds {array.dtype}")
    if array.dtype.kind == "O" and hasattr(values, "isna"):
        array = np.where(values.isna(), np.nan, array)
    try:
        with np.errstate(over="ignore"):
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise _not_a_table(error) from None


def _feature(
    column: Column, is_named: bool, reference: str | None, case: Case | None
) -> tuple[Feature, Floats]:
    if not (is_named or column.is_category):
        _refuse_words(column, Feature(column.name))
        return column.as_feature(is_category=False)
    column = _with_case(column.with_value(reference or ""), case)
    present = column.stored_values.names if column.stored_values else ()
    return column.declaring(levels=present, reference=reference).as_feature(is_category=True)


def _classes(y: Any, name: str, are_confirmed: bool, case: Case | None) -> tuple[Labels, tuple[str, ...]]:
    """Each row's class, and the classes' names. `are_confirmed` takes even a rare value as a class."""
    if y.dtype.kind in "iufb":
        labels = y if isinstance(y, np.ndarray) else numbers_of(y)
        if np.count_nonzero(ones := labels == 1) == np.count_nonzero(labels):  # the usual case, with no sort
            return ones.view(np.int8), ("False", "True") if y.dtype.kind == "b" else ("0", "1")
    column = _with_case(column_of(y, name).with_value("NA"), case)
    if (is_unknown := ~column.filled() | np.isinf(column.numbers)).any():
        raise InputError("The label in row {row:,} is missing.", row=int(is_unknown.argmax()) + 1)
    classes = class_codes(column)
    if not are_confirmed and (strays := strays_in(column)):
        raise InputError(
            "{column} is {value} in row {row:,}, which looks like a slip or a code for a missing value. "
            "If it is a class, name {column} in categorical.",
            column=name,
            value=strays[0],
            row=int(column.holding(strays[0]).argmax()) + 1,
        )
    return labels_in(column, classes), classes


def _with_case(column: Column, case: Case | None) -> Column:
    if case is None and (question := case_question(column)):
        raise InputError('{question} Give case="keep" if so, or case="ignore".', question=question)
    for note in () if case else case_notes(column):
        warnings.warn(str(note), stacklevel=6)
    return with_case(column, case)


def _refuse_words(column: Column, feature: Feature) -> None:
    """In a column of numbers. A file's row would be skipped with a note, which a program might never see."""
    for row in np.flatnonzero(column.real_words())[:1] if column.word_counts else ():
        if feature.number_of(column.text(row)) is None:
            raise _not_a_table(f"{column.name} is {column.text(row)!r} in row {row + 1:,}")


def _as_matrix(X: Any) -> Any:
    """A pandas DataFrame as it is, and anything else as an array."""
    if is_frame(X):
        return X
    if hasattr(X, "toarray"):
        raise _not_a_table("it is sparse; pass X.toarray()")
    try:
        return _as_array(X)
    except ValueError as error:
        raise _not_a_table(error) from None


def _as_array(values: Any) -> Any:
    """With NaN for a masked value."""
    array = np.asarray(values)
    if hasattr(values, "filled") and np.ma.is_masked(values):  # numpy.ma is slow to import
        return np.where(values.mask, np.nan, array)
    return array


def _holds_only_numbers(matrix: Any) -> bool:
    if is_frame(matrix):
        return all(dtype.kind in "iuf" for dtype in matrix.dtypes)
    return matrix.dtype.kind not in "OUST"


def _place(names: Sequence[str], column: Any) -> int:
    if found := places_named(names, str(column)):
        return found[0]
    if isinstance(column, int | np.integer) and 0 <= column < len(names) - 1:
        return int(column)
    raise InputError("X has no column named {names}.", names=column)


def _spelling(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode().strip()
    if isinstance(value, float | np.floating):
        return write_number(float(value)) if math.isfinite(value) else ""
    return "" if value is None or type(value).__name__ == "NaTType" else str(value).strip()


def _are_numbers(names: Sequence[str]) -> bool:
    return not any(isinstance(label_key(name), str) for name in names)


def _are_numbered(names: Sequence[str]) -> bool:
    """True for the names that columns get when they have none: 0, 1, ... in pandas, and x1, x2, ... here."""
    return all(map(str.isdigit, names)) or numbers_named(names) == default_features(len(names))


def is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and hasattr(X, "columns")


def _not_a_table(reason: object) -> InputError:
    return InputError("X must be a table of real numbers and categories: {reason}", reason=reason)
