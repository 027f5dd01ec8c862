"""Collects rows into a FileTable, keeping track of every line that is not data."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, repeat

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import line_numbers
from lrgui.files.tables.column_builder import ColumnBuilder
from lrgui.files.tables.layout.non_data_rows import remark_rows, summary_rows
from lrgui.files.tables.layout.rows import (
    COMMENT_MARKS,
    HEAD_ROWS,
    SAMPLE_ROWS,
    Row,
    TableLayout,
    cells_by_column,
    filled_length,
    is_comment,
)
from lrgui.files.tables.number_style import NumberStyle, guess_styles
from lrgui.files.tables.table import FileTable, check_size
from lrgui.model.data.column import UNDECLARED, Column

_BLOCK_CELLS = 20_000
_NO_ROWS = np.array([], np.intp)


def build_table(
    rows: Iterator[Row], layout: TableLayout, delimiter: str = "", *, as_written: bool
) -> FileTable:
    """The table of all these rows, taken a block at a time."""
    block = list(islice(rows, HEAD_ROWS))
    builder = TableBuilder(layout, block, delimiter, as_written=as_written)
    while block:
        builder.add_rows(block)
        block = list(islice(rows, _BLOCK_CELLS // len(layout.headers)))
    return builder.finish()


def table_of_columns(columns: Sequence[Column]) -> FileTable:
    """For a format that stores whole columns. Its rows are numbered from 1."""
    if not columns or not len(columns[0].numbers):
        raise InputError("There are no rows of data.")
    lines = np.arange(1, len(columns[0].numbers) + 1, dtype=np.intc)
    return FileTable(tuple(columns), lines)


class TableBuilder:
    def __init__(
        self, layout: TableLayout, head: Sequence[Row], delimiter: str = "", *, as_written: bool = False
    ) -> None:
        """`head` is the first rows, which show how numbers are written. They are still to be added."""
        if as_written and layout.header_line:  # what looks like a row of units may be a row to predict
            layout = layout._replace(first_line=min(layout.first_line, layout.header_line + 1))
        self._layout = layout
        self._width = width = len(layout.headers)
        self.written: list[list[str]] = [[] for _ in layout.headers if as_written]  # a list for each column
        self._delimiter = delimiter or " "
        self._is_spaced = delimiter == " "
        self._lines = array("i")
        self._other_lines = array("i")
        self._misshapen = array("i")
        check_size(0, width)
        sample = [row for row in head if row.line >= layout.first_line][:SAMPLE_ROWS]
        styles = guess_styles(cells_by_column(sample)[:width], delimiter)
        styles += [NumberStyle()] * (width - len(styles))
        self.columns = list(map(ColumnBuilder, styles, layout.declarations or repeat(UNDECLARED)))

    def add_rows(self, rows: Iterable[Row]) -> None:
        kept, written = [], []
        for line, cells in rows:
            if line <= self._layout.header_line and self._layout.declarations:
                continue
            if line < self._layout.first_line or (
                cells[0].lstrip().startswith(COMMENT_MARKS) and is_comment(cells)
            ):
                if line != self._layout.header_line:
                    self._other_lines.append(line)
                continue
            is_whole = len(cells) == self._width
            # Between spaces there are no empty cells, so a short row does not show which cell it lacks.
            if is_misshapen := not is_whole and (self._is_spaced or filled_length(cells) > self._width):
                self._misshapen.append(len(self._lines))
            written.append(cells if is_whole else self._fitted(cells))
            kept.append([""] * self._width if is_misshapen else written[-1])
            self._lines.append(line)
        check_size(len(self._lines), self._width)
        for column, column_cells in zip(self.columns, zip(*kept, strict=True), strict=False):
            column.add_cells(column_cells)
        for texts, column_cells in zip(self.written, zip(*written, strict=True), strict=False):
            texts += column_cells

    def add_lines(self, first: int, length: int) -> None:
        """Records where rows stand whose cells went straight to `columns`."""
        self._lines.frombytes(np.arange(first, first + length, dtype=np.intc).tobytes())
        check_size(len(self._lines), self._width)

    def finish(self, line_count: int = 0) -> FileTable:
        if not self._lines:
            raise InputError("There are no rows of data below the header.")
        layout = self._layout
        columns = list(map(ColumnBuilder.finish, self.columns, layout.headers, count()))
        for position, texts in enumerate(self.written):
            columns[position] = replace(columns[position], written=texts)
        *faults, summaries = self._faults(columns)
        table = self._table(columns, [*faults, summaries], line_count)
        if not len(summaries[1]):
            return table
        return replace(table, with_summaries=self._table(columns, faults, line_count))

    def _table(self, columns: list[Column], faults: list[tuple[Message, Rows]], line_count: int) -> FileTable:
        faulty, layout = np.concatenate([rows for _, rows in faults]), self._layout
        columns = [_blanked(column, faulty) for column in columns]
        notes = []
        if self._other_lines:
            lines = line_numbers(self._other_lines)
            notes.append(Message("Left out as titles, comments or units: {lines}.", lines=lines))
        label, positive = layout.label_index, layout.exported_positive
        if label is not None and positive is not None and not _is_really_exported(columns[label], positive):
            label = positive = None
        return FileTable(
            _without_margins(columns),
            np.frombuffer(self._lines, np.intc),
            faults=tuple((reason, rows) for reason, rows in faults if len(rows)),
            notes=tuple(notes),
            label_index=label,
            exported_positive=positive,
            text_lines=sorted([layout.header_line, *self._other_lines]),
            line_count=line_count,
        )

    def _fitted(self, cells: list[str]) -> list[str]:
        """A row of the table's width. Cells beyond the last column join it, so that none is lost."""
        if filled_length(cells) > self._width:
            cells = [*cells[: self._width - 1], self._delimiter.join(cells[self._width - 1 :])]
        return cells[: self._width] + [""] * (self._width - len(cells))

    def _faults(self, columns: Sequence[Column]) -> tuple[tuple[Message, Rows], ...]:
        misshapen = np.array(self._misshapen, dtype=np.intp)
        remarks = remark_rows(columns)
        faulty = np.append(misshapen, remarks)
        summaries = summary_rows(columns, faulty) if self._layout.exported_positive is None else _NO_ROWS
        return (
            (Message("the number of cells is not {width}", width=self._width), misshapen),
            (Message("a footnote or a repeated header"), remarks),
            (Message("totals or other summaries"), summaries),
        )


def _blanked(column: Column, rows: Rows) -> Column:
    if not len(rows):
        return column
    other = column.other_reading and _blanked(column.other_reading, rows)
    return replace(column.with_cells(rows, [""]), other_reading=other)


def _without_margins(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Drops the empty columns that a trailing separator or a sheet's margin leaves."""
    used = [index for index, column in enumerate(columns) if column.header or not column.is_empty]
    if not used:
        raise InputError("There are no rows of data.")
    return tuple(columns[used[0] : used[-1] + 1])


def _is_really_exported(label: Column, positive: str) -> bool:
    """Whether all of the column before P(name) fits: any other table may have such a header too."""
    is_binary = len(label.classes) == 1 or (len(label.classes) == 2 and label.holding(positive).any())
    return bool(is_binary or label.declared.levels)
