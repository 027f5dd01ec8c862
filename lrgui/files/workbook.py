"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lrgui.files.cells import is_number, write_number
from lrgui.files.layout import SAMPLE_ROWS, Row, find_layout
from lrgui.files.table import MAX_CELLS, Table, check_size
from lrgui.files.table_builder import TableBuilder
from lrgui.files.wording import listing
from lrgui.model import limits
from lrgui.model.messages import InputError, Message

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_BLOCK_CELLS = 20_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(start: bytes) -> bool:
    """True for the two containers that workbooks come in: zip, and Microsoft's older one."""
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(path: Path, name: str | None, progress: Callable[[float], None]) -> Table:
    """The named sheet, or else the first that holds rows of numbers."""
    from python_calamine import CalamineWorkbook

    _refuse_if_too_large(path, progress)
    with path.open("rb") as file, _library_errors():  # by content, whatever the file's extension
        book = CalamineWorkbook.from_filelike(file)
    sheets = tuple(book.sheet_names)
    candidates = []
    for candidate in sheets if name is None else [_sheet_named(name, sheets)]:
        progress(0.0)
        with _library_errors():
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
        table = _read_sheet(sheet, progress)
    except InputError as error:
        raise InputError("Sheet {sheet}: {problem}", sheet=sheet.name, problem=error.message) from None
    notes = table.notes
    if name is None and len(sheets) > 1:
        notes += (Message("Read the sheet {sheet}, of {sheets}.", sheet=sheet.name, sheets=listing(sheets)),)
    return replace(table, sheets=sheets, sheet=sheet.name, notes=notes)


def _read_sheet(sheet: "CalamineSheet", progress: Callable[[float], None]) -> Table:
    check_size(sheet.height, sheet.width)
    rows = _rows(sheet)
    block = list(islice(rows, 2 * SAMPLE_ROWS))
    builder = TableBuilder(find_layout(block), block)
    while block:
        builder.add_rows(block)
        progress(min(1.0, block[-1].line / (sheet.total_height + 1)))
        block = list(islice(rows, _BLOCK_CELLS // sheet.width))
    return builder.finish()


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.height:
        with _library_errors():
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


def _refuse_if_too_large(path: Path, progress: Callable[[float], None]) -> None:
    if not zipfile.is_zipfile(path):
        return
    with _library_errors(), zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > limits.MAX_FILE_BYTES:
        raise InputError(
            "The workbook unpacks to {size:,} bytes; the limit is {limit:,}.",
            size=unpacked,
            limit=limits.MAX_FILE_BYTES,
        )
    for rows, columns in _extents(path):
        progress(0.0)
        # calamine sets aside 32 bytes for every cell up to the farthest, and aborts if it cannot.
        if columns > limits.MAX_COLUMNS or 4 * rows * columns > MAX_CELLS:
            raise InputError(
                "A sheet reaches to row {rows:,} and column {columns:,}; the limits are {most_columns:,} "
                "columns and {most_cells:,} cells. Delete any stray cells, or save the table as CSV.",
                rows=rows,
                columns=columns,
                most_columns=limits.MAX_COLUMNS,
                most_cells=MAX_CELLS // 4,
            )


def _extents(path: Path) -> Iterator[tuple[int, int]]:
    """How far the filled cells of each xlsx sheet reach, as seen so far."""
    with _library_errors(), zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                rows = columns = 0
                with archive.open(member) as xml:
                    text = b""
                    while chunk := xml.read(1 << 19):
                        text = text[-200:] + chunk  # a tag can straddle two chunks
                        cells = _FILLED_CELL.findall(text)
                        rows = max([rows, *map(int, {row for _, row in cells})])
                        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                        yield rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


@contextmanager
def _library_errors() -> Iterator[None]:
    """A damaged workbook can raise nearly anything, even a Rust panic, which is no Exception."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException:
        raise InputError(
            "This is a zip archive, an Office document, or a workbook that is damaged or has a password. "
            "Unpack it, or save the table as xlsx or CSV."
        ) from None
