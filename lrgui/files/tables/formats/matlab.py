"""MATLAB's .mat, with a matrix X and, for its labels, a vector, a cell array or a character array y."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing
from lrgui.files.tables.column_builder import ColumnBuilder, number_column
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.table import FileTable, check_size
from lrgui.files.tables.table_builder import table_of_columns
from lrgui.model.data.column import Column
from lrgui.model.data.labels import write_value

_OBJECT = "(an object)"
_NUMERIC = re.compile(r"double|single|logical|sparse|u?int\d+")
_X, _Y = (re.compile(rf"{letter}|{letter}_?(?:tr|train|training)|train(?:ing)?_?{letter}") for letter in "xy")

_Shapes = dict[str, tuple[int, ...]]


class _Variable(NamedTuple):
    shape: tuple[int, ...]
    kind: str


def is_matlab(start: bytes) -> bool:
    return bool(re.match(rb"MATLAB \d\.\d MAT", start))


def read_matlab(path: Path, start: bytes) -> FileTable:
    from scipy.io import loadmat
    from scipy.sparse import issparse

    if start.startswith(b"MATLAB 7.3"):
        raise InputError("It is a MATLAB 7.3 file. Save it again with: save -v7 data.mat X y")
    variables = _variables(path)
    names = _chosen(variables)
    shapes = {name: variables[name].shape for name in names}
    is_transposed = _has_points_in_columns(shapes, names)
    rows, features = reversed(shapes[names[0]]) if is_transposed else shapes[names[0]]
    check_size(rows, features + len(names) - 1)
    with path.open("rb") as file, library_errors(_damaged):
        loaded = loadmat(file, variable_names=names, spmatrix=False)
    x, *y = (loaded[name].toarray() if issparse(loaded[name]) else loaded[name] for name in names)
    if any(map(np.iscomplexobj, (x, *y))):
        raise InputError("It holds complex numbers. Save their real parts.")
    columns = [number_column(numbers, "", place) for place, numbers in enumerate(x if is_transposed else x.T)]
    table = table_of_columns([*columns, *(_labels(each.ravel(), features) for each in y)])
    notes = []
    if len(variables) > len(names):
        notes.append(
            Message("Read the variables {names}, of {all}.", names=listing(names), all=listing(variables))
        )
    return replace(table, notes=tuple(notes), label_index=features if y else None)


def _damaged() -> InputError:
    return InputError("This {format} file is damaged. Save it again, or as CSV.", format="MATLAB")


def _variables(path: Path) -> dict[str, _Variable]:
    """Listed one at a time, since SciPy can list nothing in a file that holds an object, such as a string."""
    from scipy.io.matlab import varmats_from_mat, whosmat

    variables = {}
    with path.open("rb") as file, library_errors(_damaged):
        for _, part in varmats_from_mat(file):
            try:
                [(name, shape, kind)] = whosmat(part)
            except TypeError:
                name, shape, kind = _OBJECT, (0, 0), _OBJECT
            if not name.startswith("__"):  # where MATLAB keeps the insides of its objects
                variables[name] = _Variable((*shape, 1) if kind == "char" else shape, kind)
    return variables


def _chosen(variables: dict[str, _Variable]) -> list[str]:
    """The names of the matrix and of any labels: X and y, or else the only ones that can be meant."""
    shapes = {name: shape for name, (shape, kind) in variables.items() if len(shape) == 2}
    numeric = [name for name in shapes if _NUMERIC.fullmatch(variables[name].kind)]
    matrices = _named(_X, numeric) or [name for name in numeric if min(shapes[name]) > 1]
    vectors = [name for name in _named(_Y, list(variables)) if name not in matrices]
    usable = [name for name in shapes if name in numeric or variables[name].kind in ("cell", "char")]
    if not vectors and len(matrices) == 1:
        fitting = [name for name in usable if sorted(shapes[name]) == [1, shapes[matrices[0]][0]]]
        vectors = [name for name in fitting if name not in matrices]
    if not set(vectors) <= set(usable) or (not vectors and _OBJECT in variables):
        raise InputError("Its labels are in a form that cannot be read. Save them with: y = cellstr(y)")
    if len(matrices) != 1 or len(vectors) > 1:
        raise InputError(
            "It needs a matrix of numbers named X and labels named y. Its variables are: {names}.",
            names=listing(variables),
        )
    return matrices + vectors


def _named(pattern: re.Pattern[str], names: list[str]) -> list[str]:
    """X itself, or else Xtrain and its like."""
    found = [name for name in names if pattern.fullmatch(name.lower())]
    return [name for name in found if len(name) == 1] or found


def _labels(values: NDArray[Any], position: int) -> Column:
    if values.dtype.kind not in "OU":
        return number_column(values, "", position)
    if any(np.size(cell) > 1 for cell in values):
        raise InputError("Each cell of its labels must hold one word or one number.")
    builder = ColumnBuilder()
    builder.add_cells([write_value(np.asarray(cell).item()) if np.size(cell) else "" for cell in values])
    return builder.finish("", position)


def _has_points_in_columns(shapes: _Shapes, names: list[str]) -> bool:
    """Whether X has a column for each label, and not a row. Raises InputError if it has neither."""
    if len(names) == 1:
        return False
    matrix, vector = (shapes[name] for name in names)
    if min(vector) != 1 or math.prod(vector) not in matrix:
        raise InputError(
            "{x} is {x_shape}, but {y} is {y_shape}. It needs one label for each row.",
            x=names[0],
            x_shape="×".join(map(str, matrix)),
            y=names[1],
            y_shape="×".join(map(str, vector)),
        )
    return math.prod(vector) != matrix[0]
