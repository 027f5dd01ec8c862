"""ROC curves, each with a dot at the threshold."""

from PySide6.QtGui import QPainter

from lrgui.app.frame import Frame
from lrgui.explain.plane import Extent
from lrgui.model.results.scores import Scores
from lrgui.ui.panels.scores.tables import Scored
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import class_text, tr
from lrgui.ui.widgets.copy_menu import offer_actions
from lrgui.ui.widgets.table import share_cell

_AXIS_PIXELS = 18  # its 0 and 1 share a line with its title


class RocPlot(CurvePlot):
    title = ""  # for a figure

    def __init__(self, name: str = "roc") -> None:
        tip = tr(
            "Recall against the false positive rate, at every threshold. With two classes, a dot marks yours."
        )
        super().__init__(name, tr("ROC curve"), tip, figure=name != "roc")
        offer_actions(self, "(copy|export)_roc")
        self._dots: list[tuple[float, float, Curve]] = []
        self._marks = self.add_layer(self._paint_marks)
        self.setMinimumSize(120, 100)
        self.set_extent(Extent(-0.04, 1.04, -0.04, 1.04))
        if self.is_figure:
            self.getAxis("bottom").setLabel(tr("false positive rate"), color=self.theme.muted)
            self.getAxis("left").setLabel(tr("true positive rate"), color=self.theme.muted)
            return
        self.getAxis("left").fix_width(_AXIS_PIXELS, most_letters=1)
        self.getAxis("bottom").setHeight(_AXIS_PIXELS * self.theme.scale)
        for side, title in (("bottom", tr("false pos. rate")), ("left", tr("true pos. rate"))):
            self.getAxis(side).title_pixels = 10.5
            self.getAxis(side).setLabel(title, color=self.theme.muted)
            self.getAxis(side).setTicks([[(0, "0"), (1, "1")]])

    def show_frame(self, frame: Frame, prepared: Scored | None = None) -> None:
        """For a figure, which shows more than two classes on their test rows if they have any."""
        scored = prepared or Scored.of(frame)
        if scored.sides[1:] and not scored.is_binary:
            title = tr("false positive rate, on the test rows")
            self.getAxis("bottom").setLabel(title, color=self.theme.muted)
        self.show_scores(scored, len(scored.sides) - 1)
        self.title = _title(scored)

    def show_scores(self, scored: Scored, side: int) -> None:
        """Two classes have a curve for each side. More have one for each class, on the given side."""
        look, sides = self.theme, scored.sides
        if scored.is_binary:
            names = (tr("train"), tr("test")) if sides[1:] else ("",)
            wanted = [
                (each, scored.classes[1], look.side_pen(is_test=place > 0), names[place])
                for place, each in enumerate(sides)
            ]
        else:
            wanted = [
                (sides[side], label, look.pen(look.class_color(label), 2), class_text(scored.dataset, label))
                for label in scored.classes
            ]
        self._dots = []
        for scores, label, pen, name in reversed(wanted):
            across, up = scores.confusion(label).false_positive_rate, scores.confusion(label).recall
            if (roc := scores.rocs.get(label)) and across is not None and up is not None:
                self._dots.append((across, up, Curve(*roc[:2], pen, name)))
        self.show_curves([curve for *_, curve in self._dots])
        if not scored.is_binary:  # which have no threshold to mark
            self._dots = []
        self._marks.update()

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self.theme
        painter.setPen(theme.pen(theme.border, 1, (4, 3)))
        painter.drawLine(viewport.pixel(0, 0), viewport.pixel(1, 1))  # what guessing would score
        for across, up, curve in self._dots:
            draw_dot(painter, theme, viewport.pixel(across, up), 4, curve.pen.color())


def _title(scored: Scored) -> str:
    def area(side: Scores, label: int) -> str:
        return share_cell(side.rocs[label].area if label in side.rocs else None)

    if not scored.sides:
        return tr("ROC curve")
    if not scored.is_binary:
        areas = tr(", ").join(area(scored.sides[-1], label) for label in scored.classes)
        return tr("ROC curves: AUC {areas}", areas=areas)
    train, *test = (area(side, scored.classes[1]) for side in scored.sides)
    if test:
        return tr(
            "ROC curve: AUC {train} on the training rows, {test} on the test rows", train=train, test=test[0]
        )
    return tr("ROC curve: AUC {area}", area=train)
