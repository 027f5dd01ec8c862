"""A column of few values as a category: which spellings are one level, and the order of the levels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from lrgui.common import limits
from lrgui.common.arrays import Floats, Rows
from lrgui.common.messages import InputError
from lrgui.model.data.labels import label_key, write_number
from lrgui.model.data.missing import is_placeholder

Codes = NDArray[np.integer]

MISSING = -1
MOST_SPELLINGS = 4 * limits.MAX_LEVELS  # a column with more is not worth sorting into levels
_MOST_NUMBERS_AMONG_WORDS = 10


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # each has rows
    counts: tuple[int, ...]  # of rows
    codes: Codes  # each row's place in `names`, or MISSING

    @classmethod
    def of(cls, spellings: Sequence[str], codes: Codes, declared: Sequence[str] = ()) -> "Levels":
        """From each row's place in `spellings`, which may differ only in case or padding.

        A level takes its declared spelling, or else its commonest. The order is that of `declared`, and else
        sorted. Declared levels never merge.
        """
        counts = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:].tolist()
        key_of = partial(label_key, keeps_case=cls.differ_in_case(declared))
        groups: dict[float | str, list[int]] = {}
        for place, spelling in enumerate(spellings):
            if counts[place]:
                groups.setdefault(key_of(spelling), []).append(place)
        ranks = {key_of(name): rank for rank, name in enumerate(declared)}
        keys = sorted(groups, key=lambda key: (ranks.get(key, len(declared)), sort_key(key)))
        new_codes = np.full(len(spellings) + 1, MISSING, np.min_scalar_type(-len(keys) - 1))
        for code, key in enumerate(keys):
            new_codes[groups[key]] = code
        return cls(
            tuple(
                declared[ranks[key]] if key in ranks else spellings[max(groups[key], key=counts.__getitem__)]
                for key in keys
            ),
            tuple(sum(counts[place] for place in groups[key]) for key in keys),
            new_codes[codes],
        )

    @staticmethod
    def differ_in_case(names: Sequence[str]) -> bool:
        """Whether two of them differ in nothing else, as the genotypes AA and Aa do."""
        return len(set(map(label_key, names))) < len(set(names))

    @property
    def is_text(self) -> bool:
        """True for words, and for a few numbers beside a common word (1, 2, 3+). A typo is not enough."""
        if not (numbers := self.numbers):
            return bool(self.names)
        words = [
            rows
            for name, rows in zip(self.names, self.counts, strict=True)
            if isinstance(label_key(name), str) and not is_placeholder(name)
        ]
        is_common = max(words, default=0) > 2 or 2 * sum(words) >= sum(self.counts)
        return len(numbers) <= _MOST_NUMBERS_AMONG_WORDS and is_common

    @property
    def numbers(self) -> list[float]:
        """The levels that are numbers."""
        return [key for key in map(label_key, self.names) if not isinstance(key, str)]


def fit_a_category(levels: Levels | None) -> TypeGuard[Levels]:
    return levels is not None and len(levels.names) <= limits.MAX_LEVELS


def new_numbering() -> defaultdict[Any, int]:
    """A dict that gives each new key the next number, so that a cell that comes again is not read again."""
    return defaultdict(count().__next__)


def distinct_values(cells: Sequence[Any]) -> tuple[list[Any], Rows]:
    """The distinct values as they first occur, and each row's place among them."""
    numbering = new_numbering()
    places = np.fromiter(map(numbering.__getitem__, cells), np.intp, len(cells))
    return list(numbering), places


def distinct_numbers(numbers: Floats) -> tuple[list[str], Codes] | None:
    """The distinct values as text and each row's place among them; None if there are too many."""
    distinct = np.array([np.inf])  # so that every number has a place to be compared with
    # The first rows usually show every value, or too many, which spares a sort of the whole column.
    new = numbers[:2000]
    while True:
        distinct = np.union1d(distinct, new[~np.isnan(new)])
        if len(distinct) > MOST_SPELLINGS:
            return None
        places, is_number = np.searchsorted(distinct, numbers), ~np.isnan(numbers)
        new = numbers[is_number & (distinct.take(places, mode="clip") != numbers)]
        if not len(new):
            return list(map(write_number, distinct)), np.where(is_number, places, MISSING)


def too_many_levels(name: str) -> InputError:
    return InputError(
        "{column} has more than {limit} values, which is the limit for a category.",
        column=name,
        limit=limits.MAX_LEVELS,
    )


def sort_key(key: float | str) -> tuple[bool, list[float | str]]:
    """Numbers come first. Those within text count by value too, so that R2 is before R10."""
    if not isinstance(key, str):
        return False, [key]
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", key)
    return True, [float(part) if place % 2 else part for place, part in enumerate(parts)]
