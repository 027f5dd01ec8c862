"""The probability against one feature."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from lrgui.common.messages import Message
from lrgui.explain.plane import Extent
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.effects import Effect, chosen_features, effect_of
from lrgui.model.results.report.tables import listed
from lrgui.ui.plots.curves import Curve
from lrgui.ui.plots.drawing import draw_line, polygon
from lrgui.ui.plots.markers import Marker, solid_marker
from lrgui.ui.plots.plot import name_title
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.results.plots.base import FitPlot
from lrgui.ui.results.weights import positive_outcome
from lrgui.ui.translation import class_text, tr, words

_MOST_HELD = 6  # that the note names
_MARK_GAP = 0.05  # between the rows' marks and the probabilities 0 and 1


class EffectPlot(FitPlot[Effect]):
    view_fields = ("effect_of", "effect_by")

    def __init__(self, name: str = "effect") -> None:
        tip = tr("The model's probability as one feature changes and the others stay put")
        super().__init__(name, tr("Effect"), tip)
        self.content_layer.setZValue(-2)  # the bands lie under the curves

    @staticmethod
    def work_out(fit: BestFit, choices: list[str]) -> Effect | Message:
        if not fit.dataset.features:
            return Message("This model has no features.")
        return effect_of(fit, *chosen_features(fit, *choices))

    def arrange(self, fit: BestFit, content: Effect) -> None:
        name, across = fit.dataset.feature_names[content.feature], content.across
        self.title, self.note = tr("Effect of {feature}", feature=name), _note(fit, content)
        if content.by is not None:
            by = fit.dataset.feature_names[content.by]
            self.title = tr("{title}, for each {feature}", title=self.title, feature=by)
        self.set_titles(name_title(name), name_title(probability_text(fit)))
        self.getAxis("bottom").name_ticks(list(enumerate(content.names)))
        names = [
            words(curve.level) if fit.layout.is_binary else class_text(fit.dataset, curve.label)
            for curve in content.curves
        ]
        colors, curves = self._colors(fit, content), []
        if content.names:
            self.show_legend([(self._marker(colors[at], at), name) for at, name in enumerate(names) if name])
        else:
            self.show_legend([])
            for at, (curve, color, name) in enumerate(zip(content.curves, colors, names, strict=True)):
                if (is_known := ~np.isnan(curve.p)).any():
                    dashes = self.theme.compared_pen(at - 2).dashPattern() if curve.level and at > 1 else ()
                    pen = self.theme.pen(color, 2.4, tuple(dashes))
                    curves.append(Curve(across[is_known], curve.p[is_known], pen, name))
        margin = 0.5 if content.names else 0.025 * (across[-1] - across[0])
        gap = 0.03 if content.names or not fit.layout.is_binary else 1.9 * _MARK_GAP
        self.show_curves(curves[::-1], Extent(across[0] - margin, across[-1] + margin, -gap, 1 + gap))

    def paint_content(self, painter: QPainter, viewport: Viewport, fit: BestFit, content: Effect) -> None:
        count = len(content.curves)
        for at, (curve, color) in enumerate(zip(content.curves, self._colors(fit, content), strict=True)):
            is_known = ~np.isnan(curve.p if curve.band is None else np.add(*curve.band))
            shift = (at - (count - 1) / 2) * 0.6 / max(count, 3)  # so that the bars of a level stand apart
            across = content.across[is_known] + (shift if content.names else 0)
            ends = [viewport.pixels(across, end[is_known]) for end in curve.band or ()]
            if content.names:
                for bar in zip(*ends, strict=True):
                    draw_line(painter, np.array(bar), self.theme.pen(color, 2))
                self._marker(color, at).draw_all(painter, viewport.pixels(across, curve.p[is_known]))
            elif ends:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(f"#{'24' if count < 4 else '16'}{color[1:]}"))
                painter.drawPolygon(polygon(np.vstack([ends[0], ends[1][::-1]])))
        if fit.layout.is_binary and not content.names:
            self._paint_rows(painter, viewport, fit, content)

    def _paint_rows(self, painter: QPainter, viewport: Viewport, fit: BestFit, content: Effect) -> None:
        """Each class along its edge or, with trials, each group at its share of events."""
        theme, (x, y) = self.theme, content.marks
        is_known = ~np.isnan(x)
        if fit.has_trials:
            ring = Marker(2.6 * theme.scale, None, theme.muted, 1.1)
            ring.draw_all(painter, viewport.pixels(x[is_known], y[is_known]))
            return
        for place, label in enumerate(fit.layout.classes):
            own, color = x[is_known & (y == place)], f"#90{theme.class_color(label)[1:]}"
            height = np.full(len(own), 1 + _MARK_GAP if place else -_MARK_GAP)
            solid_marker(2.8 * theme.scale, color, label).draw_all(painter, viewport.pixels(own, height))

    def _colors(self, fit: BestFit, content: Effect) -> list[str]:
        """A class has its own. Levels have none of the classes', and the first is the quiet one."""
        theme, count = self.theme, len(content.curves)
        if not fit.layout.is_binary:
            return [theme.class_color(curve.label) for curve in content.curves]
        others = [theme.compared_pen(at).color().name() for at in range(count - 2)]
        return [theme.muted, theme.accent_ink, *others] if count > 1 else [theme.accent_ink]

    def _marker(self, color: str, at: int) -> Marker:
        content = self.picture and self.picture.content
        shape = content.curves[at].label if isinstance(content, Effect) and content.by is None else at
        is_alone = isinstance(content, Effect) and len(content.curves) == 1
        return solid_marker(4 * self.theme.scale, color, 0 if is_alone else shape)


def probability_text(fit: BestFit) -> str:
    if not fit.layout.is_binary:
        return tr("probability")
    return f"P({words(positive_outcome(fit))})"


def _note(fit: BestFit, effect: Effect) -> str:
    sentences = []
    if len(effect.held) > _MOST_HELD:
        sentences.append(tr("The other numbers are at their means, and the rest at their reference levels."))
    elif effect.held:
        sentences.append(tr("With {values}.", values=listed(list(map(words, effect.held)))))
    if effect.has_more_levels:
        sentences.append(tr("Only the {count} commonest levels are drawn.", count=len(effect.curves)))
    if fit.inference:
        sentences.append(tr("Bars are 95%.") if effect.names else tr("Bands are 95%."))
    return " ".join(sentences)
