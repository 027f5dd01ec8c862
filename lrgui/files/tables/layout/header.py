"""Which of the rows above the data names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import mode

from lrgui.common.messages import InputError
from lrgui.files.tables.cells import is_label_name, is_word
from lrgui.files.tables.layout.rows import Row, cells_by_column, filled_count, filled_length, is_comment
from lrgui.files.tables.spreadsheet_text import unescape
from lrgui.model.data.labels import label_key
from lrgui.model.data.missing import is_missing

_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")
_DETAIL = re.compile(r".*[:：]|(author|source|course|title|created|作者|来源|课程)( by)?", re.IGNORECASE)


def best_header(candidates: Sequence[Row], data: Sequence[Row], width: int, delimiter: str) -> Row | None:
    """The row with the most distinct names: titles, group names and units have fewer."""
    candidates = [*candidates, *filter(None, map(_stacked, candidates, candidates[1:]))]
    used = sum(any(cell.strip() for cell in cells) for cells in cells_by_column(data))
    filled = mode(filled_length(row.cells) for row in data)
    wide = [row for row in candidates if 2 * filled_count(row.cells) > used]
    lines = {row.line for row in candidates}

    def fits(row: Row) -> bool:
        if is_comment(row.cells) or (delimiter == " " and len(row.cells) > width):
            return len(row.cells) == width
        return len(row.cells) >= filled or _lacks_row_names(row, data)

    def rank(row: Row) -> tuple[int, ...]:
        names = {cell.strip() for cell in row.cells} - {""}
        is_last_block = lines.issuperset(range(row.line, max(lines)))
        # Of two rows alike the first wins, as units come second, unless their words tell otherwise.
        wording = any(map(is_label_name, names)) - bool(_DETAIL.fullmatch(row.cells[0].strip()))
        return (
            filled_length(row.cells) <= width,
            len(names),
            not is_comment(row.cells),
            is_last_block,
            wording,
        )

    header = max(filter(fits, wide), key=rank, default=None)
    short = [row for row in wide if not is_comment(row.cells)]
    if header is None and short and delimiter == "," and _may_be_split_numbers(data):
        raise InputError(
            "The header on line {line} has {names} names, but the rows have {cells} cells. Name every "
            "column; if the numbers have commas in them, put semicolons between the cells.",
            line=short[-1].line,
            names=len(short[-1].cells),
            cells=filled,
        )
    return header


def _stacked(upper: Row, lower: Row) -> Row | None:
    """One header from two rows that fill each other's gaps, as merged cells leave them."""
    tops, bottoms = (
        {index for index, cell in enumerate(row.cells) if cell.strip()} for row in (upper, lower)
    )
    if lower.line > upper.line + 1 or min(len(tops), len(bottoms)) < 2 or tops <= bottoms or bottoms <= tops:
        return None
    pairs = zip_longest(upper.cells, lower.cells, fillvalue="")
    return Row(lower.line, [bottom.strip() or top for top, bottom in pairs])


def _may_be_split_numbers(data: Sequence[Row]) -> bool:
    """Whether decimal commas, or commas between thousands, may have been taken for separators."""
    lines = [",".join(row.cells) for row in data]
    return not any("." in line for line in lines) or all(map(_THOUSANDS.search, lines))


def is_numbered_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row such as 2019,2020,result is a header, which shows by its not fitting two classes."""
    names = [cell.strip() for cell in row.cells if cell.strip()]
    counts_up = names == [str(number) for number in range(len(names))]
    if not all(name.isdigit() or is_word(name) for name in names):
        return False
    for name, cells in zip(row.cells, cells_by_column(below), strict=False):
        classes = Counter(label_key(cell) for cell in cells if not is_missing(cell))
        is_label = len(classes) == 2 and min(classes.values()) > 1
        if is_label and label_key(name) not in classes and (counts_up or is_word(name)):
            return True
    return False


def column_headers(header: Row, data: Sequence[Row], width: int) -> tuple[str, ...]:
    """At least `width` names; empty for a column that has none."""
    names = [unescape(cell.strip()) for cell in header.cells]
    names[0] = re.sub(r"^#\s+", "", names[0])  # NumPy writes its header as a comment
    if _lacks_row_names(header, data):
        names.insert(0, "")
    return (*names, *[""] * (width - len(names)))


def _lacks_row_names(header: Row, data: Sequence[Row]) -> bool:
    """Whether the header is a cell short, as R and pandas leave it above the rows' names."""
    if not data or len(header.cells) + 1 != mode(filled_length(row.cells) for row in data):
        return False
    names = [row.cells[0].strip() for row in data]
    if all(name.isdecimal() and len(name) < 10 for name in names):
        return len(names) == 1 or mode(int(b) - int(a) for a, b in pairwise(names)) == 1
    return len(set(names)) == len(names) and all(map(is_word, names))
