"""Observed shares against predicted ones, in the groups of the test of fit."""

import numpy as np
from PySide6.QtGui import QPainter

from lrgui.explain.plane import Extent
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.goodness import Groups
from lrgui.model.results.report.tables import why_no_fit_test
from lrgui.ui.plots.drawing import draw_line
from lrgui.ui.plots.markers import Marker, solid_marker
from lrgui.ui.plots.plot import name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.results.plots.base import FitPlot
from lrgui.ui.results.plots.effect import probability_text
from lrgui.ui.translation import class_text, tr, words

_MOST_BARS, _MOST_MARKS = 40, 2_000


class CalibrationPlot(FitPlot[dict[int, Groups]]):
    def __init__(self, name: str = "calibration") -> None:
        tip = tr("Whether things that get a probability of 0.3 happen three times in ten")
        super().__init__(name, tr("Calibration"), tip)

    @staticmethod
    def work_out(fit: BestFit, choices: list[str]) -> dict[int, Groups]:
        return fit.calibration

    def arrange(self, fit: BestFit, content: dict[int, Groups]) -> None:
        count = len(content[1].sizes)
        self.title = tr("Calibration: observed against predicted")
        self.note = tr(
            "{count:,} groups. In a model that fits, about 19 bars in 20 cross the diagonal.", count=count
        )
        if count > _MOST_BARS:
            self.note = tr(
                "{count:,} groups. In a model that fits, they scatter about the diagonal.", count=count
            )
        if reason := why_no_fit_test(fit):
            self.note += f" {words(reason)}"
        across = tr("predicted {probability}", probability=probability_text(fit))
        self.set_titles(name_title(across), tr("observed share"))
        labels = [] if fit.layout.is_binary else list(enumerate(fit.layout.classes))
        self.show_legend([(self._marker(fit, at), class_text(fit.dataset, label)) for at, label in labels])
        top = max(
            max(groups.intervals(at)[1].max(), (groups.expected[at] / groups.sizes).max())
            for at, groups in content.items()
        )
        self.set_extent(Extent(*(-0.04 * top, 1.04 * top) * 2))

    def paint_content(
        self, painter: QPainter, viewport: Viewport, fit: BestFit, content: dict[int, Groups]
    ) -> None:
        ends = np.array([0.0, 1.0])
        draw_line(painter, viewport.pixels(ends, ends), self.theme.pen(self.theme.faint, 1.2, (4, 3)))
        for at, groups in content.items():
            marker, predicted = self._marker(fit, at), groups.expected[at] / groups.sizes
            if len(predicted) <= _MOST_BARS:
                low, high = (viewport.pixels(predicted, end) for end in groups.intervals(at))
                for bar in zip(low, high, strict=True):
                    draw_line(painter, np.array(bar), self.theme.pen(marker.rim, 1.6, alpha=0.5))
            spots = viewport.pixels(predicted, groups.observed[at] / groups.sizes)
            marker.draw_all(painter, spots[:: 1 + len(spots) // _MOST_MARKS])

    def _marker(self, fit: BestFit, at: int) -> Marker:
        theme, label = self.theme, fit.layout.classes[at]
        if fit.layout.is_binary:
            return solid_marker(3.8 * theme.scale, theme.accent_ink)
        return solid_marker(3.4 * theme.scale, theme.class_color(label), label)
