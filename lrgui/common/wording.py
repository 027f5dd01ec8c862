"""Lists of names and line numbers, kept short enough for a message."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from lrgui.common.arrays import LineNumbers
from lrgui.common.messages import Message, Phrase

_LONGEST_NAME = 60


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"


def listing(names: Iterable[str], most: int = 30) -> str:
    shown = [shortened(name) for name in names]
    return reduce(_with_comma, shown[:most] + ["…"] * (len(shown) > most) or [""])


def unnamed_column(position: int) -> str:
    return Phrase.of(Message("column {number}", number=position + 1))


def row_count(count: int) -> Message:
    return Message("1 row") if count == 1 else Message("{count:,} rows", count=count)


def line_numbers(lines: LineNumbers | Sequence[int]) -> Message:
    """Line numbers, with runs joined: lines 2, 7-9. A point that was added by hand has line 0."""
    numbers = np.asarray(lines)
    if not len(numbers := numbers[numbers > 0]):
        return Message("points added by hand")
    if len(numbers) == 1:
        return Message("line {line}", line=int(numbers[0]))
    most = 8
    runs = np.split(numbers, np.flatnonzero(~np.isin(np.diff(numbers), (0, 1)))[:most] + 1)
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return Message("lines {lines}", lines=listing(spans, most))


def about_file(name: str, notes: Iterable[Message]) -> list[Message]:
    return [Message("{file}: {note}", file=name, note=note) for note in notes]


def followed_by(first: Message, second: Message) -> Message:
    """Two sentences as one message."""
    return Message("{first} {second}", first=first, second=second)


def _with_comma(first: str, second: str) -> str:
    return Phrase.of(Message("{first}, {second}", first=first, second=second))
