"""The columns of an array or a DataFrame, each as numbers or as levels. pandas is never imported."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lrgui.common import limits
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.labels import write_number
from lrgui.model.data.levels import (
    MISSING,
    MOST_SPELLINGS,
    Codes,
    Levels,
    distinct_numbers,
    distinct_values,
    place_of,
)
from lrgui.model.data.missing import is_missing, is_placeholder


def as_table(X: Any) -> Any:
    """A pandas DataFrame as it is, and anything else as an array with NaN for a masked value."""
    if _is_frame(X):
        return X
    if hasattr(X, "toarray"):
        raise _not_a_table("it is sparse; pass X.toarray()")
    try:
        return as_array(X)
    except ValueError as error:
        raise _not_a_table(error) from None


def as_array(values: Any) -> Any:
    array = np.asarray(values)
    if hasattr(values, "filled") and np.ma.is_masked(values):  # numpy.ma is slow to import
        return np.where(values.mask, np.nan, array)
    return array


def holds_only_numbers(table: Any) -> bool:
    if _is_frame(table):
        return all(dtype.kind in "iuf" for dtype in table.dtypes)
    return table.dtype.kind not in "OUST"


def columns_of(table: Any) -> list[Any]:
    return [table.iloc[:, place] for place in range(table.shape[1])] if _is_frame(table) else list(table.T)


def declared_levels(column: Any) -> list[str]:
    """The categories of a pandas categorical, in their order."""
    return [_spelling(value) for value in getattr(column.dtype, "categories", ())]


def is_category(column: Any) -> bool:
    """True for a DataFrame's boolean or category column, and for text as a file's would be."""
    if declared_levels(column) or (column.dtype.kind == "b" and hasattr(column, "iloc")):
        return True
    if column.dtype.kind not in "OUST":
        return False
    levels = levels_of(column) or levels_of(column[: limits.MAX_LEVELS])
    return levels is not None and levels.is_text


def numbers_of(values: Any) -> Floats:
    """A table or a column as float64, sharing its memory where it can. A missing value becomes NaN."""
    array = np.asarray(values)
    if array.dtype.kind in "cMm":
        raise _not_a_table(f"it holds {array.dtype}")
    if array.dtype.kind == "O" and hasattr(values, "isna"):
        array = np.where(values.isna(), np.nan, array)
    try:
        try:
            with np.errstate(over="ignore"):
                return array.astype(np.float64, copy=False)
        except ValueError:
            return np.array([_number(cell) for cell in array.ravel().tolist()]).reshape(array.shape)
    except (TypeError, ValueError, OverflowError) as error:
        raise _not_a_table(error) from None


def levels_of(column: Any, named: Sequence[str] = ()) -> Levels | None:
    """Its levels; None if there are very many. Text such as NA is missing, unless `named` or declared."""
    if column.dtype.kind in "iuf":
        distinct = distinct_numbers(numbers_of(column))
    else:
        distinct = _distinct_values(column)
    if distinct is None:
        return None
    (spellings, codes), declared = distinct, declared_levels(column)
    for code, spelling in enumerate(spellings):
        if is_missing(spelling) and place_of(spelling, [*named, *declared]) is None:
            codes = np.where(codes == code, MISSING, codes)
    return Levels.of(spellings, codes, declared)


def _distinct_values(column: Any) -> tuple[list[str], Codes] | None:
    """Each distinct value as text, and each row's place among them."""
    try:
        if hasattr(column, "factorize"):
            codes, values = column.factorize()
        elif column.dtype.kind == "b":
            codes, values = column.view(np.int8), [False, True]
        else:
            values, codes = distinct_values(column.tolist())
    except TypeError:
        row = next(row for row, cell in enumerate(column) if cell.__hash__ is None)
        raise InputError("The cell in row {row:,} is not a single value.", row=row + 1) from None
    return (list(map(_spelling, values)), codes) if len(values) <= MOST_SPELLINGS else None


def _spelling(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode().strip()
    if isinstance(value, float | np.floating):
        return write_number(float(value)) if math.isfinite(value) else ""
    return "" if value is None or type(value).__name__ == "NaTType" else str(value).strip()


def _number(cell: Any) -> float:
    is_gap = isinstance(cell, str) and (is_missing(cell) or is_placeholder(cell))
    return math.nan if is_gap or cell is None else float(cell)


def _is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and hasattr(X, "columns")


def _not_a_table(reason: object) -> InputError:
    return InputError("X must be a table of real numbers and categories: {reason}", reason=reason)
