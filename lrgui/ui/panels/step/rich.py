"""A worksheet as Qt's rich text."""

import html
import re
from collections.abc import Sequence, Set

from PySide6.QtGui import QFont, QFontMetrics

from lrgui.common.messages import Message
from lrgui.explain.equation import RICH
from lrgui.explain.worksheet.writing import FRACTION, Writer
from lrgui.model.solvers.notation import Cell, Element, Heading, Line, Math, Rule, WorkTable
from lrgui.ui import theme
from lrgui.ui.translation import short_name, words

_SERIF = ["Times New Roman", "Nimbus Roman", "Liberation Serif", "serif"]
_GAP_PIXELS = 6
_MOST_COLUMNS = 6
_NAME_LETTERS = 14
_TAG = re.compile("<.*?>")


class RichWriter:
    """Fits the page to its width: a table is split, and a long rule broken or set smaller."""

    def __init__(self, digits: int, font: QFont, width: int, selected: Set[int]) -> None:
        self._theme, self._width, self._selected = theme.current(), width, selected
        self._cell, self._metrics = Writer(RICH, words, digits).cell, QFontMetrics(font)
        self._rule_font = QFont(_SERIF)
        self._rule_font.setPixelSize(round(18 * self._theme.scale))
        # Columns are at least this wide, so that tables keep their shape while the numbers change.
        self._number_width = _width_of("−0.000" + "0" * digits, self._metrics)

    def page(self, blocks: Sequence[Element]) -> str:
        return "".join(map(self._block, blocks))

    def _block(self, block: Element) -> str:
        match block:
            case WorkTable():
                return self._tables(block)
            case Heading():
                return f'<p style="margin: 16px 0 3px 0"><b>{self._cell(block.title)}</b></p>'
            case Rule():
                return self._rule(block.markup)
            case Message():
                return f'<p style="margin: 3px 0; color: {self._theme.muted}">{self._cell(block)}</p>'
        return f'<p style="margin: 3px 0 3px 24px; text-indent: -16px">{self._cell(block)}</p>'

    def _rule(self, markup: str) -> str:
        """A formula in large type. Its fractions are stacked in two rows of a table."""
        beside, *rest = (self._cell(Math(part)) for part in FRACTION.split(markup))
        metrics, fractions = QFontMetrics(self._rule_font), zip(rest[::3], rest[1::3], strict=True)
        width = sum(_width_of(part, metrics) for part in [beside, *rest[2::3]])
        width += sum(max(_width_of(part, metrics) for part in pair) for pair in fractions)
        if width > self._width and "   " in markup:
            return "".join(map(self._rule, markup.split("   ")))
        size = max(int(self._rule_font.pixelSize() * min(self._width / width, 1)), 8)
        style = f"font-family: {', '.join(map(repr, _SERIF))}; font-size: {size}px; white-space: pre"
        middle = f'<td rowspan="2" valign="middle" style="{style}">{{}}</td>'
        upper, lower = middle.format(beside), ""
        for above, below, beside in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            upper += (
                f'<td align="center" style="{style}; border-bottom: 1px solid {self._theme.ink}">{above}</td>'
            )
            upper += middle.format(beside) if beside else ""
            lower += f'<td align="center" style="{style}">{below}</td>'
        rows = f"<tr>{upper}</tr><tr>{lower}</tr>" if lower else f'<tr><td style="{style}">{beside}</td></tr>'
        return f'<table align="center" cellspacing="0" style="margin: 3px 0">{rows}</table>'

    def _tables(self, table: WorkTable) -> str:
        """The table, split into as many as it takes for the widest number to fit."""
        lines = [line._replace(cells=list(map(self._short_cell, line.cells))) for line in table.lines]
        table = WorkTable(list(map(self._short_cell, table.head)), lines, table.labels)
        columns = zip(table.head, *(line.cells for line in lines), strict=True)
        widths = [max(_width_of(str(cell), self._metrics) for cell in column) for column in columns]
        labels, number = widths[: table.labels], max([self._number_width, *widths[table.labels :]])
        count = min(max((self._width - sum(labels)) // number, 1), _MOST_COLUMNS)
        # Where there is room, the columns of all tables line up.
        number = max(number, (self._width - max(sum(labels), self._number_width * 2 // 3)) // count)
        widths = [max(self._width - count * number - sum(labels[1:]), 1), *labels[1:], *[number] * count]
        return "".join(self._table(part, widths) for part in table.split(count))

    def _short_cell(self, cell: Cell) -> str:
        return self._cell(short_name(cell, _NAME_LETTERS) if isinstance(cell, str) else cell)

    def _table(self, table: WorkTable, widths: list[int]) -> str:
        """The HTML of a table whose cells are rich text already."""
        look = self._theme
        head = "".join(
            f'<td align="{"right" if index else "left"}" width="{width}" '
            f'style="color: {look.muted}; border-bottom: 1px solid {look.border}">{cell}</td>'
            for index, (cell, width) in enumerate(zip(table.head, widths, strict=False))
        )
        return (
            f'<table width="{sum(widths[: len(table.head)])}" cellspacing="0" cellpadding="2" '
            f'style="margin: 4px 0; white-space: nowrap"><tr>{head}</tr>'
            f"{''.join(map(self._line, table.lines))}</table>"
        )

    def _line(self, line: Line) -> str:
        look = self._theme
        name, *values = line.cells
        if line.point is not None:
            name = (
                f'<a href="{line.point}" style="color: {look.accent_ink}; text-decoration: none">{name}</a>'
            )
        if line.point in self._selected:
            shade = f' bgcolor="{look.tint(look.accent, 0.2).name()}"'
        else:
            shade = f' bgcolor="{look.backdrop}"' if line.is_result else ""
        cells = "".join(f'<td align="right" valign="middle">{value}</td>' for value in values)
        return f"<tr{shade}><td>{name}</td>{cells}</tr>"


def _width_of(rich: str, metrics: QFontMetrics) -> int:
    """In pixels, with a gap. Subscripts and powers count at full size, so it errs on the wide side."""
    return metrics.horizontalAdvance(html.unescape(_TAG.sub("", rich))) + _GAP_PIXELS
