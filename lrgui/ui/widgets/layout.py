"""Labels, rows, cards and folds."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QScrollArea, QSizePolicy, QWidget

from lrgui.ui import theme
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.memory import keep

STRETCH = None
ANY_SIZE = 100_000
Part = QWidget | QLayout | int | None  # a number is a gap
Margins = tuple[int, int, int, int]  # left, top, right, bottom
Grow = Part | Mapping[QWidget | QLayout, int]  # the part that takes the spare room, or each part's share


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since it may come to show the user's own."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class Readout(QLabel):
    """One line that takes whatever room there is. Changing it each frame moves no layout.

    One that `fits_text` asks for the width of its text instead, so that a button can follow it.
    """

    def __init__(self, role: str = "", *, right: bool = False, fits_text: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        if right:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._fits_text = fits_text
        if not fits_text:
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
            if self._fits_text:
                self.updateGeometry()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._text) + 1 if self._fits_text else 0, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        is_cut = self._short and metrics.horizontalAdvance(self._text) > self.width()
        shown = metrics.elidedText(
            self._short if is_cut else self._text, Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def row(*parts: Part, spacing: int = 6, grow: Grow = None, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    shares = grow if isinstance(grow, Mapping) else {grow: 1}
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part, shares.get(part, 0))
        elif isinstance(part, QLayout):
            layout.addLayout(part, shares.get(part, 0))
        elif part is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
    return layout


def column(*parts: Part, spacing: int = 6, grow: Grow = None, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    layout = row(*parts, spacing=spacing, grow=grow, margins=margins)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def box(layout: QLayout) -> QWidget:
    """A widget that holds the layout, so that its parts can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def labeled(widget: QWidget, width: int = 104) -> QWidget:
    """A control behind its name, so that the two can be disabled and hidden together."""
    widget.setFixedWidth(width)
    return box(row(label(widget.accessibleName(), "muted"), widget, spacing=8))


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(10, 8, 10, 6)
        self.setLayout(layout)


class Scroller(QScrollArea):
    """Scrolls its controls when they do not fit. It has no frame, background or focus of its own."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def fill(self, layout: QLayout) -> QWidget:
        self.setWidget(body := box(layout))
        body.setAutoFillBackground(False)
        return body


class Fold(QWidget):
    """A heading with a summary, that opens to show its controls."""

    def __init__(self, title: str, tip: str, name: str = "") -> None:
        """`name`, or else that of its class, is what it is remembered by."""
        super().__init__()
        self.summary, self._body = Readout("muted", right=True), QWidget()
        self._head = keep(button(title, tip, lambda: None, "fold"), name or type(self).__name__, "checked")
        self._head.setCheckable(True)
        self._head.toggled.connect(self.set_open)
        self.setLayout(column(row(self._head, self.summary), self._body, spacing=2))
        self.set_open(False)

    @property
    def is_open(self) -> bool:
        return self._head.isChecked()

    def fill(self, *parts: Part) -> None:
        self._body.setLayout(column(*parts))

    def set_open(self, is_open: bool) -> None:
        self._head.setChecked(is_open)
        self._body.setVisible(is_open)
        self._head.setIcon(theme.icon("unfolded" if is_open else "folded", theme.current().ink))
