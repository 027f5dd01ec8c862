"""What the plots of the loss and of the weights share: the iterations across, and the cursor among them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.framing import Scales
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.downsampling import Downsampler
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import Throttle, on_change

_GROWTH_MILLISECONDS = 60  # between drawings of growing curves, which take much of a frame
_AHEAD_MILLISECONDS = 300  # while they grow only far past the cursor, where they are veiled


class RunPlot(CurvePlot):
    """Curves over the iterations. A click on them calls `seek`; without that, it is a figure."""

    def __init__(self, name: str, title: str, seek: Callable[[int], object] | None) -> None:
        super().__init__(name, title, tr("Click or drag to go to an iteration"), figure=seek is None)
        self._seek = seek
        self.frame: Frame | None = None
        self.scales = Scales(False, False, False)
        self.runs: list[Recording] = []  # as drawn, the user's own first
        self._downsamplers: dict[object, Downsampler] = defaultdict(Downsampler)
        self._throttle = Throttle(self, self._show_runs)
        self.add_layer(self.paint_cursor, "frame.cursor", "frame.checked", "runs", "scales")

    def scales_of(self, frame: Frame) -> Scales:
        raise NotImplementedError

    def draw_curves(self, frame: Frame) -> None:
        """Gives `show_curves` those of `runs`."""
        raise NotImplementedError

    def paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        raise NotImplementedError

    def show_frame(self, frame: Frame) -> None:
        if frame.recording is None and frame.predictor and self.runs:
            return  # the next recording is a moment away, and an empty plot would flicker
        self.frame, self.scales, runs = frame, self.scales_of(frame), frame.runs
        self._show_other_runs(frame, [run.changes for run in runs], self.scales)
        is_ahead = all(2 * frame.cursor < run.last or run.is_finished for run in self.runs)
        wait = _AHEAD_MILLISECONDS if is_ahead else _GROWTH_MILLISECONDS * min(len(runs), 2)
        self._show_growth(frame, wait if frame.is_playing and not self.is_figure else 0)
        self.refresh()

    def curve(self, key: object, values: Floats, run: Recording | None, pen: QPen, name: str = "") -> Curve:
        """`values` has one for each iteration. `key` stays the same while the curve grows."""
        iterations = self._downsamplers[key].of(values, run.changes if run else values)
        return Curve(self.scales.across(iterations, run), self.scales.up(values[iterations]), pen, name)

    def spot(self, run: Recording, values: Floats, iteration: int) -> QPointF:
        rows = np.array([min(iteration, run.last)])
        return self.area.pixel(self.scales.across(rows, run)[0], self.scales.up(values[rows])[0])

    def paint_veil(self, painter: QPainter, viewport: Viewport, left: float) -> None:
        """Over what is still to come."""
        veil = QColor(self.theme.surface)
        veil.setAlphaF(0.7)
        painter.fillRect(viewport.rect.translated(left, 0), veil)

    def area_changed(self) -> None:
        super().area_changed()
        if self.runs:
            self._fit_height(self.area.height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._seek and self.runs and event.buttons() & Qt.MouseButton.LeftButton:
            across = min(self.area.value(self.spot_at(event.position()))[0], self.area.extent.right)
            if self.scales.log_across:
                across = 10**across - (0 if self.scales.by_time else 0.1)
            if self.scales.by_time:
                across = self._iteration_at(across / 1000)
            self._seek(min(round(across), max(run.last for run in self.runs)))

    @on_change("dataset", "settings.standardize", "compared_styles", "checked", "previous_loss")
    def _show_other_runs(self, frame: Frame, changes: object, scales: Scales) -> None:
        self._throttle.request(0)

    @on_change("runs")
    def _show_growth(self, frame: Frame, wait: int) -> None:
        if frame.runs != self.runs:
            self._throttle.request(wait)

    @on_change()
    def _fit_height(self, pixels: float) -> None:
        """The margins above and below the curves are in pixels."""
        self._show_runs()

    def _iteration_at(self, seconds: float) -> int:
        """The iteration that the user's own run, or after its end the slowest, had reached by then."""
        slowest = max(self.runs, key=lambda run: run.seconds[-1])
        run = self.runs[0] if seconds <= self.runs[0].seconds[-1] else slowest
        return bisect_left(run.seconds, seconds)

    def _show_runs(self) -> None:
        assert self.frame is not None
        scales, self.runs = self.scales, self.frame.runs
        for side, is_log in (("bottom", scales.log_across), ("left", scales.log_loss)):
            if self.getAxis(side).logMode != is_log:
                self.getAxis(side).setLogMode(is_log)
        self.getAxis("bottom").least_spacing = 0 if scales.by_time else 1
        self.draw_curves(self.frame)
        self.refresh()
