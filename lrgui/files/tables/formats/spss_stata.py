"""SPSS's .sav and Stata's .dta, with their value labels and declared missing codes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lrgui.common.cancellation import report_progress
from lrgui.common.messages import InputError
from lrgui.files.tables.column_builder import ColumnBuilder, number_column
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.layout.rows import SAMPLE_ROWS
from lrgui.files.tables.number_style import guess_styles
from lrgui.files.tables.table import Column, Declaration, Table, check_size
from lrgui.files.tables.table_builder import table_of_columns
from lrgui.model.data.labels import write_value
from lrgui.model.data.levels import distinct_values

_SPSS = re.compile(rb"\$FL[23]@")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # before Stata 13: version, byte order, 1

_Value = float | str | None  # dates come as objects, which count as text


def is_spss_or_stata(start: bytes) -> bool:
    return bool(_SPSS.match(start) or _STATA.match(start))


def read_spss_or_stata(path: Path, start: bytes, encoding: str | None, *, as_written: bool) -> Table:
    import pyreadstat

    program, reader = ("SPSS", pyreadstat.read_sav) if _SPSS.match(start) else ("Stata", pyreadstat.read_dta)

    def damaged() -> InputError:
        return InputError(
            "This {format} file is damaged, or needs another encoding. Try saving it as CSV.", format=program
        )

    def read(*, metadata_only: bool) -> tuple[Any, Any]:
        with path.open("rb") as file, library_errors(damaged):
            return reader(
                file, metadataonly=metadata_only, encoding=encoding, user_missing=True, output_format="dict"
            )

    _, metadata = read(metadata_only=True)
    check_size(metadata.number_rows or 0, metadata.number_columns)
    data, metadata = read(metadata_only=False)
    columns: list[Column] = []
    for name, values in data.items():
        report_progress(len(columns) / len(data))
        column = _column(name, values, metadata)
        columns.append(replace(column, written=_written(values, column)) if as_written else column)
    return table_of_columns(columns)


def _column(name: str, values: Sequence[_Value], metadata: Any) -> Column:
    is_text = metadata.readstat_variable_types[name] == "string"
    ranges = metadata.missing_ranges.get(name, ())

    def is_missing(value: Any) -> bool:
        if value is None or value != value or (isinstance(value, str) and not is_text):  # Stata's .a to .z
            return True
        return any(type(value) is type(each["lo"]) and each["lo"] <= value <= each["hi"] for each in ranges)

    distinct, rows = distinct_values(values)
    distinct = [None if is_missing(value) else value for value in distinct]
    labels = metadata.variable_value_labels.get(name, {})
    labels = _told_apart({code: label for code, label in labels.items() if not is_missing(code)})
    present = [value for value in distinct if value is not None]
    labeled = sum(value in labels for value in present)
    # Labels on a few values, such as the ends of a scale, make no category. One stray code may lack one.
    if labeled and len(present) - labeled <= (labeled > 1):
        builder = ColumnBuilder(declared=Declaration(is_category=True, levels=tuple(labels.values())))
        builder.add_distinct([labels.get(value) or write_value(value) for value in distinct], rows)
    elif all(isinstance(value, int | float) for value in present):
        return number_column(np.array(distinct, dtype=float)[rows], name, 0)
    else:
        cells = list(map(write_value, distinct))
        builder = ColumnBuilder(guess_styles([[cells[row] for row in rows[:SAMPLE_ROWS]]], "")[0])
        builder.add_distinct(cells, rows)
    return builder.finish(name, 0)


def _told_apart(labels: Mapping[float | str, str]) -> dict[_Value, str]:
    """The labels in the order of their codes. Where two codes share a label, each keeps its code too."""
    uses = Counter(labels.values())
    return {
        code: label if uses[label] == 1 else f"{label} ({write_value(code)})"
        for code, label in sorted(labels.items())
    }


def _written(values: Sequence[_Value], column: Column) -> list[str]:
    """A category's labels, and any other column's own values, so that 0007 in text stays 0007."""
    return [
        (column.declared.is_category and column.text(row)) or write_value(value)
        for row, value in enumerate(values)
    ]
