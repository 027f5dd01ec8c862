"""The page's sizes and small widgets."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QSizePolicy

from lrgui.ui import theme
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.layout import label

T = TypeVar("T")

MARGINS = (14, 10, 14, 10)  # of a card
_MOST_CHOICE_PIXELS = 170
_BESIDE_TABLE_PIXELS = 300  # the height of all else on the left


class Sizes(NamedTuple):
    """The sizes, in pixels, that suit the room which the page has."""

    cell_font: float
    figure_font: float
    note_font: float
    row_pixels: int
    gap: int  # between columns
    most_rows: int  # that a table shows without scrolling

    @classmethod
    def of(cls, page: QSize) -> "Sizes":
        width, height = (side / theme.current().scale for side in (page.width(), page.height()))
        most_rows = max(int(height - _BESIDE_TABLE_PIXELS) // 32, 7)
        if width < 900:
            return cls(11.5, 12.5, 10.5, 28, 8, most_rows)
        return cls(13, 15, 11.5, 35, 16, most_rows) if height > 740 else cls(13, 14, 11.5, 30, 12, most_rows)

    def style_sheet(self) -> str:
        cell, figure, small = map(theme.scaled, (self.cell_font, self.figure_font, self.note_font))
        return f"""
            PageTable, QTabBar, #meaning {{ font-size: {cell}px; }}
            PageTable:focus {{ border: none; }}
            PageTable QHeaderView, [role="note"] {{ color: {theme.current().muted}; font-size: {small}px; }}
            [role="figure"], [role="heading"] {{ font-size: {figure}px; }}
        """


def note(*, wrap: bool = True) -> QLabel:
    return label("", "note", wrap=wrap)


class LinkChoices(Choices[T]):
    """A list that reads as a word of its heading, and is as wide as the chosen entry."""

    def __init__(self, name: str, tip: str, choose: Callable[[T], object]) -> None:
        super().__init__(name, tip, choose)
        look = theme.current()
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(
            f"QComboBox {{ color: {look.accent_ink}; padding: 2px 0 2px 4px; }}"
            "QComboBox:!hover:!focus { border-color: transparent; }"
        )

    def show_value(self, value: T) -> None:
        super().show_value(value)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        scale, text = theme.current().scale, self.fontMetrics().horizontalAdvance(self.currentText())
        return QSize(round(min(text, _MOST_CHOICE_PIXELS * scale) + 32 * scale), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(70, 1000))
