"""One column of a table: its cells, and all that its file or the user has said of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.common.messages import Message
from lrgui.model.data.feature import Feature
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.levels import MOST_SPELLINGS, Levels, distinct_numbers, fit_a_category, too_many_levels
from lrgui.model.data.missing import is_missing, is_placeholder
from lrgui.model.data.names import place_of

DeclaredRole = Literal["count", "unused"]
WordCodes = NDArray[np.int16]

MAX_WORDS = 10_000  # text with more distinct values is neither a label nor a feature
OTHER_WORDS = "…"  # stands for all the words past that limit
_MOST_CLASSES_SHOWN = 20


class Declaration(NamedTuple):
    """What is known of a column beside its cells. Values are spelled as in the cells: codes, not labels."""

    is_category: bool | None = None  # None: the cells decide
    levels: tuple[str, ...] = ()  # in order; some may have no rows
    role: DeclaredRole | None = None
    is_verbatim: bool = False  # every cell is a word, exactly as lrgui exported it
    labels: tuple[tuple[str, str], ...] = ()  # codes, each with the name that is shown for it
    reference: str | None = None  # the level that the others are compared with; None: the first
    classes: tuple[str, ...] = ()  # as a label: the negative class and the positive one, or three or more
    rest: int | None = None  # the class that all other values belong to; None: their rows are skipped


class NumberNotation(NamedTuple):
    """How a file wrote a column's numbers. A mark is empty if no cell showed it."""

    unit: str = ""
    decimal: str = ""
    thousands: str = ""
    either: str = ""  # a cell such as 1,234, if the column itself does not show which mark that is
    is_unsettled: bool = False  # and nothing else in the file does


