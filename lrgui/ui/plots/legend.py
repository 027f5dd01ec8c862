"""A small key in a plot's corner."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lrgui.ui.plots.lens import Lens
from lrgui.ui.plots.markers import Marker
from lrgui.ui.theme import Theme

Entry = tuple[Marker | QPen, str]


def draw_legend(
    painter: QPainter, lens: Lens, theme: Theme, entries: Sequence[Entry], *, right: bool = False
) -> None:
    if not entries:
        return
    painter.setFont(theme.font(11.5))
    metrics = painter.fontMetrics()
    texts = [
        metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(lens.width * 0.55)) for _, text in entries
    ]
    line = metrics.height() + 2
    swatch = theme.scale * (36 if any(isinstance(sign, QPen) for sign, _ in entries) else 24)
    width = swatch + max(map(metrics.horizontalAdvance, texts)) + 8
    patch = QRectF(lens.width - width - 6 if right else 6, 6, width, line * len(entries) + 6)
    paper = QColor(theme.surface)
    paper.setAlphaF(0.8)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(paper)
    painter.drawRoundedRect(patch, 5, 5)
    for index, ((sign, _), text) in enumerate(zip(entries, texts, strict=True)):
        middle = patch.top() + 3 + line * (index + 0.5)
        if isinstance(sign, QPen):
            painter.setPen(sign)
            painter.drawLine(QPointF(patch.left() + 5, middle), QPointF(patch.left() + swatch - 5, middle))
        else:
            sign.draw(painter, patch.left() + swatch / 2, middle)
        painter.setPen(QColor(theme.ink))
        painter.drawText(
            QRectF(patch.left() + swatch, middle - line / 2, width, line), Qt.AlignmentFlag.AlignVCenter, text
        )
