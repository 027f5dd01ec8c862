"""The landscape as a plot."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.explain.landscape.weight_plane import Axes
from lrgui.explain.plane import Extent
from lrgui.ui.panels.landscape import captions, painting
from lrgui.ui.panels.landscape.framing import (
    axes_of,
    compared_on_surface,
    has_plane,
    plane_key,
    square_for,
    step_key,
    surface_key,
)
from lrgui.ui.panels.landscape.sampling import LandscapeSample, has_ellipse, needs_solver
from lrgui.ui.plots.legend import Entry
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import forget_inputs, on_change


class LandscapePlot(Plot):
    """Contours and paths. Without a workspace it is a figure, and does all of its work at once."""

    described = Signal(str)

    def __init__(self, name: str, workspace: Workspace | None = None) -> None:
        self._frame: Frame | None = None  # the latest with a recording
        tip = tr(
            "The loss over a plane of weights: the deeper the shade, the higher. The line is the path, "
            "and the arrow the next step. Click to start from there."
        )
        super().__init__(name, tr("Loss landscape"), tip, figure=workspace is None)
        self.sample: LandscapeSample | None = None
        self._drawn: Frame | None = None  # the latest that lies on the sample's surface
        self._workspace = workspace
        self._sampling = workspace and Latest(workspace.jobs, self, self._show_sample)
        self.add_layer(
            self._paint_contours, "sample.contour_map.extent", "sample.contour_map.surface", cached=True
        )
        self.add_layer(self._paint_marks, "_drawn", "sample.frame", "sample.contour_map.surface", "_note")
        self._note = ""
        self.getAxis("left").fix_width(58, most_letters=5)  # or new ticks would reshape the plot
        if workspace:
            self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def show_frame(self, frame: Frame, prepared: LandscapeSample | None = None) -> None:
        self._clear_for_other_data(frame, bool(frame.recording) and not has_plane(frame))
        if self.sample and self.sample.frame.dataset is not frame.dataset:
            self.sample = self.sample._replace(problem=None)  # frees its memory before the next one is built
        if prepared:
            self._frame = frame
            self._show_sample(prepared)
        if has_plane(frame):
            self._show_runs(frame, axes_of(frame))

    @on_change("runs", "cursor", "is_playing", "is_live")
    def _show_runs(self, frame: Frame, axes: Axes) -> None:
        self._frame = frame
        self._request()
        self._update_marks()

    def area_changed(self) -> None:
        if self._frame and self.sample:
            self.set_extent(self.sample.contour_map.square.extent(*self.area[1:]))
        self._request()

    def next_spot(self) -> Floats | None:
        """Where the arrow points."""
        frame, present = self._drawn, self._present_sample()
        if not (frame and (run := frame.recording) and self.sample) or frame.is_live:
            return None
        ahead = run.weights[frame.iteration + 1] if frame.iteration < run.last else present and present.ahead
        return None if ahead is None else self.sample.plane.spots_of(ahead)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        spot, workspace, sample = self.spot_at(event.position()), self._workspace, self.sample
        if not (workspace and sample and self._drawn is self._frame):
            return
        if event.button() == Qt.MouseButton.LeftButton and self.area.rect.contains(spot):
            pixel = (self.area.extent.right - self.area.extent.left) / self.area.width
            decimals = -math.floor(math.log10(pixel))
            place = np.array([round(value, decimals) for value in self.area.value(spot)])
            with workspace.attempt():
                workspace.update_settings(start=sample.plane.weights_at(place).tolist())
                if workspace.runs.is_live:
                    workspace.runs.set_live(False)

    @on_change("source", "dataset.feature_names", "dataset.can_train")
    def _clear_for_other_data(self, frame: Frame, has_one_weight: bool) -> None:
        """After an edit the old contours stay a moment, but other data clears them."""
        if self._sampling:
            self._sampling.cancel()
        self._frame = self._drawn = self.sample = None
        forget_inputs(self)
        self._note = "" if frame.dataset.can_train else tr("Add points of both colors to see the landscape.")
        if has_one_weight:
            self._note = tr("The model has only an intercept, and a landscape takes two weights.")
        self.set_titles("", "")
        self.set_extent(Extent(-1, 1, -1, 1))
        self.described.emit("")
        self.refresh()

    def _request(self) -> None:
        frame, last, shape = self._frame, self.sample, self.area[1:]
        if frame is None:
            return
        square = None  # until the plane is known
        if last and plane_key(last.frame) == plane_key(frame):
            square = square_for(frame, last.plane, last.contour_map.square)
        step = needs_solver(frame) and step_key(frame)
        self._sample_anew(frame, plane_key(frame), square, shape, step, last and last.contour_map.extent)

    @on_change("dataset")
    def _sample_anew(self, frame: Frame, *subject: object) -> None:
        last, shape = self.sample, self.area[1:]
        if self._sampling:
            self._sampling.request(lambda: LandscapeSample.of(frame, shape, last))
        else:
            self._show_sample(LandscapeSample.of(frame, shape, last))

    def _show_sample(self, sample: LandscapeSample) -> None:
        before, self.sample, self._drawn = self.sample, sample, sample.frame
        if before is None or before.contour_map is not sample.contour_map:
            assert sample.frame.recording is not None
            self.set_titles(*captions.axis_titles(sample.frame.recording, sample.plane.axes))
            self.set_extent(sample.contour_map.square.extent(*self.area[1:]))
            self.described.emit(captions.description(sample.contour_map.surface))
            self._request()  # the path may have left this square meanwhile
        self._update_marks()

    def _update_marks(self) -> None:
        if self.sample and self._frame and surface_key(self.sample.frame) == surface_key(self._frame):
            self._drawn = self._frame
        self.show_legend(self._named_marks())
        self.refresh()

    def _named_marks(self) -> list[Entry]:
        """The legend. On screen it ignores the iteration, so the plot keeps its size as a run plays."""
        frame, theme, entries = self._drawn, self.theme, list[Entry]()
        if not (frame and frame.recording and self.sample):
            return entries
        if has_ellipse(frame):
            patch = Marker(6 * theme.scale, theme.tint(theme.warning, 0.2).name(), theme.warning, 1.2)
            entries.append((patch, tr("Newton's model")))
        compared = compared_on_surface(frame)
        if len(compared) == 1 and not self.is_figure:  # more are named beside their losses
            entries.append(run_entries(frame, theme)[1 + compared[0][0]])
        if self.is_figure and not frame.compared_runs:
            entries.append((painting.path_pen(theme), tr("path")))
        if self.is_figure and self.sample.contour_map.surface.is_optimum:
            entries.append((painting.star(theme), tr("optimum")))
        if self.is_figure and self.next_spot() is not None:
            entries.append((painting.arrow_pen(theme), tr("next step")))
        return entries

    def _present_sample(self) -> LandscapeSample | None:
        """The sample, if its arrow and ellipse are those of the step on screen."""
        sample, frame = self.sample, self._drawn
        return sample if sample and frame and step_key(sample.frame) == step_key(frame) else None

    def _paint_contours(self, painter: QPainter, viewport: Viewport) -> None:
        if self.sample:
            painting.paint_contours(painter, viewport, self.theme, self.sample.contour_map)

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        frame, theme, present = self._drawn, self.theme, self._present_sample()
        if not (frame and frame.recording and self.sample):
            painting.paint_note(painter, viewport, theme, self._note)
            return
        painter.setClipRect(viewport.rect, Qt.ClipOperation.IntersectClip)
        surface, plane = self.sample.contour_map.surface, self.sample.plane
        if present and present.ellipse is not None:
            painting.paint_ellipse(painter, theme, painting.pixels(viewport, present.ellipse))
        painting.paint_paths(painter, viewport, theme, frame, plane)
        if surface.is_optimum:
            painting.star(theme).draw(painter, viewport.pixel(*plane.center))
        if (ahead := self.next_spot()) is not None:
            current = plane.spots_of(frame.recording.weights[frame.iteration])
            painting.paint_arrow(painter, theme, *painting.pixels(viewport, np.array([current, ahead])))
        if self.is_figure:
            depth = 1 - 24 * theme.scale / viewport.height
            painting.paint_note(painter, viewport, theme, captions.description(surface), depth)
