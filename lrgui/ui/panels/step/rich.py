"""A worksheet as Qt's rich text."""

from collections.abc import Sequence, Set

from lrgui.common.messages import Message
from lrgui.explain.equation import RICH
from lrgui.explain.worksheet.blocks import Block, Formula, Heading, Line, Rule, Table
from lrgui.explain.worksheet.writing import FRACTION, Writer
from lrgui.ui.theme import Theme
from lrgui.ui.translation import words

_SERIF = "font-family: 'Times New Roman', 'Nimbus Roman', 'Liberation Serif', serif"


class RichWriter:
    def __init__(self, theme: Theme, digits: int, columns: int, selected: Set[int]) -> None:
        self._theme, self._columns, self._selected = theme, columns, selected
        self._cell = Writer(RICH, words, digits).cell

    def page(self, blocks: Sequence[Block]) -> str:
        return "".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Table():
                return "".join(map(self._table, block.split(self._columns)))
            case Heading():
                return f'<p style="margin: 16px 0 3px 0"><b>{self._cell(block.title)}</b></p>'
            case Rule():
                return self._rule(block.markup)
            case Message():
                return f'<p style="margin: 3px 0; color: {self._theme.muted}">{self._cell(block)}</p>'
        return f'<p style="margin: 3px 0 3px 24px; text-indent: -16px">{self._cell(block)}</p>'

    def _rule(self, markup: str) -> str:
        """Two rows of a table stack the fractions."""
        beside, *rest = (self._cell(Formula(part)) for part in FRACTION.split(markup))
        style = f"{_SERIF}; font-size: {round(18 * self._theme.scale)}px; white-space: pre"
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

    def _table(self, table: Table) -> str:
        theme, numbers = self._theme, len(table.head) - table.labels
        share = 78 // self._columns
        widths = [(100 - share * self._columns) // table.labels] * table.labels + [share] * numbers
        head = "".join(
            f'<td align="{"right" if index else "left"}" width="{round(100 * width / sum(widths))}%" '
            f'style="color: {theme.muted}; border-bottom: 1px solid {theme.border}">{self._cell(cell)}</td>'
            for index, (cell, width) in enumerate(zip(table.head, widths, strict=True))
        )
        return (
            f'<table width="{sum(widths)}%" cellspacing="0" cellpadding="2" '
            f'style="margin: 4px 0; white-space: nowrap"><tr>{head}</tr>'
            f"{''.join(map(self._line, table.lines))}</table>"
        )

    def _line(self, line: Line) -> str:
        theme = self._theme
        name, *values = map(self._cell, line.cells)
        if line.point is not None:
            name = (
                f'<a href="{line.point}" style="color: {theme.accent_ink}; text-decoration: none">{name}</a>'
            )
        if line.point in self._selected:
            shade = f' bgcolor="{theme.tint(theme.accent, 0.2).name()}"'
        else:
            shade = f' bgcolor="{theme.backdrop}"' if line.is_result else ""
        cells = "".join(f'<td align="right">{value}</td>' for value in values)
        return f"<tr{shade}><td>{name}</td>{cells}</tr>"
