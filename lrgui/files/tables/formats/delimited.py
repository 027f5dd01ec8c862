"""Text tables with a mark or spaces between the cells."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lrgui.files.tables.formats.orange import orange_layout
from lrgui.files.tables.layout.layout import find_layout
from lrgui.files.tables.layout.rows import COMMENT_MARKS
from lrgui.files.tables.table import FileTable
from lrgui.files.tables.table_builder import TableBuilder
from lrgui.files.tables.text.dialect import Dialect
from lrgui.files.tables.text.dialect_guess import guess_dialect
from lrgui.files.tables.text.line_source import LineSource
from lrgui.model.data.levels import new_numbering


def read_delimited(source: LineSource) -> FileTable:
    declared = orange_layout(source.head)
    dialect = Dialect("\t") if declared else guess_dialect(source.head)
    dialect = replace(dialect, keeps_empty_rows=source.as_written)
    head = list(dialect.split(source.head, 1, source.following()))
    layout = declared or find_layout(head, dialect.delimiter)
    builder = TableBuilder(layout, head, dialect.delimiter, as_written=source.as_written)
    source.refuse_if_too_long(len(layout.headers))
    builder.add_rows(head)
    for first_line, lines in source.blocks():
        if _add_regular_block(builder, lines, dialect):
            builder.add_lines(first_line, len(lines))
        else:
            builder.add_rows(dialect.split(lines, first_line, source.following()))
    return builder.finish(source.line_count)


def _add_regular_block(builder: TableBuilder, lines: list[str], dialect: Dialect) -> bool:
    """NumPy's tokenizer, many times faster, for a block of one full row a line. False for any other."""
    is_plain = [column.expects_plain_numbers for column in builder.columns]
    if _needs_care(lines, dialect, is_plain):
        return False
    delimiter = None if dialect.delimiter == " " else dialect.delimiter
    parse = partial(np.loadtxt, lines, comments=None, delimiter=delimiter, quotechar=dialect.quote)
    # In a column that is not plain numbers, NumPy stores each cell's place among the distinct cells.
    numberings = {index: new_numbering() for index, plain in enumerate(is_plain) if not plain}
    converters: Any = {index: numbering.__getitem__ for index, numbering in numberings.items()}
    fields = np.dtype([("", np.float64 if plain else np.intp) for plain in is_plain])
    try:
        columns = parse(fields, converters=converters, ndmin=1, unpack=True)
    except ValueError:
        return False
    if len(columns[0]) != len(lines) or not all(np.isfinite(column).all() for column in columns):
        return False
    for index, column in enumerate(columns):
        if is_plain[index]:
            builder.columns[index].add_numbers(column)
        else:
            builder.columns[index].add_distinct(list(numberings[index]), column)
    if builder.written:  # the numbers are parsed once more, as text
        spelled = iter(parse(object, usecols=np.flatnonzero(is_plain).tolist(), ndmin=2, unpack=True))
        for index, texts in enumerate(builder.written):
            cells = (
                next(spelled) if is_plain[index] else np.array([*numberings[index]], object)[columns[index]]
            )
            texts += cells.tolist()
    return True


def _needs_care(lines: list[str], dialect: Dialect, is_plain: list[bool]) -> bool:
    """Whether NumPy would misread these lines. A column of plain numbers refuses most such lines itself."""
    if not lines[0].strip() or lines[-1].count(dialect.quote) % 2:
        return True
    if all(is_plain) and not dialect.keeps_empty_rows:
        return False
    text = "".join(lines)
    if dialect.keeps_empty_rows and f"{dialect.delimiter} " in text:  # the cells would keep their padding
        return True
    if dialect.delimiter != " " and dialect.quote in text and f" {dialect.quote}" in text:
        return True
    if not is_plain[0] and any(mark in text for mark in COMMENT_MARKS):
        return True
    blank = f"{dialect.delimiter}{dialect.quote} \t\r\n"
    return not any(is_plain) and not all(line.strip(blank) for line in lines)
