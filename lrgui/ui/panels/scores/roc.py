"""The ROC curve, with a dot at the threshold. It is too small for a plot's axes."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lrgui.explain.plane import Extent
from lrgui.model.results.scores import Scores
from lrgui.ui import theme
from lrgui.ui.plots.drawing import draw_dot, draw_line, thinned
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.widgets.focus_policy import set_tip

_GUTTER, _RIM = 17, 5


class RocCurve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("roc")
        self.setAccessibleName(tr("ROC curve"))
        set_tip(self, tr("Recall against the false positive rate, at every threshold. The dot is at yours."))
        self.setMinimumSize(130, 120)
        self._theme = theme.current()
        self._gutter = round(_GUTTER * self._theme.scale)
        self.sides: list[Scores] = []

    def show_scores(self, sides: list[Scores]) -> None:
        self.sides = sides
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, gutter = self._theme, self._gutter
        viewport = Viewport(Extent(0, 1, 0, 1), self.width() - gutter - _RIM, self.height() - gutter - _RIM)
        curves = [
            (look.pen(look.accent, 2), tr("train")),
            (look.pen(look.warning, 2, (3, 1.5)), tr("test")),
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(gutter, _RIM)
            self._paint_axes(painter, viewport)
            for place, (side, (pen, name)) in enumerate(zip(self.sides, curves, strict=False)):
                across, up = side.confusion.false_positive_rate, side.confusion.recall
                if side.roc and across is not None and up is not None:
                    draw_line(painter, thinned(viewport.pixels(*side.roc[:2]), 1), pen)
                    corner = viewport.rect.adjusted(
                        0, 0, -5, -3 - 14 * look.scale * (len(self.sides) - 1 - place)
                    )
                    text = name if len(self.sides) > 1 else "ROC"
                    painter.drawText(corner, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, text)
                    draw_dot(painter, viewport.pixel(across, up), 4, pen.color(), look.surface)

    def _paint_axes(self, painter: QPainter, viewport: Viewport) -> None:
        look = self._theme
        across, up = tr("false pos. rate"), tr("true pos. rate")
        painter.setFont(look.font(11))
        measure = painter.fontMetrics().horizontalAdvance
        shrink = min(1, viewport.width / measure(f"0 {across} 1"), viewport.height / measure(f"0 {up} 1"))
        painter.setFont(look.font(11 * shrink))
        painter.setPen(look.pen(look.border, 1))
        painter.drawRect(viewport.rect)
        draw_line(
            painter, np.array([[0, viewport.height], [viewport.width, 0]]), look.pen(look.border, 1, (4, 3))
        )
        painter.setPen(QColor(look.muted))
        for turn, top, length, name in (
            (0, 0, viewport.width, across),
            (-90, -self._gutter, viewport.height, up),
        ):
            painter.save()
            painter.translate(QPointF(0, viewport.height))
            painter.rotate(turn)
            strip = QRectF(0, top, length, self._gutter)
            for text, side in (("0", "AlignLeft"), (name, "AlignHCenter"), ("1", "AlignRight")):
                painter.drawText(strip, Qt.AlignmentFlag[side] | Qt.AlignmentFlag.AlignVCenter, text)
            painter.restore()
