"""Weka's ARFF: the columns are declared first, then the rows follow with commas."""

import re

from lrgui.common.messages import InputError
from lrgui.files.tables.dialect import Dialect
from lrgui.files.tables.formats.delimited import read_rows
from lrgui.files.tables.layout import Layout
from lrgui.files.tables.line_source import LineSource
from lrgui.files.tables.table import Table

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def is_arff(first_statement: str) -> bool:
    return bool(re.match(r"@relation\s", first_statement, re.IGNORECASE))


def read_arff(head: list[str], source: LineSource, *, as_written: bool) -> Table:
    start = next((number for number, line in enumerate(head, 1) if line.strip().lower() == "@data"), 0)
    names = tuple(match[match.lastindex or 0] for match in map(_ATTRIBUTE.match, head[:start]) if match)
    if not names:
        raise InputError("This ARFF file lacks its @attribute lines or its @data line.")
    data = [line for line in head[start:] if not line.startswith("%")]
    if any(line.startswith("{") for line in data):
        raise InputError("This is a sparse ARFF file. Save it from Weka as CSV or LIBSVM and open that.")
    text = "".join(data)
    delimiter = next((mark for mark in ",\t" if mark in text), " ")
    dialect = Dialect(delimiter, quote='"' if text.count('"') > text.count("'") else "'", escape="\\")
    rows = list(dialect.split(head[start:], start + 1, source.following()))
    return read_rows(rows, source, dialect, Layout(names, start + 1, start), as_written=as_written)
