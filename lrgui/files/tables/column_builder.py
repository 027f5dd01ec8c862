"""Turns a column's cells into numbers and words, a block at a time."""

import math
from array import array
from collections.abc import Sequence

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.files.tables.cells import is_missing, write_number
from lrgui.files.tables.number_style import NumberStyle
from lrgui.files.tables.spreadsheet_text import unescape
from lrgui.files.tables.table import Column
from lrgui.files.tables.wording import shortened, unnamed_column

# Text with more distinct values is neither a label nor a feature, so the rest need not be kept.
_MAX_WORDS = 10_000


class ColumnBuilder:
    def __init__(self, style: NumberStyle, *, verbatim: bool = False) -> None:
        """`verbatim` keeps every cell as a word, exactly as lrgui exported it."""
        self._style = style
        self._verbatim = verbatim
        self._numbers = array("d")  # grows in place, where joining blocks would double the memory
        self._codes = array("h")  # ends at the last block that had a word
        self._words = {"": 0}
        self._missing = {"": 0}  # the spellings of a missing value, whose codes are negative until `finish`
        self._is_plain = style.decimal == "." and not style.unit and not verbatim
        self.expects_plain_numbers = self._is_plain

    def add_numbers(self, numbers: Floats) -> None:
        self._numbers.frombytes(numbers.tobytes())

    def add_cells(self, cells: Sequence[str]) -> None:
        numbers = self._simple_numbers(cells)
        unread = np.flatnonzero(~np.isfinite(numbers))
        self.expects_plain_numbers = self._is_plain and not len(unread)
        rest = cells if len(unread) == len(cells) else [cells[row] for row in unread.tolist()]
        places = {cell: place for place, cell in enumerate(dict.fromkeys(rest))}  # each is read just once
        rows = np.fromiter(map(places.__getitem__, rest), np.intp, len(rest))
        values = [math.nan if self._verbatim else self._style.read(cell) for cell in places]
        codes = [
            self._code(cell) if math.isnan(value) else 0 for cell, value in zip(places, values, strict=True)
        ]
        numbers[unread] = np.array(values)[rows]
        if any(codes):
            block = np.zeros(len(cells), np.int16)
            block[unread] = np.array(codes)[rows]
            self._pad_codes()
            self._codes.frombytes(block.tobytes())
        self.add_numbers(numbers)

    def finish(self, header: str, position: int) -> Column:
        name = header or unnamed_column(position)
        numbers = np.frombuffer(self._numbers)
        if self._codes:
            self._pad_codes()
        codes = np.frombuffer(self._codes, np.int16) if self._codes else np.zeros(len(numbers), np.int16)
        missing = {word: np.flatnonzero(codes == code) for word, code in self._missing.items() if code}
        for rows in missing.values():
            codes[rows] = 0
        notes = self._notes(shortened(name))
        return Column(name, bool(header), numbers, codes, tuple(self._words), notes, missing)

    def _simple_numbers(self, cells: Sequence[str]) -> Floats:
        """What `float` alone can read, which is quick. NaN for the other cells."""
        numbers = np.full(len(cells), math.nan)
        has_commas = self._style.decimal == ","
        joined = "".join(cells)
        if self._verbatim or "_" in joined or (has_commas and "." in joined):
            return numbers
        floats = map(float, [cell.replace(",", ".") for cell in cells] if has_commas else cells)
        read: list[float] = []
        for _ in range(1 + len(cells) // 20):  # with more failures it is text, where few cells differ
            try:
                read.extend(floats)
                break
            except ValueError:
                read.append(math.nan)
        numbers[: len(read)] = read
        return numbers

    def _code(self, cell: str) -> int:
        word = cell if self._verbatim else cell.replace("\0", "").strip()
        if not self._verbatim and is_missing(word):
            return self._missing.setdefault(word, -len(self._missing))
        word = unescape(word)
        if word not in self._words and len(self._words) > _MAX_WORDS:
            word = "…"
        return self._words.setdefault(word, len(self._words))

    def _pad_codes(self) -> None:
        self._codes.frombytes(bytes(self._codes.itemsize * (len(self._numbers) - len(self._codes))))

    def _notes(self, name: str) -> tuple[Message, ...]:
        style, notes = self._style, []
        if style.unit:
            notes.append(Message("The values of {column} are in {unit}.", column=name, unit=style.unit))
        if style.doubtful:
            notes.append(
                Message(
                    "In {column}, {cell} can be read in two ways; it was read as {number}. If that is wrong, "
                    "save the table with commas between cells, decimal points and no thousands marks.",
                    column=name,
                    cell=style.doubtful,
                    number=write_number(style.read(style.doubtful)),
                )
            )
        return tuple(notes)
