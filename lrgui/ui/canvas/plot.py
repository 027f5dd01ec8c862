"""The canvas as a plot of one frame. It takes no input, so exports and previews use it too."""

import re

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from lrgui.app.background.jobs import Jobs, Latest
from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats, Rows
from lrgui.explain.density import MAX_MARKERS
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers import SOLVERS
from lrgui.ui.canvas import captions
from lrgui.ui.canvas.charts import Chart, Ticks, chart_of
from lrgui.ui.canvas.equation import draw_equation, equation_height, equation_lines
from lrgui.ui.canvas.model_painting import ModelPainter
from lrgui.ui.canvas.other_samples import OtherSamples
from lrgui.ui.canvas.points_painting import PreparedPoints, is_visible
from lrgui.ui.plots.drawing import draw_caption
from lrgui.ui.plots.markers import Marker, solid_marker
from lrgui.ui.plots.plot import Layer, Plot, name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import class_text, tr
from lrgui.ui.view import NUMBERS_MILLISECONDS, Throttle, on_change

_INLINE_ROWS = 20_000


class CanvasPlot(Plot):
    """The points and the model, in layers. Without `jobs` it is a figure, and does all its work at once.

    A `bare` one has no equation, and a legend of the classes alone.
    """

    def __init__(self, name: str, jobs: Jobs | None = None, *, bare: bool = False) -> None:
        self._is_bare = bare
        self.has_buttons = jobs is not None  # that name the classes
        self.frame: Frame | None = None
        super().__init__(name, tr("Canvas"), tr("The points and the boundary"), figure=jobs is None)
        self.points: PreparedPoints | None = None
        self.chart: Chart | None = None  # None: the points stand at their features
        self.hint = ""
        self._preparing = jobs and Latest(jobs, self, self._show_points)
        self._model_painter = ModelPainter(self.theme)
        self._equation: list[str] = []
        model = "frame.predictor", "frame.positions", "frame.plane", "frame.view", "frame.checked", "points"
        self.add_layer(self._paint_model, *model)
        self._other_samples = OtherSamples(self, jobs)
        markers = "points", "frame.recording.is_test", "frame.view.loss_sizes", "_moving_model"
        self.add_layer(self._paint_points, *markers, cached=True)
        self.add_layer(self._paint_marks, *model, "frame.is_live", "hint")
        self._footer = Layer(self, self._paint_equation, self.plotItem, "_equation")
        self._captions_throttle = Throttle(self, self._show_captions)

    def show_frame(self, frame: Frame, prepared: PreparedPoints | None = None) -> None:
        """A figure may be given its points ready made, from another thread."""
        self.frame, is_chart = frame, frame.shows_probabilities
        self._clear_for_other_data(frame)
        self.points = prepared or self.points
        if is_chart:  # a chart's axes follow its points
            self._follow_points(frame)
        self.chart = chart_of(frame, self.points, self.theme) if is_chart and self.points else None
        self._show_axes(frame, self.chart)
        self._follow_points(frame)
        self._other_samples.show_frame(frame)
        self._hurry_captions(frame)
        self._captions_throttle.request(
            NUMBERS_MILLISECONDS if frame.is_playing and not self.is_figure else 0
        )
        self.refresh()

    def area_changed(self) -> None:
        if self.frame:
            self._show_captions()
            self._other_samples.show_frame(self.frame)
            follows_the_view = self.points is None or (self.points.grid.extent and not self.is_figure)
            if follows_the_view and not self.frame.shows_probabilities:
                self._prepare_points()

    def marker_spots(self) -> Floats:
        """The pixels of the points that have markers. In a chart they are NaN until there is a model."""
        assert self.frame and self.points
        points, predictor = self.points, self.frame.predictor
        if self.chart and predictor:
            return self.chart.spots(self.area, points.grid.marked, points.scores(predictor))
        return self.area.pixels(*points.places) * (np.nan if self.chart else 1)

    def spots_of(self, rows: Rows) -> Floats:
        """The same for any rows of the frame's dataset."""
        frame = self.frame
        assert frame is not None
        if self.chart and frame.predictor:
            return self.chart.spots(self.area, rows, frame.predictor.scores(frame.dataset.x[rows]))
        return self.area.pixels(*frame.plane.coordinates(rows)) * (np.nan if self.chart else 1)

    @property
    def _moving_model(self) -> Predictor | None:
        """The model, if the markers follow it. Otherwise they are painted just once."""
        frame = self.frame
        return frame.predictor if frame and (self.chart or frame.view.loss_sizes) else None

    @on_change("source", "dataset.feature_names", "view.axes", "shows_probabilities")
    def _clear_for_other_data(self, frame: Frame) -> None:
        """After an edit the old points stay a moment, but other data clears them."""
        if self._preparing:
            self._preparing.cancel()
            self.points = None

    @on_change("source", "plane", "shows_probabilities")
    def _follow_points(self, frame: Frame) -> None:
        if not (self.is_figure and self.points and self.points.grid.plane == frame.plane):
            self._prepare_points()

    @on_change("plane", "classes", "settings", "view")
    def _hurry_captions(self, frame: Frame) -> None:
        """Only the numbers of a run may wait, and not what the user has changed."""
        self._captions_throttle.request(0)

    @on_change("plane", "classes", "view.extent")
    def _show_axes(self, frame: Frame, chart: Chart | None) -> None:
        plane = frame.plane
        ticks: list[Ticks] = [list(enumerate(levels)) or None for levels in plane.levels]
        titles = [name_title(frame.dataset.feature_names[axis]) for axis in plane.axes]
        if plane.is_curve:
            second = class_text(frame.dataset, frame.classes[1])
            titles.append(name_title(f"P({second})") if len(frame.classes) == 2 else tr("probability"))
        for side, names in zip(("bottom", "left"), chart.ticks if chart else ticks, strict=True):
            self.getAxis(side).name_ticks(names)
            if self.getAxis(side).isVisible() != (has_axes := not chart or chart.has_axes):
                self.showAxis(side, has_axes)
        self.set_extent(chart.extent if chart else frame.view.extent)
        self.set_titles(*(chart.titles if chart else titles))

    def _prepare_points(self) -> None:
        assert self.frame is not None
        frame, viewport, theme = self.frame, self.area, self.theme
        if self._preparing:
            is_quick = len(frame.dataset) <= _INLINE_ROWS or frame.shows_probabilities
            self._preparing.request(lambda: PreparedPoints.of(frame, viewport, theme), inline=is_quick)
        else:
            self._show_points(PreparedPoints.of(frame, viewport, theme))

    def _show_points(self, points: PreparedPoints | None) -> None:
        self.points = points
        self.refresh()

    def _show_captions(self) -> None:
        """The legend above the plot and the equation under it, where they cover no point."""
        frame, theme, whole = self.frame, self.theme, self.plotItem.rect()
        assert frame is not None
        self.show_legend(
            captions.legend_entries(
                frame, theme, is_figure=self.is_figure, has_buttons=self.has_buttons, bare=self._is_bare
            )
        )
        if not self._is_bare:
            self._write_equation(frame, whole.width())
            height = equation_height(frame, theme)
            self.set_margins(bottom=height + 2)
            self._footer.setRect(QRectF(0, whole.height() - height, whole.width(), height))

    @on_change("predictor", "dataset", "view")
    def _write_equation(self, frame: Frame, width: float) -> None:
        self._equation = equation_lines(frame, width / self.theme.scale, self.chart, self.points)
        self._footer.refresh()
        self.setAccessibleDescription(re.sub("<.*?>|&.*?;", " ", " ".join(self._equation)))

    def _paint_model(self, painter: QPainter, viewport: Viewport) -> None:
        if self.chart and self.points:
            self.chart.paint(painter, viewport, self.marker_spots(), self.points.marked.y)
        elif self.frame:
            self._model_painter.shade(painter, viewport, self.frame)
            if not (self.points and self.points.density):
                self._model_painter.draw_lines(painter, viewport, self.frame)
        if self.frame and self.points and self.frame.view.rings:  # over the markers, many would be a blot
            self.points.paint_rings(painter, viewport, self.frame, self.marker_spots())

    def _paint_points(self, painter: QPainter, viewport: Viewport) -> None:
        if self.points and self.frame:
            self.points.paint(painter, viewport, self.frame, self.marker_spots())

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        frame, points, theme = self.frame, self.points, self.theme
        if frame and points:
            if points.density:  # lines go beneath markers, but a density image would hide them
                self._model_painter.draw_lines(painter, viewport, frame)
            run, is_stepping = frame.recording, not (frame.is_live or frame.ending_status)
            if run and is_stepping and SOLVERS[run.settings.solver].uses_batches:
                glow = solid_marker(2.2 * points.radius, "#70" + theme.warning[1:])
                self._mark(painter, run.batch_at(frame.iteration), glow)
            self._mark(painter, frame.view.selection, Marker(2.7 * points.radius, None, theme.accent, 2.5))
        if frame and self.hint:
            painter.setFont(theme.font(13))
            y = 32 * theme.scale if len(frame.dataset) else viewport.height / 2
            width = min(viewport.width - 50, 400 * theme.scale)
            draw_caption(painter, self.hint, QPointF(viewport.width / 2, y), theme.ink, theme.surface, width)
        if not self.chart or self.chart.has_axes:
            painter.setPen(QColor(theme.border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(viewport.rect)

    def _mark(self, painter: QPainter, rows: Rows, marker: Marker) -> None:
        if len(rows):
            spots = self.spots_of(rows[:MAX_MARKERS])
            marker.draw_all(painter, spots[is_visible(spots, self.area)])

    def _paint_equation(self, painter: QPainter, viewport: Viewport) -> None:
        draw_equation(painter, self._footer.rect(), self._equation, self.theme)
