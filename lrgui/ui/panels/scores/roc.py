"""ROC curves, each with a dot at the threshold."""

from PySide6.QtGui import QPainter

from lrgui.explain.plane import Extent
from lrgui.model.results.scores import Scores
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr

_AXIS_PIXELS = 18  # its 0 and 1 share a line with its title


class RocPlot(CurvePlot):
    def __init__(self) -> None:
        tip = tr("Recall against the false positive rate, at every threshold. The dot is at yours.")
        super().__init__("roc", tr("ROC curve"), tip)
        self._dots: list[tuple[float, float, Curve]] = []
        self._marks = self.add_layer(self._paint_marks)
        self.setMinimumSize(130, 120)
        self.getAxis("left").fix_width(_AXIS_PIXELS, most_letters=1)
        self.getAxis("bottom").setHeight(_AXIS_PIXELS * self.theme.scale)
        for side, title in (("bottom", tr("false pos. rate")), ("left", tr("true pos. rate"))):
            self.getAxis(side).label.setFont(self.theme.font(10.5))
            self.getAxis(side).setLabel(title, color=self.theme.muted)
            self.getAxis(side).setTicks([[(0, "0"), (1, "1")]])
        self.set_extent(Extent(-0.04, 1.04, -0.04, 1.04))

    def show_scores(self, sides: list[Scores]) -> None:
        self._dots, names = [], (tr("train"), tr("test")) if len(sides) > 1 else ("",)
        for place, side in enumerate(sides):
            across, up = side.confusion(1).false_positive_rate, side.confusion(1).recall
            if (roc := side.rocs.get(1)) and across is not None and up is not None:
                curve = Curve(*roc[:2], self.theme.side_pen(is_test=place > 0), names[place])
                self._dots.insert(0, (across, up, curve))
        self.show_curves([curve for *_, curve in self._dots])
        self._marks.update()

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self.theme
        painter.setPen(theme.pen(theme.border, 1, (4, 3)))
        painter.drawLine(viewport.pixel(0, 0), viewport.pixel(1, 1))  # what guessing would score
        for across, up, curve in self._dots:
            draw_dot(painter, theme, viewport.pixel(across, up), 4, curve.pen.color())
