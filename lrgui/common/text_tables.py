"""A table as lines of cells, the headings first and a name at the start of each line."""

import html
import math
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
    """With attributes, not styles, which word processors and Qt both keep."""

    def cell(text: Cell, tag: str, place: int) -> str:
        # Excel and LibreOffice each take a number's exact value from an attribute of their own.
        value = text.value if isinstance(text, Number) else math.nan
        exact = f' x:num="{value:.15g}" sdval="{value:.15g}"' if math.isfinite(value) else ""
        return f'<{tag} align="{"right" if place else "left"}"{exact}>{html.escape(str(text))}</{tag}>'

    head, *rows = (
        f"<tr>{''.join(cell(text, 'td' if row else 'th', place) for place, text in enumerate(line))}</tr>"
        for row, line in enumerate(lines)
    )
    return f'<table cellspacing="0" cellpadding="4"><thead>{head}</thead>{"".join(rows)}</table>'


def _width(text: str) -> int:
    """In a terminal, a Chinese character is as wide as two letters."""
    return sum(
        1 + (unicodedata.east_asian_width(letter) in "WF") - bool(unicodedata.combining(letter))
        for letter in text
    )
