"""SPSS's .sav and .por and Stata's .dta, with their value labels, missing codes and weights."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lrgui.common.cancellation import report_progress
from lrgui.common.messages import InputError, Message
from lrgui.files.tables.column_builder import ColumnBuilder, number_column
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.layout.rows import SAMPLE_ROWS
from lrgui.files.tables.number_style import guess_styles
from lrgui.files.tables.table import EncodingError, FileTable, check_size
from lrgui.files.tables.table_builder import table_of_columns
from lrgui.model.data.column import Column, Declaration
from lrgui.model.data.labels import write_value
from lrgui.model.data.levels import distinct_values

_SPSS = re.compile(rb"\$FL[23]@")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")  # before Stata 13: version, byte order, 1
_STATA_IN_UTF_8 = re.compile(rb"<stata_dta><header><release>(?!117)")

_PORTABLE = b"SPSS PORT FILE"  # within the first line or two
_LAYOUT_AT, _WEIGHT_AT = 64, 76  # in the header of a .sav
# By a variable's format: the moment that its numbers count from, in their unit, and the unit to show.
_DATES: dict[str, tuple[np.datetime64, Any]] = {
    r"%-?t?d.*": (np.datetime64("1960-01-01"), "D"),
    r"%-?t[cC].*": (np.datetime64("1960-01-01", "ms"), "s"),
    r"[AEJS]?DATE\d*": (np.datetime64("1582-10-14", "s"), "D"),
    r"(DATETIME|YMDHMS|D?TIME)[\d.]*": (np.datetime64("1582-10-14", "s"), "s"),
}

_Value = float | str | None


def is_spss_or_stata(start: bytes) -> bool:
    return bool(_SPSS.match(start) or _STATA.match(start)) or _PORTABLE in start[:200]


def read_spss_or_stata(path: Path, start: bytes, encoding: str | None, *, as_written: bool) -> FileTable:
    import pyreadstat

    is_sav, is_stata = bool(_SPSS.match(start)), bool(_STATA.match(start))
    reader: Any = pyreadstat.read_por
    if is_sav or is_stata:
        reader = partial(
            pyreadstat.read_sav if is_sav else pyreadstat.read_dta, encoding=encoding, user_missing=True
        )

    def damaged() -> InputError:
        return EncodingError(
            "This {format} file is damaged, or needs another encoding. Try saving it as CSV.",
            format="Stata" if is_stata else "SPSS",
        )

    def read(*, metadata_only: bool) -> tuple[Any, Any]:
        with path.open("rb") as file, library_errors(damaged):
            # The library's own dates fail as a whole if one is out of range.
            return reader(  # type: ignore[no-any-return]
                file, metadataonly=metadata_only, disable_datetime_conversion=True, output_format="dict"
            )

    _, metadata = read(metadata_only=True)
    check_size(metadata.number_rows or 0, metadata.number_columns)
    data, metadata = read(metadata_only=False)
    columns: list[Column] = []
    weight = _weight_variable(start, metadata) if is_sav else None
    for name, values in data.items():
        report_progress(len(columns) / len(data))
        column = _column(name, values, metadata)
        column = column.declaring(role="count") if name == weight else column
        columns.append(replace(column, written=_written(values, column)) if as_written else column)
    table = table_of_columns(columns)
    texts = (text for each in columns for text in (each.name, *(each.values.names if each.values else ())))
    if is_stata and not encoding and not _STATA_IN_UTF_8.match(start) and not all(map(str.isascii, texts)):
        doubt = Message("The file does not name its encoding. If its words look wrong, choose another.")
        return replace(table, encoding="cp1252", notes=(doubt,))  # which is what the library took
    return replace(table, encoding=encoding or (metadata.file_encoding or "utf-8").lower())


def _weight_variable(header: bytes, metadata: Any) -> str | None:
    """That of WEIGHT BY, which the library does not report. The header counts a row's 8-byte slots from 1."""
    order: Any = "little" if header[_LAYOUT_AT] else "big"
    slot = int.from_bytes(header[_WEIGHT_AT : _WEIGHT_AT + 4], order)
    for name, form in metadata.original_variable_types.items():
        if slot == 1:
            return str(name)
        width = int(text[1]) if (text := re.fullmatch(r"A(\d+)", form)) else 8
        parts = (width - 1) // 252 if width > 255 else 0  # a long text is kept in parts of 32 slots
        slot -= 32 * parts + math.ceil((width - 252 * parts) / 8)
    return None


def _column(name: str, values: Sequence[_Value], metadata: Any) -> Column:
    is_text = metadata.readstat_variable_types[name] == "string"
    ranges = metadata.missing_ranges.get(name, ())

    def is_missing(value: Any) -> bool:
        if value is None or value != value or (isinstance(value, str) and not is_text):  # Stata's .a to .z
            return True
        return any(type(value) is type(each["lo"]) and each["lo"] <= value <= each["hi"] for each in ranges)

    distinct, rows = distinct_values(values)
    distinct = [None if is_missing(value) else value for value in distinct]
    form = metadata.original_variable_types.get(name) or ""
    if date := next((each for pattern, each in _DATES.items() if re.fullmatch(pattern, form)), None):
        return Column.of_values(name, [_date(value, *date) for value in distinct], rows)

    labels = _told_apart(metadata.variable_value_labels.get(name, {}))
    present = [value for value in distinct if value is not None]
    labeled = sum(value in labels for value in present)
    # Labels on a few values, such as the ends of a scale, make no category. One stray code may lack one.
    is_category = labeled > 0 and len(present) - labeled <= (labeled > 1)
    levels = tuple(write_value(code) for code in labels if is_category and not is_missing(code))
    declared = Declaration(is_category or (None if is_text else False), levels)
    if is_text:
        cells = list(map(write_value, distinct))
        builder = ColumnBuilder(guess_styles([[cells[row] for row in rows[:SAMPLE_ROWS]]], "")[0], declared)
        builder.add_distinct(cells, rows)
        column = builder.finish(name, 0)
    else:
        column = replace(number_column(np.array(distinct, dtype=float)[rows], name, 0), declared=declared)
    # A second file may hold the missing codes too.
    codes = [write_value(code) for code in (*labels, *(each["lo"] for each in ranges)) if is_missing(code)]
    column = replace(column, missing=tuple(dict.fromkeys([*column.missing, *codes])))
    return column.declaring(labels=tuple((write_value(code), label) for code, label in labels.items()))


def _date(value: _Value, start: np.datetime64, unit: Any) -> str:
    is_known = isinstance(value, int | float) and abs(value) < 1e17
    return str(np.datetime_as_string(start + int(value or 0), unit)) if is_known else ""


def _told_apart(labels: Mapping[float | str, str]) -> dict[_Value, str]:
    """The labels in the order of their codes. Where two codes share a label, each keeps its code too."""
    names = {code: label.strip() for code, label in labels.items() if label.strip()}
    uses = Counter(names.values())
    return {
        code: names[code] if uses[names[code]] == 1 else f"{names[code]} ({write_value(code)})"
        for code in sorted(names, key=lambda code: (isinstance(code, str), code))
    }


def _written(values: Sequence[_Value], column: Column) -> list[str]:
    """A category's labels, dates, and any other column's own values, so that 0007 in text stays 0007."""
    return [
        (column.text(row) if column.declared.is_category or column.codes[row] else "") or write_value(value)
        for row, value in enumerate(values)
    ]
