"""What a worksheet is made of. A Message by itself is a paragraph."""

from collections.abc import Sequence
from typing import NamedTuple

from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.worksheet.working import Working


class Formula:
    """Maths, written once for every notation.

    `w_1` and `w_{12}` have subscripts, `g^2` a power, and `[a;b]` is a fraction. Each `#` takes the next
    value: a number, or a str that is one of the user's names.
    """

    def __init__(self, markup: str, *values: float | str) -> None:
        self.markup, self.values = markup, values


Cell = Formula | Message | float


class Heading(NamedTuple):
    title: Message


class Rule(NamedTuple):
    """A formula in large type, with no values."""

    markup: str


class Line(NamedTuple):
    cells: Sequence[Cell]
    point: int | None = None  # the dataset's row that it is about
    is_result: bool = False


class Table(NamedTuple):
    head: Sequence[Cell]
    lines: Sequence[Line]
    labels: int = 1  # how many columns name the line; they are repeated when the table is split

    def split(self, columns: int) -> list["Table"]:
        """As tables with at most so many columns of numbers."""

        def part(cells: Sequence[Cell], start: int) -> list[Cell]:
            return [*cells[: self.labels], *cells[start : start + columns]]

        return [
            Table(
                part(self.head, start),
                [line._replace(cells=part(line.cells, start)) for line in self.lines],
                self.labels,
            )
            for start in range(self.labels, len(self.head), columns)
        ]


Block = Heading | Rule | Formula | Message | Table


def indexed(letter: str, index: int) -> str:
    return f"{letter}_{{{index + 1}}}"


def weight_names(working: Working) -> list[str]:
    return [*(indexed("w", index) for index in working.shown_weights[:-1]), "b"]


def by_weight(working: Working, *vectors: tuple[str | Message, Floats], result: bool = True) -> Table:
    """A column for each weight, to be worked from the top down to the result."""
    lines = [
        Line([Formula(name) if isinstance(name, str) else name, *values[working.shown_weights]])
        for name, values in vectors
    ]
    lines[-1] = lines[-1]._replace(is_result=result)
    return Table([Formula(""), *map(Formula, weight_names(working))], lines)
