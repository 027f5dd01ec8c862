"""Turns a column's cells into numbers and words, a block at a time."""

import math
from array import array
from collections.abc import Sequence

import numpy as np

from lrgui.files.cells import is_missing, write_number
from lrgui.files.number_style import NumberStyle
from lrgui.files.spreadsheet_text import unescape
from lrgui.files.table import Column
from lrgui.files.wording import shortened
from lrgui.model.arrays import Floats
from lrgui.model.messages import Message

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
        self._is_plain = style.decimal == "." and not style.unit and not verbatim
        self.expects_plain_numbers = self._is_plain

    def add_numbers(self, numbers: Floats) -> None:
        self._numbers.frombytes(numbers.tobytes())

    def add_cells(self, cells: Sequence[str]) -> None:
        numbers = self._all_numbers(cells)
        self.expects_plain_numbers = self._is_plain and numbers is not None
        if numbers is None:
            read = {
                cell: math.nan if self._verbatim else self._style.read(cell) for cell in dict.fromkeys(cells)
            }
            numbers = np.fromiter(map(read.__getitem__, cells), np.float64, len(cells))
            codes = {cell: self._code(cell) if math.isnan(number) else 0 for cell, number in read.items()}
            if any(codes.values()):
                self._pad_codes()
                self._codes.frombytes(
                    np.fromiter(map(codes.__getitem__, cells), np.int16, len(cells)).tobytes()
                )
        self.add_numbers(numbers)

    def finish(self, header: str, position: int) -> Column:
        name = header or f"column {position + 1}"
        numbers = np.frombuffer(self._numbers)
        if self._codes:
            self._pad_codes()
        codes = np.frombuffer(self._codes, np.int16) if self._codes else np.zeros(len(numbers), np.int16)
        return Column(name, bool(header), numbers, codes, tuple(self._words), self._notes(shortened(name)))

    def _all_numbers(self, cells: Sequence[str]) -> Floats | None:
        """The whole block in one call, if it holds nothing but simple numbers."""
        joined = "".join(cells)
        if self._verbatim or "_" in joined or (self._style.decimal == "," and "." in joined):
            return None
        try:
            texts = cells if self._style.decimal == "." else [cell.replace(",", ".") for cell in cells]
            numbers = np.fromiter(map(float, texts), np.float64, len(cells))
        except ValueError:
            return None
        return numbers if np.isfinite(numbers).all() else None

    def _code(self, cell: str) -> int:
        word = cell if self._verbatim else cell.replace("\0", "").strip()
        if not self._verbatim and is_missing(word):
            return 0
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
