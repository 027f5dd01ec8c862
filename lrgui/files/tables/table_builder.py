"""Collects rows into a Table, keeping track of every line that is not data."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lrgui.common.arrays import Rows
from lrgui.common.messages import InputError, Message
from lrgui.files.tables.column_builder import ColumnBuilder
from lrgui.files.tables.layout import Layout
from lrgui.files.tables.number_style import NumberStyle, guess_styles
from lrgui.files.tables.rows import COMMENT_MARKS, SAMPLE_ROWS, Row, columns_of, filled_length, is_comment
from lrgui.files.tables.summary_rows import summary_rows
from lrgui.files.tables.table import Column, Table, check_size
from lrgui.files.tables.wording import line_numbers


class TableBuilder:
    def __init__(self, layout: Layout, head: Sequence[Row], delimiter: str = "") -> None:
        """`head` is the first rows, which show how numbers are written. They are still to be added."""
        self._layout = layout
        self._width = width = len(layout.headers)
        self._is_spaced = delimiter == " "
        self._lines = array("i")
        self._other_lines = array("i")
        self._misshapen = array("i")
        check_size(0, width)
        sample = [row for row in head if row.line >= layout.first_line][:SAMPLE_ROWS]
        styles = guess_styles(columns_of(sample)[:width], delimiter)
        styles += [NumberStyle()] * (width - len(styles))
        self.columns = [ColumnBuilder(style) for style in styles]
        if layout.green_name is not None:
            self.columns[-2] = ColumnBuilder(NumberStyle(), verbatim=True)

    def add_rows(self, rows: Iterable[Row]) -> None:
        kept = []
        for line, cells in rows:
            if line < self._layout.first_line or (
                cells[0].lstrip().startswith(COMMENT_MARKS) and is_comment(cells)
            ):
                if line != self._layout.header_line:
                    self._other_lines.append(line)
                continue
            kept.append(cells if len(cells) == self._width else self._fitted(cells))
            self._lines.append(line)
        check_size(len(self._lines), self._width)
        for column, column_cells in zip(self.columns, zip(*kept, strict=True), strict=False):
            column.add_cells(column_cells)

    def add_lines(self, first: int, count: int) -> None:
        """Records where rows stand whose cells went straight to `columns`."""
        self._lines.frombytes(np.arange(first, first + count, dtype=np.intc).tobytes())
        check_size(len(self._lines), self._width)

    def finish(self, line_count: int = 0) -> Table:
        if not self._lines:
            raise InputError("There are no rows of data below the header.")
        columns = [
            builder.finish(header, position)
            for position, (builder, header) in enumerate(zip(self.columns, self._layout.headers, strict=True))
        ]
        faults = self._faults(columns)
        for column in columns:
            for _, rows in faults:
                column.numbers[rows], column.codes[rows] = np.nan, 0
            column.numbers.flags.writeable = column.codes.flags.writeable = False
        notes = []
        if self._other_lines:
            lines = line_numbers(self._other_lines)
            notes.append(Message("Left out as titles, comments or units: {lines}.", lines=lines))
        table = Table(_without_margins(columns), np.frombuffer(self._lines, np.intc), faults, tuple(notes))
        text_lines = sorted([self._layout.header_line, *self._other_lines])
        table = replace(table, text_lines=text_lines, line_count=line_count)
        return _marked_as_exported(table, self._layout.green_name)

    def _fitted(self, cells: list[str]) -> list[str]:
        # Between spaces there are no empty cells, so a short row does not show which cell it lacks.
        if filled_length(cells) > self._width or self._is_spaced:
            self._misshapen.append(len(self._lines))
            cells = []
        return cells[: self._width] + [""] * (self._width - len(cells))

    def _faults(self, columns: Sequence[Column]) -> tuple[tuple[Message, Rows], ...]:
        misshapen = np.array(self._misshapen, dtype=np.intp)
        no_numbers = np.ones(len(self._lines), dtype=bool)
        for column in columns:
            no_numbers &= np.isnan(column.numbers)
        if no_numbers.all() or len(columns) == 1:  # a file of labels
            no_numbers[:] = False
        no_numbers[misshapen] = False
        faulty = np.append(misshapen, np.flatnonzero(no_numbers))
        summaries = summary_rows(columns, faulty) if self._layout.green_name is None else faulty[:0]
        faults = (
            (Message("the number of cells is not {width}", width=self._width), misshapen),
            (Message("no numbers"), np.flatnonzero(no_numbers)),
            (Message("totals or other summaries"), summaries),
        )
        return tuple((reason, rows) for reason, rows in faults if len(rows))


def _without_margins(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Drops the empty columns that a trailing separator or a sheet's margin leaves."""
    used = [index for index, column in enumerate(columns) if column.is_named or not column.is_empty]
    if not used:
        raise InputError("There are no rows of data.")
    return tuple(columns[used[0] : used[-1] + 1])


def _marked_as_exported(table: Table, green_name: str | None) -> Table:
    """Only if the column before P(name) fits: any other table may have such a header too."""
    if green_name is None or len(table.columns) < 3:
        return table
    label = table.columns[-2]
    if len(label.classes) == 1 or (len(label.classes) == 2 and label.holding(green_name).any()):
        return replace(table, label_index=len(table.columns) - 2, green_name=green_name)
    return table
