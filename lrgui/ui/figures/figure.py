"""Plots laid out for export. They are the window's own, built again off screen."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, TypeVar, cast

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.common.messages import InputError
from lrgui.explain.equation import TEXT
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Status
from lrgui.ui import theme
from lrgui.ui.canvas.plot import CanvasPlot
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.figures.views import VIEWS
from lrgui.ui.loss.plot import LossPlot
from lrgui.ui.loss.weights_plot import WeightsPlot
from lrgui.ui.panels.landscape.framing import compared_on_surface, has_plane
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
from lrgui.ui.results.frames import as_on_page
from lrgui.ui.results.plots.base import FitPlot
from lrgui.ui.results.plots.calibration import CalibrationPlot
from lrgui.ui.results.plots.effect import EffectPlot
from lrgui.ui.results.plots.profile import ProfilePlot
from lrgui.ui.results.plots.residuals import ResidualPlot
from lrgui.ui.translation import tr, words

T = TypeVar("T")
Resumable = Generator[None, None, T]  # GUI-thread work that yields, so that the window stays responsive

# Each plot's class, and what makes the slow part that its `show_frame` takes.
_PLOTS: dict[str, tuple[Callable[[str], Plot], Callable[[Frame], Any] | None]] = {
    "canvas": (CanvasPlot, None),  # see `_prepare`
    "loss": (LossPlot, None),
    "weights": (WeightsPlot, None),
    "landscape": (LandscapePlot, lambda frame: has_plane(frame) and LandscapeSample.of(frame)),
    "step": (StepPlot, StepPicture.of),
    "roc": (RocPlot, Scored.of),
    "matrix": (MatrixPlot, Scored.of),
    "effect": (EffectPlot, EffectPlot.prepare),
    "profile": (ProfilePlot, ProfilePlot.prepare),
    "calibration": (CalibrationPlot, CalibrationPlot.prepare),
    "residuals": (ResidualPlot, ResidualPlot.prepare),
}
_OF_THE_BEST_FIT = ("effect", "profile", "calibration", "residuals")
_OF_THE_PAGES_MODEL = ("roc", "matrix")
_TOP, _MARGIN, _NOTE_HEIGHT = 28, 8, 36
_CHARTS = ("sigmoid", "probabilities")  # two names of the canvas's other view
_LAYOUTS = {
    **{view: {"canvas": QRectF(8, _TOP, 660, 560)} for view in ("canvas", *_CHARTS)},
    "loss": {"loss": QRectF(8, _TOP, 600, 370)},
    "weights": {"weights": QRectF(8, _TOP, 640, 400)},
    "landscape": {"landscape": QRectF(8, _TOP, 560, 500)},
    "step": {"step": QRectF(8, _TOP, 600, 420)},
    **{view: {view: QRectF(8, _TOP, 460, 340)} for view in ("roc", *_OF_THE_BEST_FIT)},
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
        if view in _OF_THE_BEST_FIT and not frame.dataset.can_train:
            raise InputError("This picture needs points of two classes.")
        frame = as_on_page(frame) if view in _OF_THE_PAGES_MODEL else frame
        self._has_note = view in _OF_THE_BEST_FIT + _OF_THE_PAGES_MODEL
        is_chart = view in _CHARTS or frame.view.probability_view
        self.frame = replace(frame, view=replace(frame.view, selection=NO_ROWS, probability_view=is_chart))
        self._view, self._layout = view, _LAYOUTS[view]
        self._prepared = {name: _prepare(name, self.frame, rect) for name, rect in self._layout.items()}
        self.title = ""  # known once it is painted
        self._plots: dict[str, Plot] = {}
        self._corner = reduce(QRectF.united, self._layout.values()).bottomRight().toPoint()

    @property
    def size(self) -> QSize:
        below = _NOTE_HEIGHT if self._has_note else self._legend.height
        return QSize(self._corner.x() + _MARGIN, self._corner.y() + below + _MARGIN)

    def close(self) -> None:
        while self._plots:
            self._plots.popitem()[1].deleteLater()

    def paint(self, painter: QPainter, moment: Frame | None = None) -> Resumable[None]:
        """Paints its frame, or another `moment` of the same runs."""
        frame, paper, size = moment or self.frame, theme.for_paper(), self.size
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor(paper.surface))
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
        self._write_words(painter, frame)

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
        has_runs = frame.compared_runs and self._view not in ("weights", "step") and not self._has_note
        runs = run_entries(frame, paper) if has_runs else []
        if runs and self._view == "landscape":
            runs = [runs[0], *(runs[index + 1] for index, _ in compared_on_surface(frame))]
        if runs and "canvas" in self._layout and len(self._layout) == 1:
            runs = [runs[place] for place, run in enumerate(frame.runs) if frame.plane.can_show(run.dataset)]
        return Legend(runs, paper, self._corner.x() + _MARGIN)

    def _write_words(self, painter: QPainter, frame: Frame) -> None:
        paper, plot = theme.for_paper(), self._plots.get(self._view)
        width, center = self.size.width() - 2 * _MARGIN, Qt.AlignmentFlag.AlignCenter
        if isinstance(plot, FitPlot):
            title, note = plot.title, plot.note
        elif isinstance(plot, RocPlot | MatrixPlot):
            title, note = plot.title, _moment(frame)
        else:
            title, note = _run_title(self._view, frame), ""
        self.title = title
        painter.setFont(paper.font(13))
        painter.setPen(QColor(paper.ink))
        title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(QRectF(_MARGIN, 4, width, _TOP), center, title)
        painter.setFont(paper.font(11.5))
        painter.setPen(QColor(paper.muted))
        painter.drawText(
            QRectF(_MARGIN, self._corner.y(), width, _NOTE_HEIGHT), center | Qt.TextFlag.TextWordWrap, note
        )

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


def _prepare(name: str, frame: Frame, rect: QRectF) -> Any:
    if name == "canvas":  # the only slow part that depends on the plot's size
        return PreparedPoints.of(
            frame, Viewport(frame.view.extent, rect.width(), rect.height()), theme.for_paper()
        )
    prepare = _PLOTS[name][1]
    return prepare and prepare(frame)


def _run_title(view: str, frame: Frame) -> str:
    """What it shows, and of which moment of the run."""
    if view not in ("canvas", "run", "all", *_CHARTS):
        subject = words(VIEWS[view])
    elif frame.shows_probabilities:
        subject = tr("Each point's probability")
    else:
        subject = tr("The fitted curve") if frame.plane.is_curve else tr("The boundary")
    if frame.recording is None:
        return tr("Points") if "canvas" in _LAYOUTS[view] else subject
    loss = TEXT.number(frame.recording.loss[frame.iteration])
    title = tr("{subject}. {moment}: loss {loss}", subject=subject, moment=_moment(frame), loss=loss)
    return tr("{name} (diverged)", name=title) if frame.ending_status is Status.DIVERGED else title


def _moment(frame: Frame) -> str:
    if frame.recording is None:
        return ""
    if frame.is_live:
        optimum = frame.recording.optimum
        return tr("A lightly penalized fit") if optimum and optimum.separable else tr("The best fit")
    solver = SOLVERS[frame.settings.solver].title
    return tr("{solver}, iteration {iteration:,}", solver=solver, iteration=frame.iteration)
