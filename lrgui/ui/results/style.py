"""The page's small widgets."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLabel, QSizePolicy

from lrgui.ui import theme
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.layout import Readout, label

T = TypeVar("T")

MARGINS = (14, 10, 14, 10)  # of a card
_MOST_CHOICE_PIXELS = 170


def heading(text: str = "") -> Readout:
    widget = Readout("heading", hugs=True)
    widget.setStyleSheet(f"QLabel {{ font-size: {theme.current().font(14).pixelSize()}px; }}")
    widget.setText(text)
    return widget


def note(*, wrap: bool = True) -> QLabel:
    widget = label("", "muted", wrap=wrap)
    widget.setStyleSheet(f"QLabel {{ font-size: {theme.current().font(11.5).pixelSize()}px; }}")
    return widget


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
