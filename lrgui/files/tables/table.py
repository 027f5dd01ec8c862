"""A table as read, before a label and features are chosen. It never changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.messages import InputError, Message
from lrgui.files.tables.cells import is_word
from lrgui.files.tables.number_style import NumberStyle
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.levels import MOST_SPELLINGS, Levels, distinct_numbers
from lrgui.model.data.missing import is_placeholder

Lines = NDArray[np.intc]
Role = Literal["count", "unused"]

MAX_CLASSES = 20
MAX_CELLS = limits.MAX_ROWS_TIMES_WEIGHTS + 2 * limits.MAX_ROWS  # the largest dataset, exported


class EncodingError(InputError):
    """A text that is not in the encoding tried. Another encoding may yet read it."""


class Declaration(NamedTuple):
    """What a file says about a column beside its name, in the formats that can."""

    is_category: bool = False
    levels: tuple[str, ...] = ()  # in the file's order; some may have no rows
    role: Role | None = None
    is_verbatim: bool = False  # every cell is a word, exactly as lrgui exported it


UNDECLARED = Declaration()


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells. Each is a number, a word, or missing."""

    name: str  # the header, or "column 3" where there is none
    is_named: bool
    numbers: Floats  # NaN where the cell is no number
    codes: NDArray[np.int16]  # each cell's place in `words`: 0 for a number or a missing value
    words: tuple[str, ...]
    notes: tuple[Message, ...] = ()  # on how its numbers were read
    missing: Mapping[str, Rows] = field(default_factory=dict)  # the rows of each spelling, such as NA
    unit: str = ""  # that stood beside its numbers
    declared: Declaration = UNDECLARED
    zero_padded: Mapping[str, str] = field(default_factory=dict)  # 0007 for 7, in the first rows
    written: Sequence[str] = ()  # every cell as the file spells it, if it was read `as_written`

    @cached_property
    def number_count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.numbers)))

    @cached_property
    def is_numeric(self) -> bool:
        """True if it holds numbers and at most a few stray words."""
        counts = self._word_counts.items()
        strays = sum(count for word, count in counts if not is_placeholder(word))
        return self.number_count > strays and strays <= max(2, self.number_count // 4)

    @property
    def filled_count(self) -> int:
        return self.number_count + sum(self._word_counts.values())

    @property
    def is_empty(self) -> bool:
        return not self.filled_count

    @cached_property
    def values(self) -> Levels | None:
        """Its distinct values in order, and each row's place among them; None if there are hundreds."""
        if len(self.words) > MOST_SPELLINGS:
            return None
        if not self.number_count:
            return Levels.of(self.words[1:], self.codes - 1, self.declared.levels)
        if (distinct := distinct_numbers(self.numbers)) is None:
            return None
        numbers, codes = distinct
        codes = np.where(self.codes > 0, len(numbers) + self.codes - 1, codes)
        return Levels.of([*numbers, *self.words[1:]], codes, self.declared.levels)

    @property
    def classes(self) -> tuple[str, ...]:
        """Its distinct values as labels; empty if there are many."""
        return self.values.names if self.values and len(self.values.names) <= MAX_CLASSES else ()

    def real_words(self) -> Flags:
        """Which rows hold a word, other than one such as "unknown" that may stand for a missing number."""
        return np.array([bool(word) and not is_placeholder(word) for word in self.words])[self.codes]

    def filled(self) -> Flags:
        return ~np.isnan(self.numbers) | (self.codes > 0)

    def holding(self, label: str) -> Flags:
        """Which rows hold this label, however it is spelled."""
        key = label_key(label)
        matches = np.array([False, *(label_key(word) == key for word in self.words[1:])])
        rows: Flags = matches[self.codes]
        return rows if isinstance(key, str) else rows | (self.numbers == key)

    def with_value(self, spelling: str) -> Self:
        """The column in which cells spelled this way are a word, as where NA is North America."""
        found = [word for word in self.missing if label_key(word) == label_key(spelling)]
        if not found:
            return self
        codes = self.codes.copy()
        for word in found:
            codes[self.missing[word]] = len(self.words)
        missing = {word: rows for word, rows in self.missing.items() if word not in found}
        return replace(self, codes=codes, words=(*self.words, found[0]), missing=missing)

    def without_value(self, value: str) -> Self:
        """The column in which cells that hold this value are missing."""
        if not (rows := self.holding(value)).any():
            return self
        return replace(self, numbers=np.where(rows, np.nan, self.numbers), codes=self.codes * ~rows)

    def with_levels(self, levels: Sequence[str]) -> Self:
        """The column in which 10mg is a word again, if it is one of these levels but was read as 10."""
        column, style = self, NumberStyle(unit=self.unit)
        for level in levels:
            if self.unit and is_word(level) and (rows := self.numbers == style.read(level)).any():
                numbers, codes = column.numbers.copy(), column.codes.copy()
                numbers[rows], codes[rows] = np.nan, len(column.words)
                column = replace(column, numbers=numbers, codes=codes, words=(*column.words, level), notes=())
        return column

    def with_unit(self, unit: str) -> Self:
        """The column in which 12 kg is a number, even where too few cells showed that unit."""
        if not unit:
            return self
        numbers = np.array(list(map(NumberStyle(unit=unit).read, self.words)))[self.codes]
        is_same = np.isnan(numbers)
        return replace(self, numbers=np.where(is_same, self.numbers, numbers), codes=self.codes * is_same)

    def spread(self, sources: Rows, targets: Rows, length: int) -> Self:
        """A column of this length, with the rows `sources` at the places `targets` and gaps elsewhere."""
        numbers, codes = np.full(length, np.nan), np.zeros(length, np.int16)
        numbers[targets], codes[targets] = self.numbers[sources], self.codes[sources]
        numbers.flags.writeable = codes.flags.writeable = False
        missing = {word: targets[np.isin(sources, rows)] for word, rows in self.missing.items()}
        return replace(self, numbers=numbers, codes=codes, missing=missing)

    def text(self, row: int) -> str:
        return self.words[self.codes[row]] if np.isnan(self.numbers[row]) else write_number(self.numbers[row])

    @cached_property
    def _word_counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes) if self.words[1:] else ()
        return {word: int(count) for word, count in zip(self.words[1:], counts[1:], strict=False) if count}


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Lines  # where each row starts in the file or sheet, from 1
    faults: tuple[tuple[Message, Rows], ...] = ()  # rows that no choice can use, left blank, by reason
    notes: tuple[Message, ...] = ()  # what was left out or guessed while reading
    label_index: int | None = None  # where the format itself says which column is the label
    exported_positive: str | None = None  # the positive class, or the last, of points that lrgui exported
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    is_encoding_guessed: bool = False
    text_lines: Sequence[int] = ()  # the header, titles and comments; other lines with no row are empty
    line_count: int = 0  # with the empty lines at the end, where the format shows them

    @property
    def row_count(self) -> int:
        return len(self.lines)

    @property
    def is_exported(self) -> bool:
        return self.exported_positive is not None

    def with_columns(self, columns: Sequence[Column]) -> Self:
        """The same table where nothing changed, so that what it has worked out is kept."""
        return self if tuple(columns) == self.columns else replace(self, columns=tuple(columns))

    def is_mostly_empty(self, index: int) -> bool:
        """True for a column such as notes beside a few rows."""
        return 4 * self.columns[index].filled_count < self._labeled_rows

    @cached_property
    def _labeled_rows(self) -> int:
        """About how many rows have a label, before it is chosen. Row numbers may run on below the data."""
        return max((column.filled_count for column in self.columns if len(column.classes) > 1), default=1)

    def preview(self, rows: int) -> list[list[str]]:
        """The first rows as they were understood: plain numbers, and nothing for a missing value."""
        return [
            [column.zero_padded.get(text := column.text(row), text) for column in self.columns]
            for row in range(min(rows, self.row_count))
        ]

    def written_header(self) -> list[str]:
        """The columns' names in the file; empty for a column that has none."""
        return [column.name if column.is_named else "" for column in self.columns]

    def written_columns(self, rows: slice) -> list[Sequence[str]]:
        """These rows' cells as the file spells them, if it was read `as_written`, and else as understood."""
        places = range(self.row_count)[rows]
        return [column.written[rows] or list(map(column.text, places)) for column in self.columns]


def check_size(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS:
        raise InputError("The table has more rows than the limit of {limit:,}.", limit=limits.MAX_ROWS)
    if columns > limits.MAX_COLUMNS:
        raise InputError(
            "The table has {columns:,} columns; the limit is {limit:,}.",
            columns=columns,
            limit=limits.MAX_COLUMNS,
        )
    if rows * columns > MAX_CELLS:
        raise InputError("The table has more cells than the limit of {limit:,}.", limit=MAX_CELLS)
