"""A table of text. Only the lines in sight are painted, since rich text is slow with 200 weights."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from lrgui.ui import theme
from lrgui.ui.widgets.focus_policy import as_tip

_GAP, _WIDEST_GAP = 8, 28


class Table(QWidget):
    """The first line holds the headings, and the first column the names."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._theme = theme.current()
        self.setStyleSheet(f"Table {{ font-size: {self._theme.font(11.5).pixelSize()}px; }}")
        self._line_height = round(17 * self._theme.scale)
        self.lines: list[list[str]] = []

    def show_lines(self, lines: list[list[str]]) -> None:
        self.lines = lines
        self.setAccessibleDescription("\n".join(map(", ".join, lines)))
        self.setFixedHeight(len(lines) * self._line_height)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and 0 <= (line := event.y() // self._line_height) < len(self.lines):
            QToolTip.showText(event.globalPos(), as_tip(self.lines[line][0]) if line else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.lines:
            return
        metrics, height = self.fontMetrics(), self._line_height
        name_width, *widths = (
            max(map(metrics.horizontalAdvance, sorted(cells, key=len)[-4:]))
            for cells in zip(*self.lines, strict=True)
        )
        gap = min(max((self.width() - name_width - sum(widths)) // len(widths), _GAP), _WIDEST_GAP)
        widths = [self.width() - sum(widths) - gap * len(widths), *(width + gap for width in widths)]
        first, last = event.rect().top() // height, event.rect().bottom() // height
        with QPainter(self) as painter:
            for line, (name, *numbers) in enumerate(self.lines[first : last + 1], first):
                painter.setPen(QColor(self._theme.ink if line else self._theme.muted))
                cell = QRect(0, line * height, widths[0], height)
                shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widths[0])
                painter.drawText(cell, Qt.AlignmentFlag.AlignVCenter, shown)
                for number, width in zip(numbers, widths[1:], strict=True):
                    cell = QRect(cell.right() + 1, cell.top(), width, height)
                    painter.drawText(
                        cell, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, number
                    )
