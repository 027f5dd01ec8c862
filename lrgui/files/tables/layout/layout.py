"""Finds the header and the first row of data among titles, comments and units."""

import math
from collections.abc import Sequence
from statistics import mode

from lrgui.common.messages import InputError
from lrgui.files.tables.cells import is_number, is_word
from lrgui.files.tables.layout.exported import exported_layout
from lrgui.files.tables.layout.header import best_header, column_headers, is_numbered_header
from lrgui.files.tables.layout.rows import (
    SAMPLE_ROWS,
    Row,
    TableLayout,
    cells_by_column,
    filled_count,
    filled_length,
    is_comment,
    recurring_cells,
)
from lrgui.files.tables.number_style import NumberStyle, shared_unit
from lrgui.files.tables.table import check_size
from lrgui.model.data.labels import label_key
from lrgui.model.data.missing import is_missing, is_placeholder


class _NumericColumns:
    """The columns that hold numbers. What a row has in them tells whether it is data."""

    def __init__(self, body: Sequence[Row], data: Sequence[Row], width: int) -> None:
        self.styles = {}
        # A word in several unlike rows is a value, such as 3+ among 0, 1 and 2, and no name or unit.
        self._recurring = recurring_cells(body)
        for index, cells in enumerate(cells_by_column(data)[:width]):
            filled = [cell for cell in cells if not is_missing(cell)]
            unit = shared_unit(filled)
            if filled and (unit or 2 * sum(map(is_number, filled)) >= len(filled)):
                self.styles[index] = NumberStyle(unit=unit)

    def numbers(self, row: Row) -> int:
        return sum(not math.isnan(style.read(row.cells[index])) for index, style in self._reached(row))

    def words(self, row: Row) -> int:
        return sum(not is_missing(cell) and not is_placeholder(cell) for cell in self._others(row))

    def may_be_data(self, row: Row) -> bool:
        """True if it has a number, or mostly values that other rows share."""
        shared = sum((index, cell.strip()) in self._recurring for index, cell in enumerate(row.cells) if cell)
        return self.numbers(row) > 0 or (2 * shared > len(row.cells) > 1 and not self.words(row))

    def has_blank_corner(self, row: Row) -> bool:
        """True if its first cell is empty and it is no row of data."""
        return not row.cells[0].strip() and not self.may_be_data(row)

    def are_described_by(self, row: Row) -> bool:
        """True for a row of units or types; false for a row of data whose numbers are missing."""
        return not self.numbers(row) and not all(map(is_missing, self._others(row)))

    def _reached(self, row: Row) -> list[tuple[int, NumberStyle]]:
        return [(index, style) for index, style in self.styles.items() if index < len(row.cells)]

    def _others(self, row: Row) -> list[str]:
        """Its cells that are neither numbers nor values that other rows share."""
        cells = ((index, style, row.cells[index]) for index, style in self._reached(row))
        return [
            cell
            for index, style, cell in cells
            if math.isnan(style.read(cell)) and (index, cell.strip()) not in self._recurring
        ]


def find_layout(rows: Sequence[Row], delimiter: str = "") -> TableLayout:
    """The header and the first line of data, judging by a table's first rows."""
    rows = [row for row in rows if filled_length(row.cells)]
    body = [row for row in rows if not is_comment(row.cells)][:SAMPLE_ROWS]
    if not body:
        raise InputError("There are no rows of data.")
    if exported := exported_layout(rows):
        return exported
    likely = [row for row in body if any(map(is_number, row.cells))]
    if not likely or likely[-1].line < body[len(body) // 4].line:  # text alone, with a year in its title
        likely = body
    data = likely[len(likely) // 2 :]  # safely below any titles
    width = mode(len(row.cells) for row in data)
    check_size(0, width)
    numeric = _NumericColumns(body, data, width)
    if not numeric.styles:
        return _layout_of_words(body, width)

    # The fullest row is surely data; the header and any rows with gaps come before it.
    fullest = max(body, key=lambda row: (len(row.cells) >= width, numeric.numbers(row)))
    above = [row for row in rows if row.line < fullest.line and numeric.words(row) > numeric.numbers(row)]
    if list(numeric.styles) == [0]:  # words beside row numbers, above which pandas and R write no name
        above += [row for row in body if row.line < fullest.line and numeric.has_blank_corner(row)]
    header = best_header(above, data, width, delimiter)
    if header is None:
        starts = (
            row
            for row in body
            if numeric.may_be_data(row) and row not in above and _may_start_data(row, width)
        )
        header = min(next(starts, fullest), fullest)
        if not is_numbered_header(header, body[body.index(header) + 1 :]):
            return TableLayout(("",) * width, header.line)
    below = [row for row in body if row.line > header.line]
    first_line = next((row.line for row in below if not numeric.are_described_by(row)), header.line + 1)
    return TableLayout(column_headers(header, data, width), first_line, header.line)


def _layout_of_words(body: Sequence[Row], width: int) -> TableLayout:
    """The layout of a table without numbers: its first full row is a header, unless its words recur."""
    first = next((row for row in body if 2 * filled_count(row.cells) > width), body[0])
    below = [row for row in body if row.line > first.line]
    columns = zip(first.cells, cells_by_column(below), strict=False)
    repeated = sum(label_key(name) in map(label_key, cells) for name, cells in columns if name.strip())
    if 2 * repeated > filled_count(first.cells):
        return TableLayout(("",) * width, first.line)
    return TableLayout(column_headers(first, below, width), first.line + 1, first.line)


def _may_start_data(row: Row, width: int) -> bool:
    """Whether a row may be data. False for a detail above the table, such as "Rows:,100"."""
    return filled_length(row.cells) >= width or not is_word(row.cells[0])
