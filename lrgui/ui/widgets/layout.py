"""Labels, rows, cards and folds."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from lrgui.ui import theme
from lrgui.ui.widgets.controls import button

STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since it may come to show the user's own."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class Readout(QLabel):
    """One line that takes whatever room there is. Changing it each frame moves no layout.

    One that `hugs` its text asks for that width instead, so that a button can follow it.
    """

    def __init__(self, role: str = "", *, right: bool = False, hugs: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setAlignment(
            Qt.AlignmentFlag.AlignVCenter
            | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        )
        self._hugs = hugs
        if not hugs:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._text = self._short = ""

    def text(self) -> str:
        return self._text

    def setText(self, text: str, short: str = "") -> None:
        """`short` is shown where the text does not fit."""
        if text != self._text:
            self._text, self._short = text, short
            self.setAccessibleName(text)
            self.update()
            if self._hugs:
                self.updateGeometry()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._text) + 1 if self._hugs else 0, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        if self._short and shown != self._text:
            shown = self._short
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def row(*parts: Part, spacing: int = 6, grow: QWidget | None = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def column(*parts: Part, spacing: int = 6, grow: QWidget | None = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def box(layout: QLayout) -> QWidget:
    """So that several things can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def labeled(text: str, widget: QWidget, width: int = 104) -> QWidget:
    """A name and its control, which are disabled and hidden together."""
    widget.setFixedWidth(width)
    return box(row(label(text, "muted"), widget, spacing=8))


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(10, 8, 10, 6)
        self.setLayout(layout)


class Fold(QWidget):
    """A heading with a summary, that opens to show its controls."""

    def __init__(self, title: str, tip: str, body: QLayout) -> None:
        super().__init__()
        self.summary = Readout("muted", right=True)
        self._body = box(body)
        self._head = button(title, tip, lambda: self.set_open(self._body.isHidden()), "fold")
        self.setLayout(column(row(self._head, self.summary), self._body, spacing=2))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self._head.setIcon(theme.icon("unfolded" if is_open else "folded", theme.current().ink))


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, grow: QWidget | None) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
