"""A table as lines of cells, the headings first and a name at the start of each line."""

import html
import unicodedata
from collections.abc import Sequence

from lrgui.common.messages import Message

Cell = str | Message
Lines = Sequence[Sequence[Cell]]


class Number(str):
    """A number as it is shown, which keeps its exact value for a spreadsheet."""

    value: float

    @classmethod
    def of(cls, value: float, text: str) -> "Number":
        number = cls(text)
        number.value = value
        return number

    @classmethod
    def rounded(cls, value: float, digits: int = 4) -> "Number":
        """To so many significant digits, zeros included."""
        mantissa, _, exponent = f"{value + 0.0:#.{digits}g}".partition("e")
        return cls.of(value, mantissa.rstrip(".") + (exponent and f"e{int(exponent)}") if value else "0")


def aligned(lines: Lines) -> str:
    """For a terminal: names to the left, and the other cells to the right."""
    texts = [[" ".join(str(cell).split()) for cell in line] for line in lines]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]

    def padded(place: int, text: str) -> str:
        padding = " " * (widths[place] - _width(text))
        return padding + text if place else text + padding

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(line)).rstrip() for line in texts)


def as_html(lines: Lines) -> str:
    def row(line: Sequence[Cell], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in line) + "</tr>"

    return f"<table>{row(lines[0], 'th')}{''.join(row(line, 'td') for line in lines[1:])}</table>"


def _width(text: str) -> int:
    """In a terminal, a Chinese character is as wide as two letters."""
    return sum(
        1 + (unicodedata.east_asian_width(letter) in "WF") - bool(unicodedata.combining(letter))
        for letter in text
    )
