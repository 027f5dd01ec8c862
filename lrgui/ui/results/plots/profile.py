"""How sure one weight is: the true loss with the others refitted, beside Newton's parabola."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from lrgui.common.messages import Message
from lrgui.common.text_tables import Number
from lrgui.explain.plane import Extent
from lrgui.model.results.inference import Z_95
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.refitting import HIGHEST_RISE, RISE_95, Profile
from lrgui.model.results.report.tables import UNSETTLED
from lrgui.model.results.summary import term_cells
from lrgui.ui.plots.curves import Curve
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.plot import name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.results.plots.base import NEEDS_ERRORS, FitPlot
from lrgui.ui.results.weights import Weight, selected_weight
from lrgui.ui.translation import class_text, tr

_CURVE_POINTS = 200
_FAR_APART = 0.2  # of the Wald interval's half width, between its end and the profile's


class WeightProfile(NamedTuple):
    weight: Weight
    profile: Profile


class ProfilePlot(FitPlot[WeightProfile]):
    view_fields = ("selected_weight",)

    def __init__(self, name: str = "profile") -> None:
        tip = tr("How much worse the fit gets as the selected weight is moved and the others are refitted")
        super().__init__(name, tr("How sure"), tip)

    @staticmethod
    def work_out(fit: BestFit, choices: list[str]) -> WeightProfile | Message:
        weight = selected_weight(fit, choices[0])
        if weight is None:
            return NEEDS_ERRORS
        profile = fit.profile(weight.label, weight.place)
        return WeightProfile(weight, profile) if profile else UNSETTLED

    def arrange(self, fit: BestFit, content: WeightProfile) -> None:
        theme, (estimate, error, interval, values, _) = self.theme, content.profile
        name, reach = _weight_text(fit, content.weight), np.sqrt(HIGHEST_RISE) * error
        self.title = tr("How sure is {weight}?", weight=name)
        self.set_titles(name_title(name), tr("rise in deviance"))
        gaps = abs(np.subtract(interval, estimate)) / (Z_95 * error) - 1
        if abs(gaps).max() > _FAR_APART:
            self.note = tr("Here they part, so trust this interval above the standard error.")
        else:
            self.note = tr("One standard error out, the parabola has risen by 1.")
        near = np.linspace(values[0], values[-1], _CURVE_POINTS)
        far = np.linspace(-reach, reach, _CURVE_POINTS)
        loss = Curve(near, content.profile.rise_at(near), theme.pen(theme.accent_ink, 2.4))
        parabola = Curve(estimate + far, (far / error) ** 2, theme.pen(theme.warning, 2, (3, 1.5)))
        left, right = min(near[0], estimate - reach), max(near[-1], estimate + reach)
        margin = 0.05 * (right - left)
        self.show_legend([(loss.pen, tr("the loss")), (parabola.pen, tr("Newton's parabola"))])
        self.show_curves([loss, parabola], Extent(left - margin, right + margin, -0.2, HIGHEST_RISE))

    def paint_content(
        self, painter: QPainter, viewport: Viewport, fit: BestFit, content: WeightProfile
    ) -> None:
        theme, interval = self.theme, content.profile.interval
        lower, upper = (viewport.pixel(end, RISE_95) for end in interval)
        painter.setPen(theme.pen(theme.border, 1.2))
        painter.drawLine(QPointF(0, lower.y()), QPointF(viewport.width, lower.y()))
        painter.setPen(theme.pen(theme.accent_ink, 3.5))
        painter.drawLine(lower, upper)
        for end in (lower, upper):
            draw_dot(painter, theme, end, 4.8, theme.accent_ink)
        # As many decimals as give the interval's width three digits.
        decimals = 2 - int(np.floor(np.log10(interval[1] - interval[0])))
        start, stop = (
            f"{end:.{decimals}f}" if 0 <= decimals <= 6 else Number.rounded(end) for end in interval
        )
        text = tr("95%: {lower} to {upper}", lower=start, upper=stop).replace("-", "−")
        above = (lower + upper) / 2 - QPointF(0, 14 * theme.scale)
        self.draw_label(painter, text, above, theme.accent_ink, has_patch=True)


def _weight_text(fit: BestFit, weight: Weight) -> str:
    names = term_cells(fit.recording)[:-1]
    is_intercept = weight.place == len(names)
    text = tr("the intercept") if is_intercept else tr("the weight of {term}", term=names[weight.place])
    if fit.layout.is_binary:
        return text
    return tr("{weight}, for {name}", weight=text, name=class_text(fit.dataset, weight.label))
