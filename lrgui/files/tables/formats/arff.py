"""Weka's ARFF: the columns are declared first, then the rows follow."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lrgui.common.messages import InputError
from lrgui.files.tables.layout.rows import Row, TableLayout
from lrgui.files.tables.table import FileTable
from lrgui.files.tables.table_builder import build_table
from lrgui.files.tables.text.line_source import LineSource
from lrgui.model.data.column import Declaration

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|\S+")
_WEIGHT = re.compile(r",?\s*\{([^{}]*)\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_WEIGHT_COLUMN = "instance weight"  # Weka's name for it


def is_arff(first_statement: str) -> bool:
    return bool(re.match(r"@relation\s", first_statement, re.IGNORECASE))


def read_arff(source: LineSource) -> FileTable:
    """The table, with one more column of counts if its rows end in a weight such as {5}."""
    statements = _statements(source)
    attributes, data_line = [], 0
    for line, statement in statements:
        if statement.lower() == "@data":
            data_line = line
            break
        if match := _ATTRIBUTE.match(statement):
            attributes.append((_unquoted(match[1]), _declaration(match[2])))
    if not attributes or not data_line:
        raise InputError("This ARFF file lacks its @attribute lines or its @data line.")
    source.refuse_if_too_long(len(attributes))
    names, declarations = zip(*attributes, (_WEIGHT_COLUMN, Declaration(role="count")), strict=True)
    layout = TableLayout(names, data_line + 1, data_line, declarations)
    rows = (_row(line, statement, len(attributes)) for line, statement in statements)
    table = build_table(rows, layout, ",", as_written=source.as_written)
    weights = table.columns[-1]
    is_weighted = weights.codes.any() or np.nansum(abs(weights.numbers - 1)) > 0
    return table if is_weighted else replace(table, columns=table.columns[:-1], with_summaries=None)


def _statements(source: LineSource) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a comment, which runs from a % outside quotes."""
    for line, text in source.lines():
        if "%" in text and (match := _BEFORE_COMMENT.match(text)):
            text = match[0]
        if text := text.strip():
            yield line, text


def _declaration(kind: str) -> Declaration:
    if kind.startswith("{"):
        return Declaration(is_category=True, levels=tuple(_cells(kind[1:].removesuffix("}"))))
    return Declaration()


def _row(line: int, text: str, attributes: int) -> Row:
    if text.startswith("{"):
        raise InputError("This is a sparse ARFF file. Save it from Weka as CSV or LIBSVM and open that.")
    weight = "1"
    if text.endswith("}") and (match := _WEIGHT.search(text)):
        text, weight = text[: match.start()], match[1]
    cells = _cells(text)
    if not any(cells[attributes:]):  # a row that is cut short, or ends in a comma
        cells = (cells + [""] * attributes)[:attributes]
    return Row(line, [*cells, weight])


def _cells(text: str) -> list[str]:
    if "," in text and "'" not in text and '"' not in text:
        return text.split(",")
    has_commas = "," in re.sub(_QUOTED, "", text)
    return list(map(_unquoted, (_BETWEEN_COMMAS if has_commas else _BETWEEN_SPACES).findall(text)))


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])