UNDECLARED, PLAIN_NOTATION = Declaration(), NumberNotation()


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a word, or missing. A column never changes."""

    name: str
    header: str  # its name in the file; empty if it had none
    stored_numbers: Floats  # NaN where the cell is no number
    stored_codes: WordCodes  # each cell's place in `words`: 0 for a number or an empty cell
    words: tuple[str, ...] = ("",)
    missing: tuple[str, ...] = ()  # the values that count as missing, such as NA or 999
    declared: Declaration = UNDECLARED
    notation: NumberNotation = PLAIN_NOTATION
    position: int | None = None  # in its file, from 0; None until the user's work has taken it
    is_default: bool = True  # a dot in a formula includes it
    # These serve only while its file is being opened, and are not saved.
    notes: tuple[Message, ...] = ()  # on how its numbers were read
    other_reading: "Column | None" = None  # with the other decimal mark, where the file leaves that open
    zero_padded: Mapping[str, str] = field(default_factory=dict)  # 0007 for 7, in the first rows
    written: Sequence[str] = ()  # every cell as the file spells it, if it was read `as_written`

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats, **known: Any) -> Self:
        return cls(name, known.pop("header", name), numbers, np.zeros(len(numbers), np.int16), **known)

    @classmethod
    def of_values(cls, name: str, values: Sequence[str], places: NDArray[Any], **known: Any) -> Self:
        """From each row's place among the distinct `values`; -1 for an empty cell."""
        empty = cls.of_numbers(name, np.empty(0), **known)
        words, numbers, codes = empty._encoded([*values, ""])
        return replace(empty, words=words, stored_numbers=numbers[places], stored_codes=codes[places])

    # Its cells, with the missing values blank

    @cached_property
    def numbers(self) -> Floats:
        codes = [key for key in map(label_key, self.missing) if not isinstance(key, str)]
        numbers = self.stored_numbers
        return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers

    @cached_property
    def codes(self) -> WordCodes:
        keys = set(map(self._key, self.missing))
        is_kept = np.array([self._key(word) not in keys for word in self.words] if keys else True)
        return self.stored_codes if is_kept.all() else self.stored_codes * is_kept[self.stored_codes]

    @cached_property
    def number_count(self) -> int:
        return len(self.numbers) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def word_counts(self) -> dict[str, int]:
        counts = np.bincount(self.codes) if self.words[1:] else ()
        return {word: int(count) for word, count in zip(self.words[1:], counts[1:], strict=False) if count}

    @property
    def filled_count(self) -> int:
        return self.number_count + sum(self.word_counts.values())

    @property
    def is_empty(self) -> bool:
        return not self.filled_count

    def filled(self) -> Flags:
        return ~np.isnan(self.numbers) | (self.codes > 0)

    def real_words(self) -> Flags:
        """Which rows hold a word, other than one such as "unknown" that may stand for a missing number."""
        return np.array([bool(word) and not is_placeholder(word) for word in self.words])[self.codes]

    def holding(self, value: str) -> Flags:
        """Which rows hold this value or the code with this label, however it is spelled."""
        key = self._key(self.code_of(value))
        matches = np.array([False, *(self._key(word) == key for word in self.words[1:])])
        rows: Flags = np.zeros(len(self.codes), bool) if isinstance(key, str) else self.numbers == key
        return rows | matches[self.codes] if matches.any() else rows

    def text(self, row: int) -> str:
        number = self.numbers[row]
        value = self.words[self.codes[row]] if np.isnan(number) else write_number(number)
        return self.label_of(value) if self.declared.is_category else value

    # Numbers or a category

    @cached_property
    def is_numeric(self) -> bool:
        """True if it holds numbers and at most a few stray words. Codes with labels are no numbers."""
        strays = sum(count for word, count in self.word_counts.items() if not is_placeholder(word))
        is_coded = self.declared.is_category and self.declared.labels
        return self.number_count > strays and strays <= max(2, self.number_count // 4) and not is_coded

    @property
    def is_category(self) -> bool:
        if self.declared.is_category is not None:
            return self.declared.is_category
        return bool(self.word_counts) and (self.values.is_text if self.values else not self.number_count)

    @cached_property
    def stored_values(self) -> Levels | None:
        """Its distinct values in order, and each row's place among them; None if there are hundreds."""
        if len(self.words) > MOST_SPELLINGS:
            return None
        if not self.number_count:
            return Levels.of(self.words[1:], self.codes - 1, self.declared.levels)
        if (distinct := distinct_numbers(self.numbers)) is None:
            return None
        numbers, codes = distinct
        if self.word_counts:
            codes = np.where(self.codes > 0, len(numbers) + self.codes - 1, codes)
        return Levels.of([*numbers, *self.words[1:]], codes, self.declared.levels)

    @cached_property
    def values(self) -> Levels | None:
        """The same, by their labels."""
        values = self.stored_values
        return values and replace(values, names=tuple(map(self.label_of, values.names)))

    @property
    def classes(self) -> tuple[str, ...]:
        """Its distinct values as labels; empty if there are many."""
        return self.values.names if self.values and len(self.values.names) <= _MOST_CLASSES_SHOWN else ()

    def as_feature(self, *, is_category: bool) -> tuple[Feature, Floats]:
        """The feature, and its value in each row: a number, or a place among its levels. NaN for none."""
        labels, values = self.declared.labels, self.stored_values if is_category else None
        if not is_category:
            return Feature(self.name, labels=labels), self.numbers
        if not fit_a_category(values):
            raise too_many_levels(self.name)
        # A level whose points were all erased is still there to choose.
        levels = tuple(dict.fromkeys([*self.declared.levels, *values.names])) or ("",)
        feature = Feature(self.name, tuple(map(self.label_of, levels)), 0, labels)
        if (reference := self.declared.reference) is not None:
            feature = replace(feature, reference=feature.place_of(self.label_of(reference)))
        return feature, np.array([*map(levels.index, values.names), np.nan])[values.codes]

    # Codes and their labels

    def label_of(self, code: str) -> str:
        return self._labels.get(code, code)

    def code_of(self, value: str) -> str:
        """The code with this label or spelling. A code counts for more than a label spelled like it."""
        codes = list(self._labels)
        places = (place_of(value, names) for names in (codes, list(self._labels.values())))
        return next((codes[place] for place in places if place is not None), value)

    def codes_of(self, labels: Iterable[str]) -> list[str]:
        """The code that has each of these exact labels. Any other text stands for itself."""
        codes = {label: code for code, label in self.declared.labels}
        return [codes.get(label, label) for label in labels]

    @cached_property
    def _labels(self) -> dict[str, str]:
        return dict(self.declared.labels)

    def _key(self, value: str) -> float | str:
        return label_key(value, keeps_case=self._keeps_case)

    @cached_property
    def _keeps_case(self) -> bool:
        return Levels.differ_in_case(self.declared.levels)

    # Columns made from this one

    def declaring(self, **facts: Any) -> Self:
        """Its levels are not worked out again unless the facts bear on them."""
        column = self.updated(declared=self.declared._replace(**facts))
        known = vars(self).get("stored_values")
        if facts.get("levels", self.declared.levels) not in (self.declared.levels, known and known.names):
            return replace(column)
        return column

    def updated(self, **changes: Any) -> Self:
        """Like `replace`, for fields that leave the cells as they are: what is known of those is kept."""
        column = replace(self, **changes)
        known = vars(self).keys() & {"numbers", "codes", "number_count", "word_counts", "stored_values"}
        vars(column).update({name: vars(self)[name] for name in known})
        return column

    def with_value(self, spelling: str) -> Self:
        """The column in which text such as NA is a value, as where it means North America."""
        kept = [
            each for each in self.missing if not is_missing(each) or label_key(each) != label_key(spelling)
        ]
        return self if len(kept) == len(self.missing) else replace(self, missing=tuple(kept))

    def without_value(self, value: str) -> Self:
        """The column in which this value, or the code with this label, is missing."""
        return replace(self, missing=tuple(dict.fromkeys([*self.missing, self.code_of(value)])))

    def with_cells(self, rows: Flags | Rows | slice, values: Sequence[str], places: Any = 0) -> Self:
        """The column with these rows set. `places` says which of the `values` each gets."""
        words, new_numbers, new_codes = self._encoded(values)
        numbers, codes = self.stored_numbers.copy(), self.stored_codes.copy()
        numbers[rows], codes[rows] = new_numbers[places], new_codes[places]
        return replace(self, stored_numbers=numbers, stored_codes=codes, words=words)

    def take(self, rows: Rows) -> Self:
        """These rows, in this order. Row -1 gives an empty cell."""
        numbers, codes = np.full(len(rows), np.nan), np.zeros(len(rows), np.int16)
        is_there = rows >= 0
        numbers[is_there] = self.stored_numbers[rows[is_there]]
        codes[is_there] = self.stored_codes[rows[is_there]]
        other = self.other_reading and self.other_reading.take(rows)
        return replace(self, stored_numbers=numbers, stored_codes=codes, other_reading=other, written=())

    def _encoded(self, values: Sequence[str]) -> tuple[tuple[str, ...], Floats, WordCodes]:
        """Its words with any new ones added, and the number and the code that each value is stored as."""
        words = {word: code for code, word in enumerate(self.words)}
        numbers, codes = np.full(len(values), np.nan), np.zeros(len(values), np.int16)
        for place, value in enumerate(values):
            key = label_key(value)
            is_level = value in self.declared.levels  # a level such as 007 keeps its spelling
            if value in words or isinstance(key, str) or (is_level and value != write_number(key)):
                is_room = value in words or len(words) <= MAX_WORDS
                codes[place] = words.setdefault(value if is_room else OTHER_WORDS, len(words))
            else:
                numbers[place] = key
        return tuple(words), numbers, codes
