"""Excel and OpenDocument workbooks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lrgui.common.cancellation import check_cancelled, report_progress
from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing
from lrgui.files.tables.cells import is_number
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.formats.workbook_guards import not_a_workbook, refuse_if_too_large
from lrgui.files.tables.layout.layout import find_layout
from lrgui.files.tables.layout.rows import HEAD_ROWS, SAMPLE_ROWS, Row, filled_count, recurring_cells
from lrgui.files.tables.table import FileTable, check_size
from lrgui.files.tables.table_builder import build_table
from lrgui.model.data.labels import write_value

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ROWS_PER_REPORT = 200

_Ranges = list[tuple[tuple[int, int], tuple[int, int]]]  # (top, left) and (bottom, right), from 0


def is_workbook(start: bytes) -> bool:
    """True for the two containers that workbooks come in: zip, and Microsoft's older one."""
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(path: Path, name: str | None, *, as_written: bool) -> FileTable:
    """The named sheet, or else the first visible one that holds rows of data."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    refuse_if_too_large(path)
    with path.open("rb") as file, library_errors(not_a_workbook):  # by content, whatever the file's extension
        book = CalamineWorkbook.from_filelike(file)
    sheets = tuple(book.sheet_names)
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    candidates = []
    for candidate in (visible or sheets) if name is None else [_sheet_named(name, sheets)]:
        check_cancelled()
        sheet, merged = _load_sheet(book, candidate)
        head = list(islice(_rows(sheet), SAMPLE_ROWS))
        data_rows = _data_rows(head)
        candidates.append(((data_rows, bool(head)), sheet, merged))
        if data_rows > 3:
            break
    if not candidates:
        raise InputError("The workbook has no sheets.")
    _, sheet, merged = max(candidates, key=lambda candidate: candidate[0])
    try:
        table = _read_sheet(sheet, merged, as_written=as_written)
    except InputError as error:
        raise InputError("Sheet {sheet}: {problem}", sheet=sheet.name, problem=error.message) from None
    notes = table.notes
    if name is None and len(sheets) > 1:
        notes += (Message("Read the sheet {sheet}, of {sheets}.", sheet=sheet.name, sheets=listing(sheets)),)
    return replace(table, sheets=sheets, sheet=sheet.name, notes=notes)


def _load_sheet(book: "CalamineWorkbook", name: str) -> tuple["CalamineSheet", _Ranges]:
    """The sheet and its merged cells, which the library cannot tell for OpenDocument."""
    from python_calamine import MergedCellsNotSupported

    with library_errors(not_a_workbook):
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:
            return book.get_sheet_by_name(name, load_merged_cells=False), []
        return sheet, sheet.merged_cell_ranges


def _data_rows(head: list[Row]) -> int:
    """How many rows look like data: they have a number, or only words that other rows share."""
    recurring = recurring_cells(head)
    return sum(
        (len(cells) > 1 and any(map(is_number, cells)))
        or (filled_count(cells) > 1 and recurring.issuperset(enumerate(map(str.strip, cells))))
        for _, cells in head
    )


def _read_sheet(sheet: "CalamineSheet", merged: _Ranges, *, as_written: bool) -> FileTable:
    check_size(sheet.height, sheet.width)
    layout = find_layout(list(islice(_rows(sheet), HEAD_ROWS)))

    def rows() -> Iterator[Row]:
        for row in _merged_rows(sheet, merged, layout.first_line):
            if not row.line % _ROWS_PER_REPORT:
                report_progress(min(1.0, row.line / (sheet.total_height + 1)))
            yield row

    return build_table(rows(), layout, as_written=as_written)


def _merged_rows(sheet: "CalamineSheet", ranges: _Ranges, first_line: int) -> Iterator[Row]:
    """The rows, with a cell merged down a column of data repeated in each. Only the top row stores it."""
    _, margin = sheet.start or (0, 0)  # rows come without the empty columns on their left
    starting = defaultdict(list)
    for (top, left), (bottom, right) in ranges:
        if left == right and top + 1 >= first_line and 0 <= left - margin < sheet.width:
            starting[top + 1].append((left - margin, bottom + 1))
    merged: dict[int, tuple[str, int]] = {}  # for a column: the value, and its last line
    for row in _rows(sheet):
        merged |= {column: (row.cells[column], last) for column, last in starting.get(row.line, ())}
        for column, (value, last) in merged.items():
            if row.line <= last:
                row.cells[column] = value
        yield row


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.height:
        with library_errors(not_a_workbook):
            for line, values in enumerate(sheet.iter_rows(), 1):
                cells = list(map(write_value, values))
                if "".join(cells).strip():
                    yield Row(line, cells)


def _sheet_named(name: str, sheets: tuple[str, ...]) -> str:
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name = {sheet.strip().casefold(): sheet for sheet in sheets}
    found = name if name in sheets else (by_number | by_name).get(name.strip().casefold())
    if found is None:
        raise InputError(
            "There is no sheet {name}. The sheets are: {sheets}.", name=name, sheets=listing(sheets)
        )
    return found
