"""What the markers and lines mean: a legend in a plot's emptiest corner, or under a figure."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from lrgui.common.arrays import Floats
from lrgui.ui.plots.drawing import draw_patch
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme

Entry = tuple[Marker | QPen, str]

_FONT_PIXELS, _INSET = 11.5, 6
_LINE_SWATCH, _MARKER_SWATCH = 36, 24


def draw_legend(
    painter: QPainter,
    viewport: Viewport,
    theme: Theme,
    entries: Sequence[Entry],
    *,
    avoid: Floats | None = None,
) -> None:
    """At the top left, unless another corner hides fewer of the pixels to `avoid`."""
    if not entries:
        return
    painter.setFont(theme.font(_FONT_PIXELS))
    metrics = painter.fontMetrics()
    texts = [
        metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(viewport.width * 0.55))
        for _, text in entries
    ]
    line = metrics.height() + 2
    has_lines = any(isinstance(sample, QPen) for sample, _ in entries)
    swatch = theme.scale * (_LINE_SWATCH if has_lines else _MARKER_SWATCH)
    width = swatch + max(map(metrics.horizontalAdvance, texts)) + 8
    patch = _emptiest_corner(viewport, QSizeF(width, line * len(entries) + 6), avoid)
    draw_patch(painter, patch, theme.surface)
    for index, ((sample, _), text) in enumerate(zip(entries, texts, strict=True)):
        place = QRectF(patch.left(), patch.top() + 3 + line * index, width, line)
        draw_entry(painter, theme, (sample, text), place, swatch)


class FigureLegend:
    """The compared runs' names in centered rows, under a figure's plots."""

    def __init__(self, entries: Sequence[Entry], theme: Theme, width: float) -> None:
        self._theme, self._width = theme, width
        metrics = QFontMetrics(theme.font(_FONT_PIXELS))
        self._line = metrics.height() + 4
        self._rows: list[list[tuple[Entry, int]]] = []
        room = 0.0
        for sample, name in entries:
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(width) - 2 * _LINE_SWATCH)
            length = _LINE_SWATCH + metrics.horizontalAdvance(text) + 12
            if length > room:
                self._rows.append([])
                room = width
            self._rows[-1].append(((sample, text), length))
            room -= length
        self.height = self._line * len(self._rows)

    def draw(self, painter: QPainter, top: float) -> None:
        painter.setFont(self._theme.font(_FONT_PIXELS))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, row in enumerate(self._rows):
            left = (self._width - sum(length for _, length in row)) / 2
            for entry, length in row:
                place = QRectF(left, top + index * self._line, length, self._line)
                draw_entry(painter, self._theme, entry, place, _LINE_SWATCH)
                left += length


def _emptiest_corner(viewport: Viewport, size: QSizeF, avoid: Floats | None) -> QRectF:
    lefts = (_INSET, viewport.width - size.width() - _INSET)
    tops = (_INSET, viewport.height - size.height() - _INSET)
    corners = [QRectF(QPointF(left, top), size) for top in tops for left in lefts]
    if avoid is None:
        return corners[0]
    x, y = avoid.T
    columns = [abs(x - left - size.width() / 2) < size.width() / 2 + 4 for left in lefts]
    rows = [abs(y - top - size.height() / 2) < size.height() / 2 + 4 for top in tops]
    hidden = [(row & column).sum() for row in rows for column in columns]
    return corners[hidden.index(min(hidden))]


def draw_entry(painter: QPainter, theme: Theme, entry: Entry, place: QRectF, swatch: float) -> None:
    (sample, text), left, middle = entry, place.left(), place.center().y()
    if isinstance(sample, QPen):
        painter.setPen(sample)
        painter.drawLine(QPointF(left + 5, middle), QPointF(left + swatch - 5, middle))
    else:
        sample.draw(painter, left + swatch / 2, middle)
    painter.setPen(QColor(theme.ink))
    painter.drawText(place.translated(swatch, 0), Qt.AlignmentFlag.AlignVCenter, text)
