"""MATLAB's .mat, with a matrix X and, for its labels, a vector y."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from lrgui.common.messages import InputError, Message
from lrgui.files.tables.column_builder import number_column
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.table import Table, check_size
from lrgui.files.tables.table_builder import table_of_columns
from lrgui.files.tables.wording import listing

_NUMERIC = re.compile(r"double|single|logical|sparse|u?int\d+")

_Shapes = dict[str, tuple[int, ...]]


def is_matlab(start: bytes) -> bool:
    return bool(re.match(rb"MATLAB \d\.\d MAT", start))


def read_matlab(path: Path, start: bytes) -> Table:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import issparse

    if start.startswith(b"MATLAB 7.3"):
        raise InputError("It is a MATLAB 7.3 file. Save it again with: save -v7 data.mat X y")
    with path.open("rb") as file, library_errors(_damaged):
        variables = whosmat(file)
    shapes = {name: shape for name, shape, kind in variables if _NUMERIC.fullmatch(kind) and len(shape) == 2}
    names = _chosen(shapes, [name for name, _, _ in variables])
    is_transposed = _has_points_in_columns(shapes, names)
    rows, features = reversed(shapes[names[0]]) if is_transposed else shapes[names[0]]
    check_size(rows, features + len(names) - 1)
    with path.open("rb") as file, library_errors(_damaged):
        loaded = loadmat(file, variable_names=names)
    x, *y = (loaded[name].toarray() if issparse(loaded[name]) else loaded[name] for name in names)
    if any(map(np.iscomplexobj, (x, *y))):
        raise InputError("It holds complex numbers. Save their real parts.")
    arrays = [*(x if is_transposed else x.T), *map(np.ravel, y)]
    table = table_of_columns([number_column(numbers, "", place) for place, numbers in enumerate(arrays)])
    notes = []
    if len(variables) > len(names):
        every = listing(name for name, _, _ in variables)
        notes.append(Message("Read the variables {names}, of {all}.", names=listing(names), all=every))
    return replace(table, notes=tuple(notes), label_index=features if y else None)


def _damaged() -> InputError:
    return InputError("This {format} file is damaged. Save it again, or as CSV.", format="MATLAB")


def _chosen(shapes: _Shapes, every_name: list[str]) -> list[str]:
    """The names of the matrix and of any labels: X and y, or else the only ones that can be meant."""
    matrices = [name for name in shapes if name.lower() == "x"]
    matrices = matrices or [name for name, shape in shapes.items() if min(shape) > 1]
    vectors = [name for name in shapes if name.lower() == "y" and name not in matrices]
    if not vectors and len(matrices) == 1:
        fitting = [name for name, shape in shapes.items() if sorted(shape) == [1, shapes[matrices[0]][0]]]
        vectors = [name for name in fitting if name not in matrices]
    if len(matrices) != 1 or len(vectors) > 1:
        raise InputError(
            "It needs a matrix of numbers named X and labels named y. Its variables are: {names}.",
            names=listing(every_name),
        )
    return matrices + vectors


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
