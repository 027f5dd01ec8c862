"""Finds the header and the first row of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import mode
from typing import NamedTuple

from lrgui.files.cells import is_missing, is_number, is_word
from lrgui.files.number_style import shared_unit
from lrgui.files.spreadsheet_text import green_name_in, unescape
from lrgui.files.table import check_size
from lrgui.model.labels import label_key
from lrgui.model.messages import InputError

SAMPLE_ROWS = 200
COMMENT_MARKS = ("#", "%", "//", "```", "\x1a")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    headers: tuple[str, ...]  # one for each column; empty where there is none
    first_line: int  # of the data
    header_line: int = 0
    green_name: str | None = None  # set if the header is one that lrgui exports


def is_comment(cells: Sequence[str]) -> bool:
    """A mark alone does not make a comment: #N/A and #12 can start a row of data."""
    first = cells[0].strip()
    if not first.startswith(COMMENT_MARKS) or is_missing(first):
        return False
    return first.split()[0] in COMMENT_MARKS or not any(map(is_number, cells))


def filled_length(cells: Sequence[str]) -> int:
    return next((length for length in range(len(cells), 0, -1) if cells[length - 1].strip()), 0)


def columns_of(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells for row in rows), fillvalue=""))


def find_layout(rows: Sequence[Row]) -> Layout:
    """From the first rows that are not blank."""
    body = [row for row in rows if not is_comment(row.cells)][:SAMPLE_ROWS]
    if not body:
        raise InputError("There are no rows of data.")
    if exported := _exported_layout(rows[0]):
        return exported
    with_numbers = [row for row in body if any(map(is_number, row.cells))]
    lower = (with_numbers or body)[len(with_numbers or body) // 2 :]  # safely below any titles
    width = mode(len(row.cells) for row in lower)
    check_size(0, width)
    numeric = [index for index, cells in enumerate(columns_of(lower)[:width]) if _is_numeric(cells)]
    if not numeric:
        return _layout_of_words(body, width)

    def count_numbers(row: Row) -> int:
        return sum(_is_quantity(row.cells[index]) for index in numeric if index < len(row.cells))

    def is_names(row: Row) -> bool:
        words = sum(is_word(row.cells[index]) for index in numeric if index < len(row.cells))
        return words > 2 * count_numbers(row)

    # The fullest row is surely data; the header and any rows with gaps come before it.
    fullest = max(body, key=lambda row: (len(row.cells) >= width, count_numbers(row)))
    above = [row for row in rows if row.line < fullest.line]
    header = _best_header([row for row in above if is_names(_uncommented(row))], lower, fullest.line)
    if header is None:
        first = next(row for row in body if row is fullest or (count_numbers(row) and _spans(row, width)))
        if not _is_numbered_header(first, [row for row in body if row.line > first.line]):
            return Layout(("",) * width, first.line)
        header = first
    below = [row for row in body if row.line > header.line]
    first = next(row for row in below if count_numbers(row) or not _describes_columns(row, numeric))
    return Layout(_headers(header, below, width), first.line, header.line)


def _exported_layout(row: Row) -> Layout | None:
    green_name = green_name_in(row.cells[-1]) if len(row.cells) > 2 else None
    if green_name is None:
        return None
    return Layout(tuple(map(unescape, row.cells)), row.line + 1, row.line, green_name)


def _layout_of_words(body: Sequence[Row], width: int) -> Layout:
    """With no numbers to go by, as in a file of labels, a header is a first row that never comes again."""
    first, *rest = body
    if any(row.cells == first.cells for row in rest):
        return Layout(("",) * width, first.line)
    return Layout(_headers(first, [], width), first.line + 1, first.line)


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or bool(shared_unit([cell, cell]))


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return bool(filled) and (2 * sum(map(is_number, filled)) >= len(filled) or bool(shared_unit(filled)))


def _spans(row: Row, width: int) -> bool:
    """False for a detail above the table, such as "Rows:,100"."""
    return filled_length(row.cells) >= width or not is_word(row.cells[0])


def _describes_columns(row: Row, numeric: Sequence[int]) -> bool:
    """True for a row of units or types; false for a row of data whose numbers are all missing."""
    cells = [row.cells[index] for index in numeric if index < len(row.cells)]
    return any(map(is_word, cells))


def _uncommented(row: Row) -> Row:
    """NumPy writes its header as a comment."""
    return Row(row.line, [re.sub(r"^\s*(#|%|//)\s+", "", row.cells[0]), *row.cells[1:]])


def _best_header(candidates: Sequence[Row], data: Sequence[Row], data_line: int) -> Row | None:
    """The row with the most distinct names: titles, group names and units have fewer."""
    used = sum(any(cell.strip() for cell in cells) for cells in columns_of(data))
    width = mode(len(row.cells) for row in data)
    lines = {row.line for row in candidates}

    def rank(row: Row) -> tuple[bool, int, bool, bool]:
        names = {cell.strip() for cell in row.cells} - {""}
        touches_data = lines.issuperset(range(row.line, data_line))
        return filled_length(row.cells) <= width, len(names), not is_comment(row.cells), touches_data

    def is_wide_enough(row: Row) -> bool:
        if is_comment(row.cells) and len(row.cells) != width:
            return False
        return 2 * sum(bool(cell.strip()) for cell in row.cells) > used

    return max(filter(is_wide_enough, candidates), key=rank, default=None)


def _is_numbered_header(row: Row, below: Sequence[Row]) -> bool:
    """Names such as 2019,2020,result or 0,1,2 show only by not fitting a column of two classes."""
    names = [cell.strip() for cell in row.cells if cell.strip()]
    counts_up = names == [str(number) for number in range(len(names))]
    if not all(name.isdigit() or is_word(name) for name in names):
        return False
    for name, cells in zip(row.cells, columns_of(below), strict=False):
        classes = Counter(label_key(cell) for cell in cells if not is_missing(cell))
        is_label = len(classes) == 2 and min(classes.values()) > 1
        if is_label and label_key(name) not in classes and (counts_up or is_word(name)):
            return True
    return False


def _headers(header: Row, data: Sequence[Row], width: int) -> tuple[str, ...]:
    names = [unescape(cell.strip()) for cell in _uncommented(header).cells]
    filled = mode(filled_length(row.cells) for row in data) if data else 0
    if len(names) < filled:
        row_names = [row.cells[0] for row in data]
        # R and pandas give the column of row names no header.
        is_unique = len(set(row_names)) == len(data) and all(n.isdigit() or is_word(n) for n in row_names)
        if len(names) + 1 < filled or not is_unique:
            raise InputError(
                "The header on line {line} has {names} names, but the rows have {cells} cells. Name every "
                "column; if the numbers have decimal commas, put semicolons between the cells.",
                line=header.line,
                names=len(names),
                cells=filled,
            )
        names.insert(0, "")
    return (*names, *[""] * (width - len(names)))
