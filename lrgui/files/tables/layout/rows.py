"""A row of cells as the file has it, what kind of row it is, and where the data stands among them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from lrgui.files.tables.cells import is_number
from lrgui.model.data.column import Declaration
from lrgui.model.data.missing import is_missing

SAMPLE_ROWS = 200  # how many rows a guess about the whole table looks at
HEAD_ROWS = 2 * SAMPLE_ROWS  # enough to hold such a sample below any titles
COMMENT_MARKS = ("#", "%", "//", "```", "\x1a")  # the last two: a Markdown fence and DOS's end of file
_ID_OR_COLOR = re.compile(r"#(\d+|[\da-fA-F]{6})")


class Row(NamedTuple):
    line: int
    cells: list[str]


class TableLayout(NamedTuple):
    headers: tuple[str, ...]  # one for each column; empty where there is none
    first_line: int  # of the data
    header_line: int = 0
    declarations: tuple[Declaration, ...] = ()  # one for each column, in a format that has them
    label_index: int | None = None
    exported_positive: str | None = None  # set if the table starts like one that lrgui exported


def is_comment(cells: Sequence[str]) -> bool:
    """Whether a row is a comment. Its mark is not enough: #N/A, #12 and #ff0000 can start data."""
    first = cells[0].strip()
    is_value = (
        is_missing(first) and (first.strip("#") or filled_count(cells) > 1)
    ) or _ID_OR_COLOR.fullmatch(first)
    if not first.startswith(COMMENT_MARKS) or is_value:
        return False
    return first.split()[0] in COMMENT_MARKS or not any(map(is_number, cells))


def filled_length(cells: Sequence[str]) -> int:
    return next((length for length in range(len(cells), 0, -1) if cells[length - 1].strip()), 0)


def filled_count(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def recurring_cells(rows: Sequence[Row]) -> set[tuple[int, str]]:
    """Each (column, cell) that stands in several rows. Rows that are alike, as headers are, count once."""
    distinct = {tuple(map(str.strip, row.cells)) for row in rows}
    counts = Counter(place for cells in distinct for place in enumerate(cells))
    return {place for place, count in counts.items() if count > 1}


def cells_by_column(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells for row in rows), fillvalue=""))
