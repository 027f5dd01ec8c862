"""Which of a label's values are classes, and which are slips or codes for a missing value."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from lrgui.common import limits
from lrgui.common.messages import InputError
from lrgui.model.data.column import Column
from lrgui.model.data.labels import is_yes_or_no, label_key, negative_and_positive
from lrgui.model.data.levels import Levels
from lrgui.model.data.missing import is_missing, is_placeholder, likely_codes
from lrgui.model.data.names import places_named

_RARE = 4  # a misspelling has at most a quarter as many rows as the right spelling


def ordered_classes(column: Column, values: Sequence[str]) -> tuple[str, ...]:
    """These values of the column, which are in its order, as classes. Of two, the positive one is second.

    Of the codes 0 and 1 that is 1, whatever their labels say. Otherwise see `negative_and_positive`.
    """
    if len(values) > 2:
        return tuple(values)
    codes = {label_key(column.code_of(value)): value for value in values}
    return (codes[0], codes[1]) if codes.keys() == {0, 1} else negative_and_positive(values or ["0"])


def stray_values(levels: Levels, declared: Sequence[str] = ()) -> list[str]:
    """The values that look like missing-value codes, are near spellings of another, or occur once.

    Two classes at least are left beside them. What the file or the DataFrame declares is never stray.
    """
    rows = dict(zip(levels.names, levels.counts, strict=True))
    if len(rows) <= 2:
        return []
    codes = likely_codes(np.array(levels.numbers))

    def is_code(name: str) -> bool:
        return label_key(name) in codes or looks_missing(name, levels.names)

    strays: list[str] = []
    doubted = [name for name in levels.names if not places_named(declared, name)]
    for is_stray in (is_code, misspellings(levels).__contains__, lambda name: rows[name] == 1):
        more = [name for name in doubted if name in strays or is_stray(name)]
        strays = more if len(rows) - len(more) >= 2 else strays
    return strays


def strays_in(column: Column, named: Sequence[str] = ()) -> list[str]:
    """The column's stray values, but for those that the user has `named`; none if it has many values."""
    declared = [column.label_of(column.code_of(value)) for value in (*column.declared.levels, *named)]
    return stray_values(column.values, declared) if column.values and column.classes else []


def misspellings(levels: Levels) -> dict[str, str]:
    """Each rare value that is a near spelling of a much commoner one, with that one."""
    pairs = permutations(zip(levels.names, levels.counts, strict=True), 2)
    return {
        rare: common
        for (rare, few), (common, many) in pairs
        if _RARE * few <= many and _is_near(rare, common)
    }


def looks_missing(value: str, values: Sequence[str]) -> bool:
    """True for a word such as "unknown" or a dash. None is a level, and so is - beside +."""
    return is_missing(value) or (is_placeholder(value) and label_key(value) != "none" and "+" not in values)


def too_many_classes(name: str) -> InputError:
    return InputError(
        "{column} has more than {limit} values, which is the limit for classes. Is it really a measurement? "
        "Logistic regression predicts a class.",
        column=name,
        limit=limits.MAX_CLASSES,
    )


def _is_near(rare: str, common: str) -> bool:
    """True for other punctuation, for y beside yes, and for one letter added, lost, changed or swapped."""
    first, second = (re.sub(r"[\s._'!-]+(?=\D)|[._!]+$", "", str(label_key(each))) for each in (rare, common))
    if not isinstance(label_key(rare), str):
        return False
    if first == second or (is_yes_or_no(rare) and is_yes_or_no(common) and second.startswith(first)):
        return True
    start = _shared_length(first, second)
    end = _shared_length(first[start:][::-1], second[start:][::-1])
    ours, theirs = first[start : len(first) - end], second[start : len(second) - end]
    # Real classes differ by one letter too: typical and atypical, type A and type B, stage II and III.
    is_numeral = all(len(set(each.split()[-1].lower())) == 1 for each in (rare, common))
    if not start or is_numeral or not re.fullmatch(r"[a-z]+", ours + theirs):
        return False
    is_swap = len(ours) == 2 and ours == theirs[::-1]
    is_change = len(ours) == len(theirs) == 1 and end > 0
    return is_swap or (max(len(first), len(second)) > 2 and (is_change or len(ours + theirs) == 1))


def _shared_length(first: str, second: str) -> int:
    """How many characters they start with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (ours, theirs) in pairs if ours != theirs), min(len(first), len(second)))
