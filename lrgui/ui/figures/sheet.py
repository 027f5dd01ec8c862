"""Plots laid out on a sheet of paper. They are the window's own, built again off screen."""

from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.frame import Frame
from lrgui.app.view_state import NO_ROWS
from lrgui.model.equation import TEXT
from lrgui.model.polling import Poll
from lrgui.model.solvers import SOLVERS
from lrgui.ui import theme
from lrgui.ui.canvas.picture import Picture
from lrgui.ui.canvas.points_painting import Points
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.panels import landscape
from lrgui.ui.plots.lens import Lens
from lrgui.ui.plots.plot import Plot
from lrgui.ui.translation import tr

Layout = dict[str, QRectF]

_TOP, _MARGIN = 28, 8
LAYOUTS: dict[str, Layout] = {
    "canvas": {"canvas": QRectF(8, _TOP, 660, 560)},
    "loss": {"loss": QRectF(8, _TOP, 600, 370)},
    "landscape": {"landscape": QRectF(8, _TOP, 560, 500)},
    "all": {
        "canvas": QRectF(8, _TOP, 640, 600),
        "loss": QRectF(660, _TOP, 420, 235),
        "landscape": QRectF(660, 268, 420, 360),
    },
    "run": {"canvas": QRectF(8, _TOP, 520, 450), "loss": QRectF(536, _TOP, 376, 420)},
}


class Prepared(NamedTuple):
    """The slow part of a sheet, which any thread can do."""

    points: Points | None
    landscape: Any

    @classmethod
    def of(cls, frame: Frame, layout: Layout, poll: Poll) -> "Prepared":
        points = None
        if "canvas" in layout:
            lens = Lens(frame.view.extent, layout["canvas"].width(), layout["canvas"].height())
            points = Points.prepare(frame.plane, lens, theme.for_paper(), poll)
        return cls(points, landscape.prepared(frame, poll) if "landscape" in layout else None)


class Sheet:
    """Use it as a context manager, so that its plots are freed on the GUI thread."""

    def __init__(self, layout: Layout, prepared: Prepared) -> None:
        self._layout, self._prepared = layout, prepared
        self._caption = ""
        kinds = {"canvas": Picture, "loss": LossPlot, "landscape": landscape.LandscapePlot}
        with theme.on_paper():
            self._plots: dict[str, Plot] = {name: kinds[name](f"{name}_figure") for name in layout}
        for name, plot in self._plots.items():
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            plot.setUpdatesEnabled(False)
            plot.resize(layout[name].size().toSize())
            plot.show()
        self.size = QSize(
            *(
                round(max(edge(rect) for rect in layout.values())) + _MARGIN
                for edge in (QRectF.right, QRectF.bottom)
            )
        )

    def __enter__(self) -> "Sheet":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._plots:
            self._plots.popitem()[1].deleteLater()

    def show_frame(self, frame: Frame) -> None:
        frame = replace(frame, view=replace(frame.view, selection=NO_ROWS))
        extras = {"canvas": (self._prepared.points,), "landscape": (self._prepared.landscape,)}
        is_first, self._caption = not self._caption, _caption(frame) or " "
        with theme.on_paper():
            for name, plot in self._plots.items():
                plot.show_frame(frame, *extras.get(name, ()))
                if is_first:
                    plot.settle_layout()

    def paint(self, painter: QPainter) -> None:
        paper = theme.for_paper()
        painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), QColor(paper.surface))
        painter.setFont(paper.font(13))
        painter.setPen(QColor(paper.ink))
        painter.drawText(QRectF(0, 4, self.size.width(), _TOP), Qt.AlignmentFlag.AlignCenter, self._caption)
        with theme.on_paper():
            for name, plot in self._plots.items():
                rect = self._layout[name]
                plot.scene().render(painter, rect, QRectF(0, 0, rect.width(), rect.height()))

    def image(self, density: float) -> QImage:
        image = QImage(self.size * density, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(density, density)
            self.paint(painter)
        return image


def _caption(frame: Frame) -> str:
    if frame.recording is None:
        return ""
    loss = TEXT.number(frame.recording.loss[frame.iteration])
    if frame.is_live:
        return tr("Live fit: loss {loss}", loss=loss)
    solver = SOLVERS[frame.settings.solver].title
    return tr(
        "{solver}, iteration {iteration:,}: loss {loss}", solver=solver, iteration=frame.iteration, loss=loss
    )
