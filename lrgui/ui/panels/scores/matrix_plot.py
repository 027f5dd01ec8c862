"""The confusion matrix as a picture to export."""

from itertools import product

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from lrgui.app.frame import Frame
from lrgui.explain.plane import Extent
from lrgui.ui.panels.scores.tables import Scored
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import class_text, tr


class MatrixPlot(Plot):
    """Of the test rows if there are any. A cell is the darker the larger its share of its row."""

    _scored: Scored
    title = ""

    def __init__(self, name: str) -> None:
        super().__init__(name, tr("Confusion matrix"), "", figure=True)
        self.add_layer(self._paint_cells)

    def show_frame(self, frame: Frame, prepared: Scored | None = None) -> None:
        self._scored = scored = prepared or Scored.of(frame)
        names = [class_text(scored.dataset, label) for label in scored.labels]
        self.getAxis("bottom").name_ticks(list(enumerate(names)))
        self.getAxis("left").name_ticks([(-row, name) for row, name in enumerate(names)])
        self.set_extent(Extent(-0.5, len(names) - 0.5, 0.5 - len(names), 0.5))
        self.set_titles(tr("predicted"), tr("actual"))
        count = scored.sides[-1].matrix.sum() if scored.sides else 0
        if scored.sides[1:]:
            self.title = tr("Confusion matrix of the {count:,.12g} test rows", count=count)
        else:
            self.title = tr("Confusion matrix of the {count:,.12g} training rows", count=count)
        if scored.is_binary:
            self.title = tr(
                "{title}, at a threshold of {threshold:g}", title=self.title, threshold=frame.view.threshold
            )

    def _paint_cells(self, painter: QPainter, viewport: Viewport) -> None:
        theme, labels = self.theme, self._scored.labels
        if not self._scored.sides:
            return
        counts = self._scored.sides[-1].matrix[labels][:, labels]
        painter.setFont(theme.font(18 if len(labels) <= 4 else 11))
        painter.setPen(QColor(theme.ink))
        for row, column in product(range(len(labels)), repeat=2):
            cell = QRectF(viewport.pixel(column - 0.5, 0.5 - row), viewport.pixel(column + 0.5, -0.5 - row))
            share = counts[row, column] / (counts[row].sum() or 1)
            painter.fillRect(cell.adjusted(1, 1, -1, -1), theme.tint(theme.ink, 0.04 + 0.26 * share))
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{counts[row, column]:,.12g}")
