"""The loss against the iteration, with the cursor."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.app.training.checked_run import CheckedRun
from lrgui.common.arrays import Floats
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.framing import Scales, extent_of
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.downsampling import Downsampler
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import Throttle, on_change

_GROWTH_MILLISECONDS = 60  # between drawings of growing curves, which take much of a frame
_AHEAD_MILLISECONDS = 300  # while they grow only far past the cursor, where they are veiled


class LossPlot(CurvePlot):
    """The loss curves. A click on them calls `seek`; without that, it is a figure."""

    _frame: Frame
    _scales: Scales

    def __init__(self, name: str, seek: Callable[[int], object] | None = None) -> None:
        tip = tr("Click or drag to go to an iteration")
        super().__init__(name, tr("Loss curve"), tip, figure=seek is None)
        self._entries: list[tuple[QPen, str]] = []  # a pen and a name for each run
        self._seek = seek
        self._ring = Marker(6 * self.theme.scale, None, self.theme.ink, 1.2)  # at the first difference
        self._runs: list[Recording] = []  # as drawn, the user's own first
        self._downsamplers: dict[object, Downsampler] = defaultdict(Downsampler)
        self._throttle = Throttle(self, self._show_runs)
        self.add_layer(self._paint_cursor, "_frame.cursor", "_runs", "_scales", "_checked")

    def show_frame(self, frame: Frame) -> None:
        if frame.recording is None and frame.predictor and self._runs:
            return  # the next recording is a moment away, and an empty plot would flicker
        self._frame, runs, view = frame, frame.runs, frame.view
        self._scales = Scales(view.log_iterations, view.log_loss, view.by_time and bool(frame.compared_runs))
        self._show_other_runs(frame, [run.changes for run in runs], self._scales)
        is_ahead = all(2 * frame.cursor < run.last or run.is_finished for run in self._runs)
        wait = _AHEAD_MILLISECONDS if is_ahead else _GROWTH_MILLISECONDS * min(len(runs), 2)
        self._show_growth(frame, wait if frame.is_playing and not self.is_figure else 0)
        self.refresh()

    @on_change("dataset", "compared_styles", "checked", "previous_loss")
    def _show_other_runs(self, frame: Frame, changes: object, scales: Scales) -> None:
        self._entries = run_entries(frame, self.theme)
        self._throttle.request(0)

    @on_change("runs")
    def _show_growth(self, frame: Frame, wait: int) -> None:
        if frame.runs != self._runs:
            self._throttle.request(wait)

    def area_changed(self) -> None:
        super().area_changed()
        if self._runs:
            self._fit_height(self.area.height)

    @on_change()
    def _fit_height(self, pixels: float) -> None:
        """The margins above and below the curves are in pixels."""
        self._show_runs()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._seek and self._runs and event.buttons() & Qt.MouseButton.LeftButton:
            across = min(self.area.value(self.spot_at(event.position()))[0], self.area.extent.right)
            if self._scales.log_across:
                across = 10**across - (0 if self._scales.by_time else 0.1)
            if self._scales.by_time:
                across = self._iteration_at(across / 1000)
            self._seek(min(round(across), max(run.last for run in self._runs)))

    @property
    def _checked(self) -> CheckedRun | None:
        """A run of the user's own code has no times, so it is drawn only against iterations."""
        return None if self._scales.by_time else self._frame.checked

    def _iteration_at(self, seconds: float) -> int:
        """The iteration that the user's own run, or after its end the slowest, had reached by then."""
        slowest = max(self._runs, key=lambda run: run.seconds[-1])
        run = self._runs[0] if seconds <= self._runs[0].seconds[-1] else slowest
        return bisect_left(run.seconds, seconds)

    def _show_runs(self) -> None:
        frame, scales, self._runs = self._frame, self._scales, self._frame.runs
        for side, is_log in (("bottom", scales.log_across), ("left", scales.log_loss)):
            if self.getAxis(side).logMode != is_log:
                self.getAxis(side).setLogMode(is_log)
        self.getAxis("bottom").least_spacing = 0 if scales.by_time else 1
        across = tr("compute time (ms)") if scales.by_time else tr("iteration")
        self.set_titles(across, tr("loss") if self.is_figure else "")
        step = self._checked and self._checked.report.first_difference
        self.show_legend([(self._ring, tr("first difference: step {step:,}", step=step))] if step else [])
        own, compared, previous = self._curves_of(frame)
        if self._checked and own:
            own = self._beside_checked(own[-1], self._checked)
        extent = extent_of(own, compared, self._best_height(), scales, self.area.height / self.theme.scale)
        self.show_curves([*previous, *compared[::-1], *own], extent)
        self.refresh()

    def _curves_of(self, frame: Frame) -> tuple[list[Curve], list[Curve], list[Curve]]:
        """Three lists of curves: the user's own, the compared runs', and that of the previous run."""
        theme, main = self.theme, frame.recording
        if main and frame.compared_runs:
            own, *compared = (
                self._curve(place, run.loss, run, pen, "" if self.is_figure else name)  # which has a legend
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
            faint = theme.pen(theme.faint, 1.5, alpha=0.8)
            previous.append(self._curve("previous", frame.previous_loss, None, faint))
        return curves, [], previous

    def _beside_checked(self, right: Curve, checked: CheckedRun) -> list[Curve]:
        """The right run and the user's, of which a single row is drawn as a level line."""
        settings = self._frame.settings
        across, up = self._scales.across(checked.iterations), self._scales.up(checked.loss)
        if len(across) == 1:
            across, up = right.across[[0, -1]], up.repeat(2)
        theirs = Curve(across, up, self.theme.checked_pen(), tr("my run"))
        rate = settings.solver == "gd" and tr("rate {rate:g}", rate=settings.learning_rate)
        return [right._replace(name=rate or self._entries[0][1]), theirs]

    def _curve(self, key: object, loss: Floats, run: Recording | None, pen: QPen, name: str = "") -> Curve:
        iterations = self._downsamplers[key].of(loss, run.changes if run else loss)
        return Curve(self._scales.across(iterations, run), self._scales.up(loss[iterations]), pen, name)

    def _spot(self, run: Recording, iteration: int) -> QPointF:
        rows = np.array([min(iteration, run.last)])
        return self.area.pixel(self._scales.across(rows, run)[0], self._scales.up(run.loss[rows])[0])

    def _best_height(self) -> float | None:
        optimum = self._runs[0].optimum if self._runs else None
        return float(self._scales.up(np.array(optimum.loss))) if optimum and optimum.is_found else None

    def _paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        if not (runs := self._runs):
            return
        theme, cursor = self.theme, self._frame.cursor
        spots = [self._spot(run, cursor) for run in runs]
        if cursor < max(run.last for run in runs) and not (self._scales.by_time or self._checked):
            veil = QColor(theme.surface)  # over what is still to come
            veil.setAlphaF(0.7)
            painter.fillRect(viewport.rect.translated(max(spot.x() for spot in spots), 0), veil)
        self._paint_rules(painter, viewport, runs[0])
        for spot, (pen, _) in zip(spots[1:], self._entries[1:], strict=True):
            draw_dot(painter, theme, spot, 3.5, pen.color())
        draw_dot(painter, theme, spots[0], 5, theme.accent)
        if (checked := self._checked) and (step := checked.report.first_difference):
            row = checked.row_at(step)
            across, up = self._scales.across(checked.iterations[[row]]), self._scales.up(checked.loss[[row]])
            self._ring.draw(painter, viewport.pixel(across[0], up[0]))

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
            for iteration in changes:
                x = self._spot(run, iteration).x()
                painter.drawLine(QPointF(x, 0), QPointF(x, viewport.height))
            text = tr("rate {rate:g}", rate=run.settings_at(changes[-1]).learning_rate)
            left = min(x + 4, viewport.width - painter.fontMetrics().horizontalAdvance(text))
            painter.drawText(QPointF(left, 12 * scale), text)
