"""Each weight against the iteration, with its value at the optimum."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.equation import TEXT
from lrgui.explain.plane import Extent
from lrgui.model.training.recording import Recording
from lrgui.ui.loss.framing import Scales, range_across
from lrgui.ui.loss.run_plot import RunPlot
from lrgui.ui.panels.landscape.captions import weight_names
from lrgui.ui.plots.curves import Curve
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.legend import Entry
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr

_MOST_NAMED, _MOST_DRAWN = 8, 40  # of more weights, the largest


class WeightsPlot(RunPlot):
    """The weights of the user's own run as the solver sees them, which Standardize puts on one scale."""

    def __init__(self, name: str, seek: Callable[[int], object] | None = None) -> None:
        super().__init__(name, tr("Weights over the iterations"), seek)
        self._pens: dict[int, QPen] = {}  # of the named weights, by their places

    def scales_of(self, frame: Frame) -> Scales:
        return Scales(frame.view.log_iterations, log_loss=False, by_time=False)

    def draw_curves(self, frame: Frame) -> None:
        self.set_titles(
            tr("iteration"), tr("standardized weight") if frame.settings.standardize else tr("weight")
        )
        if (run := frame.recording) is None:
            self.show_legend([])
            self.show_curves([])
            return
        theme, names, best = self.theme, weight_names(run), best_weights(run)
        drawn = np.argsort(-abs(run.weights[-1] if best is None else best), kind="stable")[:_MOST_DRAWN]
        named = sorted(drawn[:_MOST_NAMED].tolist())
        self._pens = {place: theme.weight_pen(rank) for rank, place in enumerate(named)}
        faint = theme.pen(theme.faint, 1.2)
        curves = [self.curve(place, run.weights[:, place], run, faint) for place in drawn[_MOST_NAMED:]]
        for place, pen in self._pens.items():
            curves.append(self.curve(place, run.weights[:, place], run, pen, names[place][1]))
        heights = np.concatenate([[0], *(curve.up for curve in curves), [] if best is None else best[drawn]])
        low, high = float(heights.min()), float(heights.max())
        margin = 0.08 * (high - low) or 1.0
        self.show_legend(self._explained(run, is_found=best is not None))
        across = range_across(curves, self.scales)
        zero = Curve(np.array(across), np.zeros(2), theme.pen(theme.border, 1))
        self.show_curves([zero, *curves], Extent(*across, low - margin, high + margin))

    def paint_cursor(self, painter: QPainter, viewport: Viewport) -> None:
        if not (self.runs and self.frame):
            return
        run, theme, best = self.runs[0], self.theme, best_weights(self.runs[0])
        spots = {place: self.spot(run, run.weights[:, place], self.frame.cursor) for place in self._pens}
        if self.frame.cursor < run.last:
            self.paint_veil(painter, viewport, next(iter(spots.values())).x())
        for place, pen in self._pens.items():
            if best is not None:
                y = viewport.pixel(0, best[place]).y()
                painter.setPen(theme.pen(pen.color(), 1, (4, 3)))
                painter.drawLine(QPointF(0, y), QPointF(viewport.width, y))
        for place, spot in spots.items():
            draw_dot(painter, theme, spot, 4, self._pens[place].color())

    def _explained(self, run: Recording, *, is_found: bool) -> list[Entry]:
        theme, count = self.theme, run.layout.size
        entries: list[Entry] = [(theme.pen(theme.muted, 1, (4, 3)), tr("at the optimum"))] * is_found
        if count > _MOST_DRAWN:
            text = tr("the {shown} largest of {count:,}", shown=_MOST_DRAWN, count=count)
            entries.append((theme.pen(theme.faint, 1.2), text))
        return entries


def best_weights(run: Recording) -> Floats | None:
    """The optimum. Where many weights give that same model, those that are nearest to the run's last."""
    if not (run.optimum and run.optimum.is_found):
        return None
    last, flat = run.weights[-1], run.optimum.flat
    missing = run.optimum.weights - last
    if flat is not None:
        missing -= flat @ missing @ flat
    best: Floats = last + run.layout.centered(missing)
    return run.optimum.weights if flat is None and run.layout.is_binary else best


def conversion(frame: Frame) -> str:
    """How the first weight on the plot becomes the number in the equation under the canvas."""
    model = frame.predictor
    if not (model and frame.settings.standardize) or model.is_undecided or model.layout.width == 1:
        return ""
    numbers = model.weights[0], model.transform.scaling.scale[0], model.written().flat[0]
    seen, scale, written = (TEXT.number(each).replace("-", "−") for each in numbers)
    return tr(
        "w₁: {seen} ÷ scale {scale} = {written} in the equation", seen=seen, scale=scale, written=written
    )
