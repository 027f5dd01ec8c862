"""Refuses a workbook that is too large, before reading it could take the program down."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lrgui.common import limits
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError
from lrgui.files.tables.formats.library_errors import library_errors
from lrgui.files.tables.table import MAX_CELLS

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def not_a_workbook() -> InputError:
    return InputError(
        "This is a zip archive, an Office document, or a workbook that is damaged or has a password. "
        "Unpack it, or save the table as xlsx or CSV."
    )


def refuse_if_too_large(path: Path) -> None:
    with library_errors(not_a_workbook):
        if not zipfile.is_zipfile(path):
            return
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > limits.MAX_FILE_BYTES:
        raise InputError(
            "The workbook unpacks to {size:,} bytes; the limit is {limit:,}.",
            size=unpacked,
            limit=limits.MAX_FILE_BYTES,
        )
    for rows, columns in _extents(path):
        check_cancelled()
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
    with library_errors(not_a_workbook), zipfile.ZipFile(path) as archive:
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
