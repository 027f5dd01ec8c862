"""Plots laid out for export. They are the window's own, built again off screen."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, TypeVar, cast

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.explain.equation import TEXT
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.ui import theme
from lrgui.ui.canvas.plot import CanvasPlot
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.panels.landscape.framing import compared_on_surface
from lrgui.ui.panels.landscape.plot import LandscapePlot
from lrgui.ui.panels.landscape.sampling import LandscapeSample
from lrgui.ui.panels.landscape.step_plot import StepPicture, StepPlot
from lrgui.ui.panels.scores.matrix_plot import MatrixPlot
from lrgui.ui.panels.scores.roc import RocPlot
from lrgui.ui.panels.scores.tables import Scored
from lrgui.ui.plots.legend import Legend
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr

T = TypeVar("T")
Resumable = Generator[None, None, T]  # GUI-thread work that yields, so that the window stays responsive

# Each plot's class, and what makes the slow part that its `show_frame` takes.
_PLOTS: dict[str, tuple[Callable[[str], Plot], Callable[[Frame, QRectF], Any]]] = {
    "canvas": (CanvasPlot, lambda frame, rect: _points(frame, rect)),
    "loss": (LossPlot, lambda frame, rect: None),
    "landscape": (LandscapePlot, lambda frame, rect: frame.recording and LandscapeSample.of(frame)),
    "step": (StepPlot, lambda frame, rect: StepPicture.of(frame)),
    "roc": (RocPlot, lambda frame, rect: Scored.of(frame)),
    "matrix": (MatrixPlot, lambda frame, rect: Scored.of(frame)),
}
_TOP, _MARGIN = 28, 8
_CHARTS = ("sigmoid", "probabilities")  # two names of the canvas's other view
_LAYOUTS = {
    **{view: {"canvas": QRectF(8, _TOP, 660, 560)} for view in ("canvas", *_CHARTS)},
    "loss": {"loss": QRectF(8, _TOP, 600, 370)},
    "landscape": {"landscape": QRectF(8, _TOP, 560, 500)},
    "step": {"step": QRectF(8, _TOP, 600, 420)},
    "roc": {"roc": QRectF(8, _TOP, 500, 440)},
    "matrix": {"matrix": QRectF(8, _TOP, 540, 440)},
    "all": {
        "canvas": QRectF(8, _TOP, 640, 600),
        "loss": QRectF(660, _TOP, 420, 235),
        "landscape": QRectF(660, 268, 420, 360),
    },
    "run": {"canvas": QRectF(8, _TOP, 520, 450), "loss": QRectF(536, _TOP, 376, 420)},
}


class Figure:
    """One view of a frame. Making it does the slow part, on any thread; the rest is for the GUI thread.

    Close it after painting, so that its plots are freed on the GUI thread too.
    """

    def __init__(self, view: str, frame: Frame) -> None:
        is_chart = view in _CHARTS or frame.view.probability_view
        self.frame = replace(frame, view=replace(frame.view, selection=NO_ROWS, probability_view=is_chart))
        self._view, self._layout = view, _LAYOUTS[view]
        self._prepared = {name: _PLOTS[name][1](self.frame, rect) for name, rect in self._layout.items()}
        self._plots: dict[str, Plot] = {}
        self._corner = reduce(QRectF.united, self._layout.values()).bottomRight().toPoint()

    @property
    def size(self) -> QSize:
        return QSize(self._corner.x() + _MARGIN, self._corner.y() + self._legend.height + _MARGIN)

    def close(self) -> None:
        while self._plots:
            self._plots.popitem()[1].deleteLater()

    def paint(self, painter: QPainter, moment: Frame | None = None) -> Resumable[None]:
        """Paints its frame, or another `moment` of the same runs."""
        frame, paper, size = moment or self.frame, theme.for_paper(), self.size
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(paper.surface))
        painter.setFont(paper.font(13))
        painter.setPen(QColor(paper.ink))
        painter.drawText(QRectF(0, 4, size.width(), _TOP), Qt.AlignmentFlag.AlignCenter, _caption(frame))
        self._legend.draw(painter, self._corner.y() + _MARGIN / 2)
        for name, rect in self._layout.items():
            if name not in self._plots:
                self._add_plot(name, rect)
                yield
            with theme.on_paper():
                if moment:
                    self._plots[name].show_frame(moment)
                self._plots[name].scene().render(painter, rect, QRectF(0, 0, rect.width(), rect.height()))
            yield

    def image(self, density: float, moment: Frame | None = None) -> Resumable[QImage]:
        image = QImage(self.size * density, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(density, density)
            yield from self.paint(painter, moment)
        return image

    @cached_property
    def _legend(self) -> Legend:
        """It names the compared runs that the plots show."""
        frame, paper = self.frame, theme.for_paper()
        has_runs = frame.compared_runs and self._view not in ("step", "roc", "matrix")
        runs = run_entries(frame, paper) if has_runs else []
        if runs and self._view == "landscape":
            runs = [runs[0], *(runs[index + 1] for index, _ in compared_on_surface(frame))]
        return Legend(runs, paper, self._corner.x() + _MARGIN)

    def _add_plot(self, name: str, rect: QRectF) -> None:
        with theme.on_paper():
            plot = self._plots[name] = _PLOTS[name][0](f"{name}_figure")
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            plot.setUpdatesEnabled(False)
            plot.resize(rect.size().toSize())
            plot.show()
            plot.show_frame(self.frame, *filter(None, [self._prepared.pop(name)]))
        for _ in range(2):  # no event loop lays it out, and the axis's width follows from the first pass
            plot.plotItem.layout.activate()


def completed(painting: Resumable[T]) -> T:
    while True:
        try:
            next(painting)
        except StopIteration as end:
            return cast(T, end.value)


def _points(frame: Frame, rect: QRectF) -> PreparedPoints:
    viewport = Viewport(frame.view.extent, rect.width(), rect.height())
    return PreparedPoints.of(frame, viewport, theme.for_paper())


def _caption(frame: Frame) -> str:
    if frame.recording is None:
        return ""
    loss = TEXT.number(frame.recording.loss[frame.iteration])
    if frame.is_live:
        return tr("Live fit: loss {loss}", loss=loss)
    solver = SOLVERS[frame.settings.solver].title
    caption = tr(
        "{solver}, iteration {iteration:,}: loss {loss}", solver=solver, iteration=frame.iteration, loss=loss
    )
    return tr("{name} (diverged)", name=caption) if frame.ending_status is Status.DIVERGED else caption
