"""The loss against the iteration, with the cursor."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.app.training.checked_run import CheckedRun
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.framing import Scales, extent_of
from lrgui.ui.loss.run_plot import RunPlot
from lrgui.ui.plots.curves import Curve
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.run_names import run_entries
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr

_HIGHEST_LAST_RUN = 2  # times the present run's highest loss; a higher one would flatten that


class LossPlot(RunPlot):
    def __init__(self, name: str, seek: Callable[[int], object] | None = None) -> None:
        super().__init__(name, tr("Loss curve"), seek)
        self._entries: list[tuple[QPen, str]] = []  # a pen and a name for each run
        self._ring = Marker(6 * self.theme.scale, None, self.theme.ink, 1.2)  # at the first difference

    def scales_of(self, frame: Frame) -> Scales:
        view = frame.view
        return Scales(view.log_iterations, view.log_loss, view.by_time and bool(frame.compared_runs))

    @property
    def _checked(self) -> CheckedRun | None:
        """A run of the user's own code has no times, so it is drawn only against iterations."""
        return None if self.scales.by_time or not self.frame else self.frame.checked

    def draw_curves(self, frame: Frame) -> None:
        scales, self._entries = self.scales, run_entries(frame, self.theme)
        across = tr("compute time (ms)") if scales.by_time else tr("iteration")
        self.set_titles(across, tr("loss") if self.is_figure else "")
        step = self._checked and self._checked.report.first_difference
        self.show_legend([(self._ring, tr("first difference: step {step:,}", step=step))] if step else [])
        own, compared = self._curves_of(frame)
        if self._checked and own:
            own = self._beside_checked(frame, own[-1], self._checked)
        elif own and not compared:
            own = [*self._last_run(frame, own), *own]
        extent = extent_of(own, compared, self._best_height(), scales, self.area.height / self.theme.scale)
        self.show_curves([*compared[::-1], *own], extent)

    def _curves_of(self, frame: Frame) -> tuple[list[Curve], list[Curve]]:
        """The user's own curves, and those of the compared runs."""
        theme, main = self.theme, frame.recording
        if main and frame.compared_runs:
            own, *compared = (
                self.curve(place, run.loss, run, pen, "" if self.is_figure else name)  # which has a legend
                for place, (run, (pen, name)) in enumerate(zip(self.runs, self._entries, strict=True))
            )
            return [own], compared
        curves = []
        if main and main.test_loss is not None:
            curves.append(self.curve("test", main.test_loss, main, theme.side_pen(is_test=True), tr("test")))
        if main:
            name = tr("training") if curves else ""
            curves.append(self.curve(0, main.loss, main, theme.side_pen(is_test=False), name))
        return curves, []

    def _last_run(self, frame: Frame, own: list[Curve]) -> list[Curve]:
        """The run before, over the iterations in view. It is drawn whole and named, or else not at all."""
        if frame.previous_loss is None:
            return []
        faint = self.theme.pen(self.theme.faint, 1.5, alpha=0.8)
        across, up, *_ = self.curve("previous", frame.previous_loss, None, faint)
        is_shown = across <= (own[-1].across[-1] if self.runs[0].last else np.inf)
        if up[is_shown].max() > self.scales.up(_HIGHEST_LAST_RUN * self.runs[0].loss.max()):
            return []
        return [Curve(across[is_shown], up[is_shown], faint, tr("last run"))]

    def _beside_checked(self, frame: Frame, right: Curve, checked: CheckedRun) -> list[Curve]:
        """The right run and the user's, of which a single row is drawn as a level line."""
        settings = frame.settings
        across, up = self.scales.across(checked.iterations), self.scales.up(checked.loss)
        if len(across) == 1:
            across, up = right.across[[0, -1]], up.repeat(2)
        theirs = Curve(across, up, self.theme.checked_pen(), tr("my run"))
        rate = settings.solver == "gd" and tr("rate {rate:g}", rate=settings.learning_rate)
        return [right._replace(name=rate or self._entries[0][1]), theirs]

    def _best_height(self) -> float | None:
        optimum = self.runs[0].optimum if self.runs else None
        return float(self.scales.up(np.array(optimum.loss))) if optimum and optimum.is_found else None

    def paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        if not ((runs := self.runs) and self.frame):
            return
        theme, cursor = self.theme, self.frame.cursor
        spots = [self.spot(run, run.loss, cursor) for run in runs]
        if cursor < max(run.last for run in runs) and not (self.scales.by_time or self._checked):
            self.paint_veil(painter, viewport, max(spot.x() for spot in spots))
        self._paint_rules(painter, viewport, runs[0])
        for spot, (pen, _) in zip(spots[1:], self._entries[1:], strict=True):
            draw_dot(painter, theme, spot, 3.5, pen.color())
        draw_dot(painter, theme, spots[0], 5, theme.accent)
        if (checked := self._checked) and (step := checked.report.first_difference):
            row = checked.row_at(step)
            across, up = self.scales.across(checked.iterations[[row]]), self.scales.up(checked.loss[[row]])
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
                x = self.spot(run, run.loss, iteration).x()
                painter.drawLine(QPointF(x, 0), QPointF(x, viewport.height))
            text = tr("rate {rate:g}", rate=run.settings_at(changes[-1]).learning_rate)
            left = min(x + 4, viewport.width - painter.fontMetrics().horizontalAdvance(text))
            painter.drawText(QPointF(left, 12 * scale), text)
