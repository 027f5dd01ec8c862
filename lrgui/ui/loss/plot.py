"""The loss against the iteration, with the cursor."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.app.training.checked_run import CheckedRun
from lrgui.common.arrays import Floats
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.framing import across_of, extent_of, height_of, placed
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.downsampling import Downsampler
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed, Throttle

_GROWTH_MILLISECONDS = 60  # between drawings of growing curves, which take much of a frame
_AHEAD_MILLISECONDS = 300  # while they grow only far past the cursor, where they are veiled


class LossPlot(CurvePlot):
    """Without `seek` it is a figure."""

    _frame: Frame

    def __init__(self, name: str, seek: Callable[[int], object] | None = None) -> None:
        super().__init__(
            name, tr("Loss curve"), tr("Click or drag to go to an iteration"), figure=seek is None
        )
        self._entries: list[tuple[QPen, str]] = []  # a pen and a name for each run
        self._seek = seek
        self._ring = Marker(6 * self.theme.scale, None, self.theme.ink, 1.2)  # at the first difference
        self._runs: list[Recording] = []  # as drawn, the user's own first
        self._downsamplers: dict[object, Downsampler] = defaultdict(Downsampler)
        self._throttle = Throttle(self, self._show_runs)
        self._cursor = self.add_layer(self._paint_cursor)
        self._scene_changed, self._curves_changed = Changed(), Changed()
        self._cursor_changed, self._height_changed = Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        if frame.recording is None and frame.predictor and self._runs:
            return  # the next recording is a moment away, and an empty plot would flicker
        self._frame, runs = frame, frame.runs
        axes = frame.view.log_loss, frame.view.log_iterations, self._is_by_time
        has_only_grown = not self._scene_changed(frame.dataset, [run.changes for run in runs], axes)
        if not has_only_grown:
            self._entries = run_entries(frame, self.theme)
        can_wait = frame.is_playing and has_only_grown and not self.is_figure
        is_ahead = all(2 * frame.cursor < run.last or run.is_finished for run in self._runs)
        wait = can_wait * (_AHEAD_MILLISECONDS if is_ahead else _GROWTH_MILLISECONDS * min(len(runs), 2))
        if self._curves_changed(runs, frame.checked, frame.previous_loss, axes, wait):
            self._throttle.request(wait)
        if self._cursor_changed([min(frame.cursor, run.last) for run in self._runs]):
            self._cursor.update()

    def area_changed(self) -> None:
        super().area_changed()
        if self._runs and self._height_changed(self.area.height):  # the margins are in pixels
            self._show_runs()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._seek and self._runs and event.buttons() & Qt.MouseButton.LeftButton:
            across = min(self.area.value(self.spot(event))[0], self.area.extent.right)
            if self._frame.view.log_iterations:
                across = 10**across - (0 if self._is_by_time else 0.1)
            if self._is_by_time:
                across = self._iteration_at(across / 1000)
            self._seek(min(round(across), max(run.last for run in self._runs)))

    @property
    def _is_by_time(self) -> bool:
        return bool(self._frame.view.by_time and self._frame.compared_runs)

    def _iteration_at(self, seconds: float) -> int:
        """That of the user's own run or, after its end, of the slowest."""
        slowest = max(self._runs, key=lambda run: run.seconds[-1])
        run = self._runs[0] if seconds <= self._runs[0].seconds[-1] else slowest
        return bisect_left(run.seconds, seconds)

    def _show_runs(self) -> None:
        frame, view, by_time = self._frame, self._frame.view, self._is_by_time
        self._runs = frame.runs
        self.set_log(across=view.log_iterations, up=view.log_loss)
        self.getAxis("bottom").least_spacing = 0 if by_time else 1
        self.set_titles(
            tr("compute time (ms)") if by_time else tr("iteration"), tr("loss") if self.is_figure else ""
        )
        step = frame.checked.report.first_difference if frame.checked and not by_time else None
        self.show_legend([(self._ring, tr("first difference: step {step:,}", step=step))] if step else [])
        own, compared, previous = self._curves_of(frame)
        if frame.checked and own and not by_time:
            own = self._beside_checked(own[-1], frame.checked)
        height = self.area.height / self.theme.scale
        extent = extent_of(own, compared, self._best_height(), view, by_time, height)
        self.show_curves([*previous, *compared[::-1], *own], extent)
        self._cursor.update()

    def _curves_of(self, frame: Frame) -> tuple[list[Curve], list[Curve], list[Curve]]:
        """The user's own, the compared runs', and that of the run before the last change."""
        theme, main = self.theme, frame.recording
        if main and frame.compared_runs:
            own, *compared = (
                self._curve(
                    place, run.loss, run, pen, "" if self.is_figure else name
                )  # a figure has a legend
                for place, (run, (pen, name)) in enumerate(zip(self._runs, self._entries, strict=True))
            )
            return [own], compared, []
        curves, previous = [], []
        if main and main.test_loss is not None:
            curves.append(self._curve("test", main.test_loss, main, theme.side_pen(is_test=True), tr("test")))
        if main:
            name = tr("training") if curves else ""
            curves.append(self._curve(0, main.loss, main, theme.side_pen(is_test=False), name))
        if frame.previous_loss is not None:
            previous.append(
                self._curve("previous", frame.previous_loss, None, theme.pen(theme.faint, 1.5, alpha=0.8))
            )
        return curves, [], previous

    def _beside_checked(self, right: Curve, checked: CheckedRun) -> list[Curve]:
        """One row alone is drawn as a level line."""
        settings, view = self._frame.settings, self._frame.view
        across, up = across_of(checked.iterations, None, view), height_of(checked.loss, view)
        if len(across) == 1:
            across, up = right.across[[0, -1]], up.repeat(2)
        theirs = Curve(across, up, self.theme.checked_pen(), tr("my run"))
        rate = settings.solver == "gd" and tr("rate {rate:g}", rate=settings.learning_rate)
        return [right._replace(name=rate or self._entries[0][1]), theirs]

    def _curve(self, key: object, loss: Floats, run: Recording | None, pen: QPen, name: str = "") -> Curve:
        iterations = self._downsamplers[key].of(loss, run.changes if run else loss)
        seconds = run.seconds if run and self._is_by_time else None
        return Curve(*placed(iterations, loss, seconds, self._frame.view), pen, name)

    def _spots(self, places: list[tuple[Recording, int]]) -> list[QPointF]:
        view, by_time = self._frame.view, self._is_by_time
        points = [
            placed(np.array([min(iteration, run.last)]), run.loss, run.seconds if by_time else None, view)
            for run, iteration in places
        ]
        return [QPointF(x, y) for x, y in self.area.pixels(*np.concatenate(points, axis=1)).tolist()]

    def _best_height(self) -> float | None:
        optimum = self._runs[0].optimum if self._runs else None
        if not (optimum and optimum.is_found):
            return None
        return float(height_of(np.array(optimum.loss), self._frame.view))

    def _paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        if not (runs := self._runs):
            return
        theme, cursor = self.theme, self._frame.cursor
        spots = self._spots([(run, cursor) for run in runs])
        if cursor < max(run.last for run in runs) and not (self._is_by_time or self._frame.checked):
            veil = QColor(theme.surface)  # over what is still to come
            veil.setAlphaF(0.7)
            painter.fillRect(
                QRectF(max(spot.x() for spot in spots), 0, viewport.width, viewport.height), veil
            )
        self._paint_rules(painter, viewport, runs[0])
        for index, spot in enumerate(spots[1:]):
            draw_dot(
                painter, theme, spot, 3.5, theme.compared_pen(self._frame.compared_styles[index]).color()
            )
        draw_dot(painter, theme, spots[0], 5, theme.accent)
        if (checked := self._frame.checked) and not self._is_by_time:
            self._paint_difference(painter, viewport, checked)

    def _paint_difference(self, painter: QPainter, viewport: Viewport, checked: CheckedRun) -> None:
        if not (step := checked.report.first_difference):
            return
        view, row = self._frame.view, [checked.row_at(step)]
        spot = viewport.pixel(
            across_of(checked.iterations[row], None, view)[0], height_of(checked.loss[row], view)[0]
        )
        self._ring.draw(painter, spot.x(), spot.y())

    def _paint_rules(self, painter: QPainter, viewport: Viewport, run: Recording) -> None:
        """Dashed lines at the best possible loss, and wherever the learning rate was changed."""
        scale = self.theme.scale
        painter.setFont(self.theme.font(11))
        painter.setPen(self.theme.pen(self.theme.muted, 1, (4, 3)))
        if (best := self._best_height()) is not None:
            y = viewport.pixel(0, best).y()
            painter.drawLine(QPointF(0, y), QPointF(viewport.width, y))
            painter.drawText(QPointF(14, y + 13 * scale), tr("best possible"))
        if changes := run.rate_changes()[-20:]:
            for spot in self._spots([(run, iteration) for iteration in changes]):
                painter.drawLine(QPointF(spot.x(), 0), QPointF(spot.x(), viewport.height))
            text = tr("rate {rate:g}", rate=run.settings_at(changes[-1]).learning_rate)
            left = min(spot.x() + 4, viewport.width - painter.fontMetrics().horizontalAdvance(text))
            painter.drawText(QPointF(left, 12 * scale), text)
