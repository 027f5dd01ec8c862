"""Text tables with a mark or spaces between the cells."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lrgui.files.tables.column_builder import new_numbering
from lrgui.files.tables.formats.orange import orange_layout
from lrgui.files.tables.layout.layout import find_layout
from lrgui.files.tables.layout.rows import COMMENT_MARKS
from lrgui.files.tables.table import Table
from lrgui.files.tables.table_builder import TableBuilder
from lrgui.files.tables.text.dialect import Dialect
from lrgui.files.tables.text.dialect_guess import guess_dialect
from lrgui.files.tables.text.line_source import LineSource


def read_delimited(source: LineSource) -> Table:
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
    plain = [column.expects_plain_numbers and not builder.written for column in builder.columns]
    if not lines[0].strip() or lines[-1].count(dialect.quote) % 2:
        return False
    if not all(plain) and _needs_care(lines, dialect, starts_with_number=plain[0], has_number=any(plain)):
        return False
    if builder.written and f"{dialect.delimiter} " in "".join(lines):  # NumPy would keep the padding
        return False
    fields = [(f"f{index}", np.float64 if is_plain else np.intp) for index, is_plain in enumerate(plain)]
    # In the other columns NumPy stores each cell's place among the distinct cells.
    numberings = {index: new_numbering() for index, is_plain in enumerate(plain) if not is_plain}
    converters: dict[int | str, Callable[[str], int]] = {
        index: numbering.__getitem__ for index, numbering in numberings.items()
    }
    delimiter = None if dialect.delimiter == " " else dialect.delimiter
    try:
        block = np.loadtxt(
            lines, np.dtype(fields), None, delimiter, converters, quotechar=dialect.quote, ndmin=1
        )
    except ValueError:
        return False
    columns = [block[name] for name, _ in fields]
    numbers = (column for column, is_plain in zip(columns, plain, strict=True) if is_plain)
    if len(block) != len(lines) or not all(np.isfinite(column).all() for column in numbers):
        return False
    for index, column in enumerate(columns):
        if index in numberings:
            cells = list(numberings[index])
            builder.columns[index].add_distinct(cells, column)
            if builder.written:
                builder.written[index] += np.array(cells, dtype=object)[column].tolist()
        else:
            builder.columns[index].add_numbers(column)
    return True


def _needs_care(lines: list[str], dialect: Dialect, *, starts_with_number: bool, has_number: bool) -> bool:
    """What NumPy would take for ordinary text: comments, blank rows, and quotes after a space."""
    text = "".join(lines)
    if dialect.delimiter != " " and f" {dialect.quote}" in text:
        return True
    if not starts_with_number and any(mark in text for mark in COMMENT_MARKS):
        return True
    blank = f"{dialect.delimiter}{dialect.quote} \t\r\n"
    return not has_number and not all(line.strip(blank) for line in lines)
