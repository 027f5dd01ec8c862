"""What the markers and lines mean, in rows outside a plot."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from lrgui.ui.plots.markers import Marker
from lrgui.ui.theme import Theme

Entry = tuple[Marker | QPen, str]

_FONT_PIXELS = 11.5
_LINE_SWATCH, _MARKER_SWATCH = 36, 19.2  # the width of an entry's sample


class Legend:
    """Entries in as many rows as the width calls for."""

    def __init__(self, entries: Sequence[Entry], theme: Theme, width: float) -> None:
        self._theme, self._width = theme, width
        metrics = QFontMetrics(theme.font(_FONT_PIXELS))
        self._line = metrics.height() + 4
        self._rows: list[list[tuple[Entry, float]]] = []
        room = 0.0
        for sample, name in entries:
            text = metrics.elidedText(
                name, Qt.TextElideMode.ElideRight, int(width - self._swatch(sample)) - 12
            )
            length = self._swatch(sample) + metrics.horizontalAdvance(text) + 12
            if length > room:
                self._rows.append([])
                room = width
            self._rows[-1].append(((sample, text), length))
            room -= length
        self.height = self._line * len(self._rows)

    def draw(self, painter: QPainter, top: float, left: float = 0, *, flush_right: bool = False) -> None:
        painter.setFont(self._theme.font(_FONT_PIXELS))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, row in enumerate(self._rows):
            x = left + (self._width - sum(length for _, length in row)) / (1 if flush_right else 2)
            for entry, length in row:
                place = QRectF(x, top + index * self._line, length, self._line)
                draw_entry(painter, self._theme, entry, place, self._swatch(entry[0]))
                x += length

    def _swatch(self, sample: Marker | QPen) -> float:
        return self._theme.scale * (_LINE_SWATCH if isinstance(sample, QPen) else _MARKER_SWATCH)


def draw_entry(painter: QPainter, theme: Theme, entry: Entry, place: QRectF, swatch: float) -> None:
    (sample, text), left, middle = entry, place.left(), place.center().y()
    if isinstance(sample, QPen):
        painter.setPen(sample)
        painter.drawLine(QPointF(left + 5, middle), QPointF(left + swatch - 5, middle))
    else:
        sample.draw(painter, QPointF(left + swatch / 2, middle))
    painter.setPen(QColor(theme.ink))
    painter.drawText(place.translated(swatch, 0), Qt.AlignmentFlag.AlignVCenter, text)
