"""The loss against the iteration, with the cursor."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.curves import Curve, Downsampler, by_column, height_of, placed
from lrgui.ui.loss.framing import extent_of
from lrgui.ui.plots.drawing import draw_dot, draw_line, thinned
from lrgui.ui.plots.legend import Entry, draw_legend
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import focus_canvas

_NOISY_HEIGHTS = 4  # a curve that climbs and falls the plot this many times is noise
_GROWTH_MILLISECONDS = 60  # between drawings of growing curves, which take much of a frame


class LossPlot(Plot):
    """Without `seek` it is a figure."""

    def __init__(self, name: str, seek: Callable[[int], object] | None = None) -> None:
        self._frame: Frame | None = None
        super().__init__(
            name, tr("Loss curve"), tr("Click or drag to go to an iteration"), figure=seek is None
        )
        self._seek = seek
        if self.is_figure:  # room for the title of the loss axis
            self.plotItem.layout.setContentsMargins(
                6 * self.theme.scale, *self.plotItem.layout.getContentsMargins()[1:]
            )
        self._painted: Floats | None = None  # the curves' pixels, for the legend to keep off
        self._height_changed = Changed()
        self._curves: list[tuple[Curve, QPen]] = []
        self._runs: list[Recording] = []  # as drawn, the user's own first
        self._downsamplers: dict[object, Downsampler] = defaultdict(Downsampler)
        self._since_drawn = QElapsedTimer()
        self._since_drawn.start()
        self._curves_layer = self.add_layer(self._paint_curves, cached=True)
        self._cursor_layer = self.add_layer(self._paint_cursor)
        self._curves_changed, self._cursor_changed, self._scene_changed = Changed(), Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        if frame.recording is None and frame.predictor and self._frame:
            return  # the next recording is a moment away, and an empty plot would flicker
        self._frame, view = frame, frame.view
        axes = view.log_loss, view.log_iterations, self._is_by_time
        runs = [frame.recording, *frame.compared_runs] if frame.recording else []
        has_only_grown = not self._scene_changed(frame.dataset, [run.changes for run in runs], axes)
        is_growing = frame.is_playing and has_only_grown and not self.is_figure
        can_wait = is_growing and self._since_drawn.elapsed() < _GROWTH_MILLISECONDS * (
            1 + bool(frame.compared_runs)
        )
        if not can_wait and self._curves_changed(runs, frame.previous_loss, axes):
            self._runs = runs
            self._since_drawn.restart()
            self.set_log(across=view.log_iterations, up=view.log_loss)
            self.getAxis("bottom").least_spacing = 0 if self._is_by_time else 1
            self.set_titles(
                tr("compute time (ms)") if self._is_by_time else tr("iteration"),
                tr("loss") if self.is_figure else "",
            )
            self._gather_curves(frame)
            self._curves_layer.update()
        if self._cursor_changed([min(frame.cursor, run.last) for run in self._runs]):
            self._cursor_layer.update()

    def area_changed(self) -> None:
        if self._frame and self._height_changed(self.area.height):
            self._gather_curves(self._frame)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        focus_canvas(self)
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame = self._frame
        if self._seek and frame and frame.recording and event.buttons() & Qt.MouseButton.LeftButton:
            across = min(self.area.value(self.spot(event))[0], self.area.extent.right)
            across = 10**across - (0 if self._is_by_time else 0.1) if frame.view.log_iterations else across
            if self._is_by_time:
                across = self._iteration_at(across / 1000)
            self._seek(min(round(across), max(run.last for run in (frame.recording, *frame.compared_runs))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    @property
    def _is_by_time(self) -> bool:
        return bool(self._frame and self._frame.view.by_time and self._frame.compared_runs)

    def _iteration_at(self, seconds: float) -> int:
        """That of the user's own run or, after its end, of the slowest."""
        slowest = max(self._runs, key=lambda run: run.seconds[-1])
        run = self._runs[0] if seconds <= self._runs[0].seconds[-1] else slowest
        return bisect_left(run.seconds, seconds)

    def _curve(self, loss: Floats, run: Recording | None, name: object) -> Curve:
        assert self._frame is not None
        iterations = self._downsamplers[name].of(loss, run.changes if run else loss)
        return placed(iterations, loss, run.seconds if run and self._is_by_time else None, self._frame.view)

    def _spots(self, places: list[tuple[Recording, int]]) -> list[QPointF]:
        assert self._frame is not None
        view, by_time = self._frame.view, self._is_by_time
        points = [
            placed(np.array([min(iteration, run.last)]), run.loss, run.seconds if by_time else None, view)
            for run, iteration in places
        ]
        return [QPointF(x, y) for x, y in self.area.pixels(*np.concatenate(points, axis=1)).tolist()]

    def _best_height(self) -> float | None:
        frame = self._frame
        optimum = frame.recording.optimum if frame and frame.recording else None
        return (
            float(height_of(np.array(optimum.loss), frame.view))
            if frame and optimum and not optimum.separable
            else None
        )

    def _gather_curves(self, frame: Frame) -> None:
        theme, main = self.theme, frame.recording
        runs = [
            (self._curve(compared.loss, compared, index), theme.compared_pen(index))
            for index, compared in enumerate(frame.compared_runs)
        ]
        own = []
        if main and main.test_loss is not None and not runs:
            own.append((self._curve(main.test_loss, main, "test"), self._test_pen()))
        if main:
            own.append((self._curve(main.loss, main, "own"), theme.pen(theme.accent, 2.4)))
        ghost = (
            []
            if frame.previous_loss is None or runs
            else [(self._curve(frame.previous_loss, None, "ghost"), theme.pen(theme.faint, 1.5, alpha=0.8))]
        )
        self._curves = [*ghost, *runs, *own]
        own_curves, compared_curves = ([curve for curve, _ in each] for each in (own, runs))
        pixels = self.area.height / theme.scale
        self.set_extent(
            extent_of(own_curves, compared_curves, self._best_height(), frame.view, self._is_by_time, pixels)
        )

    def _test_pen(self) -> QPen:
        return self.theme.pen(self.theme.warning, 2, (3, 1.5))

    def _paint_curves(self, painter: QPainter, viewport: Viewport) -> None:
        painted = []
        for place, (curve, pen) in enumerate(self._curves, 1):
            spots = thinned(by_column(viewport.pixels(*curve).clip(-50, viewport.width + viewport.height)), 3)
            climbs = np.abs(np.diff(spots[:, 1])).sum() / viewport.height
            if climbs > _NOISY_HEIGHTS:  # a wide or dashed pen would blot the noise out, and slowly
                is_in_the_way = climbs > 4 * _NOISY_HEIGHTS and place < len(self._curves)
                pen = self.theme.pen(pen.color(), 1, alpha=0.3 if is_in_the_way else 1)
            draw_line(painter, spots, pen)
            painted.append(spots)
        self._painted = np.concatenate(painted) if painted else None

    def _paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        frame, theme = self._frame, self.theme
        if frame is None or not (runs := self._runs):
            return
        main, spots = runs[0], self._spots([(run, frame.cursor) for run in runs])
        if frame.cursor < max(run.last for run in runs) and not self._is_by_time:
            veil = QColor(theme.surface)  # over what is still to come
            veil.setAlphaF(0.7)
            painter.fillRect(
                QRectF(max(spot.x() for spot in spots), 0, viewport.width, viewport.height), veil
            )
        painter.setFont(theme.font(11))
        if (best := self._best_height()) is not None:
            y = viewport.pixel(0, best).y()
            below = QPointF(14, y + 13 * theme.scale)
            self._rule(painter, QPointF(0, y), QPointF(viewport.width, y), tr("best possible"), below)
        for iteration in main.turned_knobs()[-20:]:
            x = self._spots([(main, iteration)])[0].x()
            is_newest = iteration == main.turned_knobs()[-1]
            text = tr("rate {rate:g}", rate=main.settings_at(iteration).learning_rate) if is_newest else ""
            place = min(x + 4, viewport.width - painter.fontMetrics().horizontalAdvance(text))
            self._rule(
                painter, QPointF(x, 0), QPointF(x, viewport.height), text, QPointF(place, 12 * theme.scale)
            )
        for index, spot in enumerate(spots[1:]):
            draw_dot(painter, spot, 3.5 * theme.scale, theme.compared_pen(index).color(), theme.surface)
        draw_dot(painter, spots[0], 5 * theme.scale, theme.accent, theme.surface)
        draw_legend(painter, viewport, theme, self._legend(frame, main), right=True, avoid=self._painted)

    def _legend(self, frame: Frame, main: Recording) -> list[Entry]:
        if frame.compared_runs:
            return [*run_entries(frame, self.theme)] if self.theme.scale > 1 else []
        if main.test_loss is None:
            return []
        return [(self.theme.pen(self.theme.accent, 2.4), tr("training")), (self._test_pen(), tr("test"))]

    def _rule(self, painter: QPainter, start: QPointF, end: QPointF, text: str, place: QPointF) -> None:
        painter.setPen(self.theme.pen(self.theme.muted, 1, (4, 3)))
        painter.drawLine(start, end)
        painter.setPen(QColor(self.theme.muted))
        painter.drawText(place, text)
