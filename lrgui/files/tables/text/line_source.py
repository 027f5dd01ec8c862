"""The lines of a text, in blocks small enough for progress to show and for other threads to run."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from lrgui.common.cancellation import check_cancelled, report_progress
from lrgui.common.messages import InputError
from lrgui.files.tables.table import check_size

BLOCK_CHARACTERS = 200_000
_MAX_LINE = 1_000_000
_NOT_DATA_LINES = 1_000  # allowance for titles and comments, when rows are counted ahead


class LineSource:
    def __init__(self, stream: TextIO, size: int, *, as_written: bool = False) -> None:
        """`stream` leaves line ends as they are, and holds at most `size` characters."""
        self.as_written = as_written  # whether the table is to keep the text of each cell
        self._stream = stream
        self._size = size
        self._characters_read = 0
        self._next_line = 1
        _, self.head = next(self.blocks(), (1, list[str]()))  # the first block's lines, which show the format

    @property
    def line_count(self) -> int:
        """How many lines have been read."""
        return self._next_line - 1

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Each further block's first line number and its lines."""
        while text := self._stream.read(BLOCK_CHARACTERS):
            text += self._read_line()
            first = self._next_line
            lines = io.StringIO(text.removeprefix("\ufeff"), newline="").readlines()
            self._next_line += len(lines)
            self._characters_read += len(text)
            report_progress(min(1.0, self._characters_read / self._size))
            yield first, lines

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line with its number, those of `head` included."""
        for first, lines in chain([(1, self.head)], self.blocks()):
            yield from enumerate(lines, first)

    def following(self) -> Iterator[str]:
        """Single lines after the last block, for a quoted cell that runs past its end."""
        while line := self._read_line():
            self._next_line += 1
            yield line

    def refuse_if_too_long(self, columns: int) -> None:
        """Refuses too many rows by counting the lines ahead, which is far quicker than reading cells."""
        try:
            check_size(self._size // (columns + 1), columns)  # the most rows that could fit
        except InputError:
            position, rows = self._stream.tell(), self._next_line - _NOT_DATA_LINES
            while text := self._stream.read(10 * BLOCK_CHARACTERS):
                end = "\n" if "\n" in text else "\r"
                rows += text.count(end) - text.count(end * 2) - text.count("\n\r\n")
                check_size(rows, columns)
                check_cancelled()
            self._stream.seek(position)

    def _read_line(self) -> str:
        line = self._stream.readline(_MAX_LINE)
        if len(line) == _MAX_LINE:
            raise InputError("A line is longer than the limit of {limit:,} characters.", limit=_MAX_LINE)
        return line
