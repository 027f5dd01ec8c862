"""Turns a column's cells into numbers and words, a block at a time."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import Message
from lrgui.common.wording import shortened, unnamed_column
from lrgui.files.tables.layout.rows import SAMPLE_ROWS
from lrgui.files.tables.number_style import NumberStyle
from lrgui.files.tables.spreadsheet_text import unescape
from lrgui.model.data.column import MAX_WORDS, OTHER_WORDS, UNDECLARED, Column, Declaration
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.levels import distinct_values
from lrgui.model.data.missing import is_missing

_ZERO_PADDED = re.compile(r" *0+[1-9][0-9]* *")
_PLAIN = NumberStyle()


class ColumnBuilder:
    def __init__(self, style: NumberStyle = _PLAIN, declared: Declaration = UNDECLARED) -> None:
        self._style = _PLAIN if declared.is_category or declared.is_verbatim else style
        self._declared = declared._replace(levels=tuple(filter(None, map(_level_name, declared.levels))))
        self._length = 0
        # These grow in place, where joining blocks would double the memory.
        self._numbers = array("d")  # ends at the last block that had a number
        self._codes = array("h")  # ends at the last block that had a word
        self._words = {"": 0}
        self._missing: list[str] = []  # those of the words that spell a missing value
        self._zero_padded: dict[str, str] = {}
        self._has_zero_dash = False
        self._is_free_text = False
        other_style = replace(self._style, decimal=self._style.other_mark, doubtful="")
        self._other = ColumnBuilder(other_style, declared) if self._style.doubtful else None
        # True while NumPy's own parser can read every cell.
        self.expects_plain_numbers = self._style.decimal == "." and not (
            self._style.unit or declared.is_verbatim or self._other
        )

    def add_numbers(self, numbers: Floats) -> None:
        self._pad_numbers()
        self._numbers.frombytes(numbers.tobytes())
        self._length += len(numbers)

    def add_cells(self, cells: Sequence[str]) -> None:
        self.add_distinct(*distinct_values(cells))

    def add_distinct(self, cells: Sequence[str], places: Rows) -> None:
        """A block given as its distinct cells, and each row's place among them."""
        if self._other:
            self._other.add_distinct(cells, places)
        numbers, codes = self._simple_numbers(cells), np.zeros(len(cells), np.int16)
        if not self._length:
            padded = (cell.strip() for cell in cells[:SAMPLE_ROWS] if _ZERO_PADDED.fullmatch(cell))
            self._zero_padded = {cell.lstrip("0"): cell for cell in padded}
        unread = np.flatnonzero(~np.isfinite(numbers)).tolist()
        self.expects_plain_numbers &= not unread
        self._is_free_text |= len(self._words) > max(MAX_WORDS, self._length / 2)
        if self._is_free_text:  # names or IDs: searching each for a number would take most of the time
            other = self._code(OTHER_WORDS)
            codes[unread] = [self._code(cells[at]) if is_missing(cells[at]) else other for at in unread]
        else:
            for place in unread:
                numbers[place] = number = self._number(cells[place])
                if math.isnan(number):
                    codes[place] = self._code(cells[place])
        if codes.any():
            self._pad_codes()
            self._codes.frombytes(codes[places].tobytes())
        if np.isnan(numbers).all():
            self._length += len(places)
        else:
            self.add_numbers(numbers[places])

    def finish(self, header: str, position: int) -> Column:
        name = header or unnamed_column(position)
        numbers, codes = np.broadcast_to(np.nan, self._length), np.zeros(self._length, np.int16)
        if self._numbers:
            self._pad_numbers()
            numbers = np.frombuffer(self._numbers)
        if self._codes:
            self._pad_codes()
            codes = np.frombuffer(self._codes, np.int16)
        return Column(
            name,
            header,
            numbers,
            codes,
            tuple(self._words),
            tuple(self._missing),
            self._declared,
            self._style.notation,
            notes=self._notes(shortened(name)),
            other_reading=self._other.finish(header, position) if self._other else None,
            zero_padded=self._zero_padded,
        )

    def _number(self, cell: str) -> float:
        if self._declared.is_verbatim:
            return math.nan
        if self._declared.is_category:  # a level such as (1) or 10- is a name
            return math.nan if isinstance(key := label_key(cell), str) else key
        if self._style.is_zero_dash(cell):
            self._has_zero_dash = True
            return 0.0
        return self._style.read(cell)

    def _simple_numbers(self, cells: Sequence[str]) -> Floats:
        """What `float` alone can read, which is quick. NaN for the other cells."""
        numbers = np.full(len(cells), math.nan)
        has_commas = self._style.decimal == ","
        joined = "".join(cells)
        if self._declared.is_verbatim or "_" in joined or (has_commas and "." in joined):
            return numbers
        floats = map(float, [cell.replace(",", ".") for cell in cells] if has_commas else cells)
        read: list[float] = []
        for _ in range(1 + len(cells) // 20):  # with more failures it is text
            try:
                read.extend(floats)
                break
            except ValueError:
                read.append(math.nan)
        numbers[: len(read)] = read
        return numbers

    def _code(self, cell: str) -> int:
        word = cell if self._declared.is_verbatim else cell.replace("\0", "").strip()
        if word in self._words:
            return self._words[word]
        if not self._declared.is_verbatim and is_missing(word) and word not in self._declared.levels:
            self._missing.append(word)
            return self._words.setdefault(word, len(self._words))
        word = unescape(word)
        if word not in self._words and len(self._words) > MAX_WORDS:
            word = OTHER_WORDS
        return self._words.setdefault(word, len(self._words))

    def _pad_numbers(self) -> None:
        self._numbers += array("d", [math.nan]) * (self._length - len(self._numbers))

    def _pad_codes(self) -> None:
        self._codes += array("h", [0]) * (self._length - len(self._codes))

    def _notes(self, name: str) -> tuple[Message, ...]:
        style, notes = self._style, []
        if style.unit:
            notes.append(Message("The values of {column} are in {unit}.", column=name, unit=style.unit))
        if self._has_zero_dash:
            notes.append(Message("In {column}, a dash was read as 0, as in accounting.", column=name))
        if style.doubtful:
            notes.append(
                Message(
                    "In {column}, {cell} can be read in two ways; it was read as {number}. "
                    "If that is wrong, choose the other decimal mark.",
                    column=name,
                    cell=style.doubtful,
                    number=write_number(style.read(style.doubtful)),
                )
            )
        return tuple(notes)


def number_column(numbers: Floats, header: str, position: int) -> Column:
    """For a format that stores numbers, not text. One that is infinite counts as missing."""
    numbers = np.where(np.isfinite(numbers), numbers.astype(float), np.nan)
    return Column.of_numbers(header or unnamed_column(position), numbers, header=header)


def _level_name(level: str) -> str:
    """A declared level, spelled as the column's cells are once read."""
    key = label_key(level)
    return unescape(level.strip()) if isinstance(key, str) else write_number(key)
