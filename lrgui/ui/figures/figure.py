"""Plots laid out for export. They are the window's own, built again off screen."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple, TypeVar, cast

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.explain.equation import TEXT
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.ui import theme
from lrgui.ui.canvas.plot import CanvasPlot, ProbabilityPlot
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.panels.landscape.framing import compared_on_surface
from lrgui.ui.panels.landscape.plot import LandscapePlot
from lrgui.ui.panels.landscape.sampling import LandscapeSample, figure_sample
from lrgui.ui.panels.landscape.step_plot import StepPicture, StepPlot
from lrgui.ui.panels.scores.matrix_plot import MatrixPlot
from lrgui.ui.panels.scores.roc import RocPlot
from lrgui.ui.panels.scores.tables import Scored
from lrgui.ui.plots.legend import Entry, FigureLegend
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr

T = TypeVar("T")
Resumable = Generator[None, None, T]  # GUI-thread work that yields, so that the window stays responsive
Layout = dict[str, QRectF]

# Each plot's class, and the field of FigureData that it is shown with.
_PLOTS: dict[str, tuple[Callable[[str], Plot], str | None]] = {
    "canvas": (CanvasPlot, "points"),
    "sigmoid": (ProbabilityPlot, None),
    "loss": (LossPlot, None),
    "landscape": (LandscapePlot, "landscape"),
    "step": (StepPlot, "step"),
    "roc": (RocPlot, "scores"),
    "matrix": (MatrixPlot, "scores"),
}
_TOP, _MARGIN = 28, 8
LAYOUTS: dict[str, Layout] = {
    "canvas": {"canvas": QRectF(8, _TOP, 660, 560)},
    "sigmoid": {"sigmoid": QRectF(8, _TOP, 660, 560)},
    "probabilities": {"sigmoid": QRectF(8, _TOP, 660, 560)},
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


class FigureData(NamedTuple):
    """The slow part of a figure, which any thread can do."""

    points: PreparedPoints | None
    landscape: LandscapeSample | None
    runs: Sequence[Entry]
    scores: Scored | None = None
    step: StepPicture | None = None

    @classmethod
    def of(cls, frame: Frame, layout: Layout) -> "FigureData":
        points = None
        if "canvas" in layout:
            viewport = Viewport(frame.view.extent, layout["canvas"].width(), layout["canvas"].height())
            points = PreparedPoints.prepare(frame.plane, viewport, theme.for_paper())
        if "step" in layout:
            return cls(None, None, [], step=StepPicture.of(frame))
        if "roc" in layout or "matrix" in layout:
            return cls(None, None, [], Scored.of(frame))
        runs = run_entries(frame, theme.for_paper()) if frame.compared_runs else []
        if runs and set(layout) == {"landscape"}:
            runs = [runs[0], *(runs[index + 1] for index, _ in compared_on_surface(frame))]
        return cls(points, figure_sample(frame) if "landscape" in layout else None, runs)


class Figure:
    """Use it as a context manager, so that its plots are freed on the GUI thread."""

    def __init__(self, layout: Layout, prepared: FigureData) -> None:
        self._layout, self._prepared = layout, prepared
        self._plots: dict[str, Plot] = {}
        whole = reduce(QRectF.united, layout.values())
        width = round(whole.right()) + _MARGIN
        self._legend = FigureLegend(prepared.runs, theme.for_paper(), width)
        self.size = QSize(width, round(whole.bottom()) + self._legend.height + _MARGIN)

    def __enter__(self) -> "Figure":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._plots:
            self._plots.popitem()[1].deleteLater()

    def paint(self, painter: QPainter, frame: Frame) -> Resumable[None]:
        frame, paper = replace(frame, view=replace(frame.view, selection=NO_ROWS)), theme.for_paper()
        painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), QColor(paper.surface))
        painter.setFont(paper.font(13))
        painter.setPen(QColor(paper.ink))
        painter.drawText(QRectF(0, 4, self.size.width(), _TOP), Qt.AlignmentFlag.AlignCenter, _caption(frame))
        self._legend.draw(painter, self.size.height() - self._legend.height - _MARGIN / 2)
        for name, rect in self._layout.items():
            is_new, (_, field) = name not in self._plots, _PLOTS[name]
            with theme.on_paper():
                plot = self._plots[name] = _off_screen(name, rect) if is_new else self._plots[name]
                plot.show_frame(frame, *[getattr(self._prepared, field)] if field else [])
            if is_new:
                plot.settle_layout()
                yield
            with theme.on_paper():
                plot.scene().render(painter, rect, QRectF(0, 0, rect.width(), rect.height()))
            yield

    def image(self, frame: Frame, density: float) -> Resumable[QImage]:
        image = QImage(self.size * density, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(density, density)
            yield from self.paint(painter, frame)
        return image


def completed(painting: Resumable[T]) -> T:
    while True:
        try:
            next(painting)
        except StopIteration as end:
            return cast(T, end.value)


def _off_screen(name: str, rect: QRectF) -> Plot:
    plot = _PLOTS[name][0](f"{name}_figure")
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    plot.setUpdatesEnabled(False)
    plot.resize(rect.size().toSize())
    plot.show()
    return plot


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
