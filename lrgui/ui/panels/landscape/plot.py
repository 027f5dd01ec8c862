"""The landscape as a plot."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.ui.panels.landscape import captions, painting
from lrgui.ui.panels.landscape.framing import Square, axes_of, square_for
from lrgui.ui.panels.landscape.sampling import (
    LandscapeSample,
    LandscapeSampler,
    is_same_surface,
    needs_solver,
)
from lrgui.ui.plots.drawing import draw_caption, draw_line
from lrgui.ui.plots.legend import Entry, draw_legend
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import focus_canvas


class LandscapePlot(Plot):
    """Without a workspace it is a figure, and does all of its work at once."""

    described = Signal(str)

    def __init__(self, name: str, workspace: Workspace | None = None) -> None:
        self._frame: Frame | None = None  # the latest with a recording
        tip = tr(
            "The loss over two weights: the deeper the shade, the higher. The path and the next step's "
            "arrow show how these two move. Click to start from there."
        )
        super().__init__(name, tr("Loss landscape"), tip, figure=workspace is None)
        self.sample: LandscapeSample | None = None
        self._drawn: Frame | None = None  # the latest that lies on the sample's surface
        self._workspace, self._sampler = workspace, LandscapeSampler()
        self._sampling = workspace and Latest(workspace.jobs, self, self._show_sample)
        self._square: Square | None = None
        self._contours = self.add_layer(self._paint_contours, cached=True)
        self._marks = self.add_layer(self._paint_marks)
        self._source_changed, self._run_changed, self._request_changed = Changed(), Changed(), Changed()
        self.getAxis("left").fix_width(58, most_letters=5)  # or new ticks would reshape the plot
        if workspace:
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def show_frame(self, frame: Frame, prepared: LandscapeSample | None = None) -> None:
        run = frame.recording
        if self._source_changed(frame.source, frame.dataset.feature_names, frame.dataset.can_train):
            self._forget()  # after an edit the old contours stay a moment, but other data clears them
        if run is None:
            return
        if prepared and not self.sample and is_same_surface(prepared.frame, frame):
            self._frame, self._square = frame, prepared.contour_map.square
            self._sampler.resume(prepared)
            self._show_sample(prepared)
        if self._run_changed(
            run, frame.compared_runs, frame.cursor, frame.is_playing, frame.is_live, axes_of(frame)
        ):
            self._frame, self._square = frame, square_for(frame, self._square)
            self._request()
            self._update_marks()

    def area_changed(self) -> None:
        if self._frame and self.sample:
            self.set_extent(self.sample.contour_map.square.extent(*self.area[1:]))
        self._request()

    def next_spot(self) -> Floats | None:
        """Where the arrow points."""
        frame, sample = self._drawn, self._present_sample()
        if frame is None or frame.recording is None or frame.is_live:
            return None
        if frame.iteration < frame.recording.last:
            return frame.recording.weights[frame.iteration + 1, list(axes_of(frame))]
        return (
            None if not sample or sample.next_weights is None else sample.next_weights[list(axes_of(frame))]
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focus_canvas(self)
        spot, workspace, sample = self.spot(event), self._workspace, self.sample
        if not (workspace and sample and self._drawn is self._frame):
            return
        if event.button() == Qt.MouseButton.LeftButton and self.area.rect.contains(spot):
            pixel = (self.area.extent.right - self.area.extent.left) / self.area.width
            place = np.array(
                [round(value, -math.floor(math.log10(pixel))) for value in self.area.value(spot)]
            )
            with workspace.attempt():
                workspace.update_settings(start=sample.contour_map.surface.weights_at(place).tolist())
                if workspace.runs.is_live:
                    workspace.runs.set_live(False)

    def _forget(self) -> None:
        if self._sampling:
            self._sampling.cancel()
        self._frame = self._drawn = self._square = self.sample = None
        self._run_changed, self._request_changed = Changed(), Changed()
        self.described.emit("")
        self._contours.update()
        self._marks.update()

    def _request(self) -> None:
        frame, square, shape, sampler = self._frame, self._square, self.area[1:], self._sampler
        if frame is None or square is None:
            return
        step = _step_of(frame) if needs_solver(frame) else None
        if not self._request_changed(
            frame.dataset, frame.settings.model, axes_of(frame), square, shape, step
        ):
            return
        if self._sampling:
            self._sampling.request(lambda task: sampler.sample(frame, square, shape))
        else:
            self._show_sample(sampler.sample(frame, square, shape))

    def _show_sample(self, sample: LandscapeSample) -> None:
        before, self.sample = self.sample, sample
        if before is None or before.contour_map is not sample.contour_map:
            run, surface = sample.frame.recording, sample.contour_map.surface
            assert run is not None
            self.set_titles(*(captions.axis_title(run, index) for index in surface.axes))
            self.set_extent(sample.contour_map.square.extent(*self.area[1:]))
            self.described.emit(captions.description(surface))
            self._contours.update()
        self._drawn = sample.frame
        self._update_marks()

    def _update_marks(self) -> None:
        if self.sample and self._frame and is_same_surface(self.sample.frame, self._frame):
            self._drawn = self._frame
        self._marks.update()

    def _present_sample(self) -> LandscapeSample | None:
        """The sample, if its arrow and ellipse are those of the step on screen."""
        sample, frame = self.sample, self._drawn
        return sample if sample and frame and _step_of(sample.frame) == _step_of(frame) else None

    def _paint_contours(self, painter: QPainter, viewport: Viewport) -> None:
        if self.sample:
            painting.paint_contours(painter, viewport, self.theme, self.sample.contour_map)

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        frame, theme, present = self._drawn, self.theme, self._present_sample()
        if not (frame and frame.recording and self.sample):
            if self._workspace and not self._workspace.frame.dataset.can_train:
                self._paint_note(painter, tr("Add points of both colors to see the landscape."), 0.5)
            return
        painter.setClipRect(viewport.rect, Qt.ClipOperation.IntersectClip)
        surface, entries = self.sample.contour_map.surface, list[Entry]()
        if present and present.ellipse is not None:
            draw_line(painter, painting.pixels(viewport, present.ellipse), painting.ellipse_pen(theme))
            entries.append((painting.ellipse_pen(theme), tr("Newton's model")))
        painting.paint_paths(painter, viewport, theme, frame)
        if surface.is_optimum:
            painting.star(theme).draw(painter, *viewport.pixels(*surface.center[:, None])[0])
            entries.append((painting.star(theme), tr("optimum")))
        if (ahead := self.next_spot()) is not None:
            current = frame.recording.weights[frame.iteration, surface.axes]
            painting.paint_arrow(painter, theme, *painting.pixels(viewport, np.array([current, ahead])))
            entries.append((painting.arrow_pen(theme), tr("next step")))
        if self.is_figure:
            path: list[Entry] = [] if frame.compared_runs else [(painting.path_pen(theme), tr("path"))]
            draw_legend(painter, viewport, theme, path + entries)
            self._paint_note(painter, captions.description(surface), 1 - 24 * theme.scale / viewport.height)
        elif present and present.ellipse is not None:
            draw_legend(painter, viewport, theme, entries[:1])

    def _paint_note(self, painter: QPainter, text: str, depth: float) -> None:
        _, width, height = self.area
        painter.setFont(self.theme.font(11.5))
        place = QPointF(width / 2, depth * height)
        draw_caption(painter, text, place, self.theme.muted, self.theme.surface, width - 30)


def _step_of(frame: Frame) -> tuple[object, ...]:
    """Equal for frames that have the same next step."""
    run = frame.recording
    assert run is not None
    weights = run.weights[frame.iteration].tobytes()
    return frame.dataset, run.settings, frame.iteration, weights, frame.iteration == run.last, frame.is_live
