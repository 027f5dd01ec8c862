"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lrgui.common.cancellation import Progress
from lrgui.common.messages import InputError, Message
from lrgui.files.tables.cells import is_number, write_number
from lrgui.files.tables.formats.workbook_guards import library_errors, refuse_if_too_large
from lrgui.files.tables.layout import find_layout
from lrgui.files.tables.rows import SAMPLE_ROWS, Row
from lrgui.files.tables.table import Table, check_size
from lrgui.files.tables.table_builder import TableBuilder
from lrgui.files.tables.wording import listing

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_BLOCK_CELLS = 20_000


def is_workbook(start: bytes) -> bool:
    """True for the two containers that workbooks come in: zip, and Microsoft's older one."""
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(path: Path, name: str | None, progress: Progress, *, as_written: bool) -> Table:
    """The named sheet, or else the first that holds rows of numbers."""
    from python_calamine import CalamineWorkbook

    refuse_if_too_large(path, progress)
    with path.open("rb") as file, library_errors():  # by content, whatever the file's extension
        book = CalamineWorkbook.from_filelike(file)
    sheets = tuple(book.sheet_names)
    candidates = []
    for candidate in sheets if name is None else [_sheet_named(name, sheets)]:
        progress(0.0)
        with library_errors():
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
        head = list(islice(_rows(sheet), SAMPLE_ROWS))
        with_numbers = sum(len(row.cells) > 1 and any(map(is_number, row.cells)) for row in head)
        candidates.append(((with_numbers, bool(head)), sheet))
        if with_numbers > 3:
            break
    if not candidates:
        raise InputError("The workbook has no sheets.")
    _, sheet = max(candidates, key=lambda candidate: candidate[0])
    try:
        table = _read_sheet(sheet, progress, as_written=as_written)
    except InputError as error:
        raise InputError("Sheet {sheet}: {problem}", sheet=sheet.name, problem=error.message) from None
    notes = table.notes
    if name is None and len(sheets) > 1:
        notes += (Message("Read the sheet {sheet}, of {sheets}.", sheet=sheet.name, sheets=listing(sheets)),)
    return replace(table, sheets=sheets, sheet=sheet.name, notes=notes)


def _read_sheet(sheet: "CalamineSheet", progress: Progress, *, as_written: bool) -> Table:
    check_size(sheet.height, sheet.width)
    rows = _rows(sheet)
    block = list(islice(rows, 2 * SAMPLE_ROWS))
    builder = TableBuilder(find_layout(block), block, as_written=as_written)
    while block:
        builder.add_rows(block)
        progress(min(1.0, block[-1].line / (sheet.total_height + 1)))
        block = list(islice(rows, _BLOCK_CELLS // sheet.width))
    return builder.finish()


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.height:
        with library_errors():
            for line, values in enumerate(sheet.iter_rows(), 1):
                cells = [write_number(value) if isinstance(value, float) else str(value) for value in values]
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
