"""The canvas as a plot of one frame. It takes no input, so exports and previews use it too."""

import re

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from lrgui.app.background.jobs import Jobs, Latest
from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.ui.canvas import captions
from lrgui.ui.canvas.model_painting import ModelPainter
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.plots.drawing import draw_caption
from lrgui.ui.plots.legend import draw_legend
from lrgui.ui.plots.plot import Layer, Plot, name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import class_text, tr
from lrgui.ui.view import Changed

_INLINE_ROWS = 20_000


class CanvasPlot(Plot):
    """Without `jobs` it is a figure, and does all of its work at once. A bare one has no equation."""

    def __init__(self, name: str, jobs: Jobs | None = None, *, bare: bool = False) -> None:
        self._is_bare = bare
        self.frame: Frame | None = None
        super().__init__(name, tr("Canvas"), tr("The points and the boundary"), figure=jobs is None)
        self.points: PreparedPoints | None = None
        self._spots: Floats | None = None  # of the points, as last painted
        self.hint = ""
        self._preparing = jobs and Latest(jobs, self, self._show_points)
        self._model_painter = ModelPainter(self.theme)
        self._equation: list[str] = []
        self._model = self.add_layer(self._paint_model)
        self._points = self.add_layer(self._paint_points, cached=True)
        self._marks = self.add_layer(self._paint_marks)
        self._footer = Layer(self, self._paint_equation, self.plotItem)
        self._source_changed, self._plane_changed, self._sides_changed = Changed(), Changed(), Changed()
        self._model_changed, self._equation_changed, self._footer_changed = Changed(), Changed(), Changed()

    def show_frame(self, frame: Frame, points: PreparedPoints | None = None) -> None:
        """A figure may be given its points ready made, from another thread."""
        self.frame, plane, view = frame, frame.plane, frame.view
        is_other_data = self._source_changed(frame.source, frame.dataset.feature_names, view.axes)
        if is_other_data and self._preparing:
            self._preparing.cancel()  # after an edit the old points stay a moment, but other data clears them
            self._show_points(None)
        self.points = points or self.points
        self.set_extent(view.extent)
        if self._plane_changed(plane) or is_other_data:
            names = [name_title(frame.dataset.feature_names[axis]) for axis in plane.axes]
            curve_title = name_title(f"P({class_text(frame.dataset, 1)})")
            self.set_titles(names[0], curve_title if plane.is_curve else names[1])
            if points is None:
                self._prepare_points()
        if self._sides_changed(frame.recording.is_test if frame.recording else None):
            self._points.update()
        if self._model_changed(
            frame.predictor, frame.cursor, frame.compared_runs, frame.settings, view, plane, self.hint
        ):
            self._model.update()
        self._show_equation(frame)

    def area_changed(self) -> None:
        if self.frame:
            self._show_equation(self.frame)
            self._place_footer()
            if self.points is None or (self.points.grid.extent and not self.is_figure):
                self._prepare_points()

    def _prepare_points(self) -> None:
        assert self.frame is not None
        plane, viewport, theme = self.frame.plane, self.area, self.theme
        if self._preparing:
            self._preparing.request(
                lambda task: PreparedPoints.prepare(plane, viewport, theme),
                inline=len(plane.dataset) <= _INLINE_ROWS,
            )
        else:
            self._show_points(PreparedPoints.prepare(plane, viewport, theme))

    def _show_points(self, points: PreparedPoints | None) -> None:
        self.points = points
        self._points.update()

    def _show_equation(self, frame: Frame) -> None:
        width = self.width() / self.theme.scale
        if self._is_bare or not self._equation_changed(frame.predictor, frame.dataset, width):
            return
        before, self._equation = self._equation, captions.equation_lines(frame, width)
        if self._equation != before:
            self._footer.update()
            self.setAccessibleDescription(re.sub("<.*?>|&.*?;", " ", " ".join(self._equation)))
        settings = frame.settings
        has_notes = frame.plane.is_slice or (settings.degree > 1 and settings.standardize)
        if self._footer_changed(has_notes):
            self.set_margins(bottom=(48 if has_notes else 30) * self.theme.scale)
            self._place_footer()

    def _place_footer(self) -> None:
        height, whole = self.plotItem.layout.getContentsMargins()[3], self.plotItem.rect()
        self._footer.setRect(QRectF(0, whole.height() - height + 2, whole.width(), height - 2))

    def _paint_model(self, painter: QPainter, viewport: Viewport) -> None:
        if self.frame:
            self._model_painter.shade(painter, viewport, self.frame)
            if not (self.points and self.points.density):
                self._model_painter.draw_lines(painter, viewport, self.frame)

    def _paint_points(self, painter: QPainter, viewport: Viewport) -> None:
        if self.points and self.frame:
            recording, shown = self.frame.recording, self.points.grid.plane.dataset
            is_test = recording.is_test if recording and len(recording.dataset) == len(shown) else None
            self.points.paint(painter, viewport, self.theme, is_test)
            self._spots = self.points.spots(viewport)

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        if self.frame is None:
            return
        theme = self.theme
        if (
            self.points and self.points.density
        ):  # lines go beneath markers, but a density image would hide them
            self._model_painter.draw_lines(painter, viewport, self.frame)
        if self.points:
            self.points.paint_marks(painter, viewport, theme, self.frame)
        entries = captions.legend_entries(self.frame, theme, always=self.is_figure)
        draw_legend(painter, viewport, theme, entries, avoid=self._spots)
        if self.hint:
            painter.setFont(theme.font(13))
            top = 32 * theme.scale if len(self.frame.dataset) else viewport.height / 2
            center, width = QPointF(viewport.width / 2, top), min(viewport.width - 50, 400 * theme.scale)
            draw_caption(painter, self.hint, center, theme.ink, theme.surface, width)
        painter.setPen(QColor(theme.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(viewport.rect)

    def _paint_equation(self, painter: QPainter, viewport: Viewport) -> None:
        captions.draw_equation(painter, self._footer.rect(), self._equation, self.theme)
