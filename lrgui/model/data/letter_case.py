"""Spellings that differ only in case: one word (Male, MALE), or perhaps different codes (AA, Aa, aa)."""

import re
from collections import defaultdict
from typing import Literal

from lrgui.common.messages import InputError, Message
from lrgui.common.wording import listing, shortened
from lrgui.model.data.column import Column
from lrgui.model.data.labels import is_yes_or_no, label_key
from lrgui.model.data.levels import MOST_SPELLINGS, sort_key

Case = Literal["keep", "ignore"]
CASES: tuple[Case, ...] = ("keep", "ignore")


def with_case(column: Column, case: Case | None) -> Column:
    """The column with such spellings as levels of their own, if `case` says so. By default they merge."""
    if case not in (None, *CASES):
        raise InputError("The case must be keep or ignore, not {value!r}.", value=case)
    if case != "keep" or not _variants(column) or not column.stored_values:
        return column
    numbers = [name for name in column.stored_values.names if not isinstance(label_key(name), str)]
    spellings = sorted([*numbers, *column.word_counts], key=lambda name: (sort_key(label_key(name)), name))
    return column.declaring(levels=tuple(spellings))


def case_question(column: Column) -> Message | None:
    """For a column whose spellings may be different codes, unless its levels are declared."""
    doubtful = next((group for group in _variants(column) if not _is_one_word(group)), None)
    if doubtful is None or column.declared.levels:
        return None
    return Message(
        "{column} has {values}, which differ only in case. Are they different levels?",
        column=shortened(column.name),
        values=listing(doubtful),
    )


def case_notes(column: Column) -> list[Message]:
    """One for each level that has several spellings."""
    return [
        Message(
            "In {column}, {values} were taken as one.", column=shortened(column.name), values=listing(group)
        )
        for group in _variants(column)
        if not set(group) <= set(column.declared.levels)
    ]


def _variants(column: Column) -> list[list[str]]:
    groups = defaultdict(list)
    for word in sorted(column.word_counts) if len(column.words) <= MOST_SPELLINGS else ():
        groups[label_key(word)].append(word)
    return [
        group for group in groups.values() if len({label_key(each, keeps_case=True) for each in group}) > 1
    ]


def _is_one_word(spellings: list[str]) -> bool:
    """Codes are short, have capitals in odd places, or double each letter, as AABB and aabb do."""
    word = spellings[0].lower()
    is_word = re.search(r"[^\W\d_]{3}", word) and not re.fullmatch(r"((.)\2)+", word)
    are_usual = set(spellings) <= {
        word,
        word.upper(),
        word.title(),
        word.capitalize(),
        word.capitalize().swapcase(),
    }
    return is_yes_or_no(word) or bool(is_word and are_usual)
