"""LIBSVM's sparse rows: a label, then index:value pairs. An index left out means 0."""

import math
import re
from array import array
from contextlib import suppress
from itertools import chain

import numpy as np

from lrgui.common.messages import InputError
from lrgui.files.tables.column_builder import ColumnBuilder
from lrgui.files.tables.table import FileTable, check_size
from lrgui.files.tables.text.line_source import LineSource

_ROW = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?(\s+qid:\d+)?(\s+\d+:[-+\d.eE]+)+\s*(#.*)?")


def is_libsvm(statements: list[str]) -> bool:
    """Whether the first row with more than one cell is in this form. A row of zeros is a bare label."""
    return bool(_ROW.fullmatch(next((line for line in statements if len(line.split()) > 1), "")))


def read_libsvm(source: LineSource) -> FileTable:
    """The table with the label as its last column, so that feature 1 is column 1."""
    label = ColumnBuilder()
    features: list[ColumnBuilder] = []
    lines = array("i")
    source.refuse_if_too_long(1)
    for first_line, block in chain([(1, source.head)], source.blocks()):
        split = enumerate((line.partition("#")[0].split() for line in block), first_line)
        rows = [(line, cells[0], _values(cells[1:], line)) for line, cells in split if cells]
        highest = max((max(values, default=0) for _, _, values in rows), default=0)
        check_size(len(lines) + len(rows), max(highest + 1, len(features)))
        while len(features) <= highest:
            features.append(ColumnBuilder())
            features[-1].add_numbers(np.zeros(len(lines)))
        dense = np.zeros((len(features), len(rows)))
        for row, (_, _, values) in enumerate(rows):
            for index, value in values.items():
                dense[index, row] = value
        for feature, numbers in zip(features, dense, strict=True):
            feature.add_numbers(numbers)
        label.add_cells([name for _, name, _ in rows])
        lines.extend(line for line, _, _ in rows)
    if not features[0].finish("", 0).numbers.any():  # most writers count from 1, but scikit-learn from 0
        del features[0]
    columns = [builder.finish("", place) for place, builder in enumerate([*features, label])]
    return FileTable(tuple(columns), np.frombuffer(lines, np.intc), label_index=len(columns) - 1)


def _values(pairs: list[str], line: int) -> dict[int, float]:
    with suppress(ValueError):
        split = [pair.split(":") for pair in pairs if not pair.startswith("qid:")]
        values = {int(index): float(value) for index, value in split}
        are_distinct = len(values) == len(split)
        if are_distinct and min(values, default=0) >= 0 and all(map(math.isfinite, values.values())):
            return values
    raise InputError("Line {line} is not a LIBSVM row such as: 1 1:0.5 2:3", line=line)
