"""What a solver's working is made of, and the rest of This step too. A Message by itself is a paragraph."""

from collections.abc import Sequence
from typing import NamedTuple

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.model.data.class_words import ColorWord

Value = float | str | ColorWord  # a str is one of the user's names


class Math:
    """A formula with its values, written once for every notation.

    `w_1` and `w_{12}` have subscripts, `g^2` a power, and `[a;b]` is a fraction.
    Each `#` takes the next value.
    """

    def __init__(self, markup: str, *values: Value) -> None:
        self.markup, self.values = markup, values


Cell = Math | Message | Value


class Heading(NamedTuple):
    title: Message


class Rule(NamedTuple):
    """A formula in large type, with no values."""

    markup: str


class Line(NamedTuple):
    cells: Sequence[Cell]
    point: int | None = None  # the dataset's row that it is about
    is_result: bool = False


class WorkTable(NamedTuple):
    head: Sequence[Cell]
    lines: Sequence[Line]
    labels: int = 1  # how many columns name the line; they are repeated when the table is split

    def split(self, columns: int) -> list["WorkTable"]:
        """As tables with at most so many columns of numbers."""

        def part(cells: Sequence[Cell], start: int) -> list[Cell]:
            return [*cells[: self.labels], *cells[start : start + columns]]

        return [
            WorkTable(
                part(self.head, start),
                [line._replace(cells=part(line.cells, start)) for line in self.lines],
                self.labels,
            )
            for start in range(self.labels, len(self.head), columns)
        ]


class Vectors:
    """A table with a column for each weight, to be worked from the top down.

    Each line is a name, in the markup of `Math`, and a value for each weight or one for them all.
    """

    def __init__(self, *lines: tuple[str | Message, Floats | float], has_result: bool = True) -> None:
        self.lines, self.has_result = lines, has_result


Element = Heading | Rule | Math | Message | WorkTable


def indexed(letter: str, index: int) -> str:
    return f"{letter}_{{{index + 1}}}"
