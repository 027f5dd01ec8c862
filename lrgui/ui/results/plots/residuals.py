"""Each row's residual against its leverage. A click selects the row."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent, QPainter

from lrgui.app.document.view_state import NO_ROWS
from lrgui.common.arrays import Rows
from lrgui.common.messages import Message
from lrgui.common.text_tables import Number
from lrgui.explain.plane import Extent
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.goodness import Influence
from lrgui.model.results.report.tables import lines_of
from lrgui.ui.plots.markers import Marker, point_marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.results.plots.base import NEEDS_ERRORS, FitPlot
from lrgui.ui.translation import tr

_MOST_MARKS, _NAMED_MARKS, _MOST_VALUES = 2_000, 3, 8
_REACH_PIXELS = 12


class ResidualPlot(FitPlot[Influence]):
    def __init__(self, name: str = "residuals", select: Callable[[Rows], object] | None = None) -> None:
        tip = tr("A row far from 0 is fitted badly, and one far to the right is unusual. Both pull the fit.")
        super().__init__(name, tr("Residuals"), tip)
        self._select, self.selection = select, NO_ROWS
        self.add_layer(self._paint_selection, "picture", "selection")

    @staticmethod
    def work_out(fit: BestFit, choices: list[str]) -> Influence | Message:
        """Of very many rows, the most influential and an even sample of the rest."""
        if fit.caveat:
            return NEEDS_ERRORS
        if fit.influence is None:
            return Message("Residuals and leverage are for two classes.")
        rows = fit.influence.largest(count := len(fit.influence.points))
        if count <= _MOST_MARKS:
            return rows
        half = _MOST_MARKS // 2
        return rows.at(np.append(np.arange(half), np.linspace(half, count - 1, half).astype(np.intp)))

    def arrange(self, fit: BestFit, content: Influence) -> None:
        self.title = tr("Residuals against leverage")
        self.set_titles(tr("leverage"), tr("deviance residual"))
        chosen = self._selected(content)
        if len(chosen.points) == 1:
            self.note = _row_text(fit, chosen)
        else:
            notes = [tr("The numbers are the lines with the largest Cook's distance.")]
            if fit.influence and len(fit.influence.points) > _MOST_MARKS:
                notes.append(tr("Of the less influential rows, a sample is drawn."))
            self.note = " ".join(notes if self.is_figure else [*notes, tr("Click a point to see its row.")])
        right, reach = content.leverage.max(), max(1.35 * abs(content.residual).max(), 1)
        self.set_extent(Extent(-0.03 * right, 1.12 * right, -reach, reach))

    def paint_content(self, painter: QPainter, viewport: Viewport, fit: BestFit, content: Influence) -> None:
        theme, spots = self.theme, viewport.pixels(content.leverage, content.residual)
        painter.setPen(theme.pen(theme.border, 1.2))
        painter.drawLine(*(viewport.pixel(end, 0) for end in viewport.extent[:2]))
        radius, labels = theme.scale * (3.6 if len(spots) < 400 else 2.6), fit.dataset.y[content.points]
        if fit.has_trials:
            Marker(radius, theme.accent_ink, theme.surface, 0.7).draw_all(painter, spots)
        else:
            for label in fit.layout.classes:
                point_marker(theme, label, radius).draw_all(painter, spots[labels == label])
        for place, line in enumerate(lines_of(fit, content.points[:_NAMED_MARKS])):
            x, y = spots[place].tolist()
            gaps = (spots[:_NAMED_MARKS] - spots[place]) / theme.scale
            neighbors = gaps[(abs(gaps) < (40, 14)).all(axis=1), 0]  # their numbers go to opposite sides
            outward = -16 * theme.scale * np.sign(content.residual[place])
            side = (1 + np.sign(neighbors.sum())) / 2
            self.draw_label(painter, str(line or ""), QPointF(x, y + outward), theme.muted, side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._select and self.picture and isinstance(rows := self.picture.content, Influence):
            spot = self.spot_at(event.position())
            distances = np.hypot(*(self.area.pixels(rows.leverage, rows.residual) - (spot.x(), spot.y())).T)
            is_near = distances.min() <= _REACH_PIXELS * self.theme.scale
            self._select(
                self.picture.fit.points_of_row(rows.points[distances.argmin()]) if is_near else NO_ROWS
            )

    def _selected(self, rows: Influence) -> Influence:
        return rows.at(np.flatnonzero(np.isin(rows.points, self.selection)))

    def _paint_selection(self, painter: QPainter, viewport: Viewport) -> None:
        if self.picture and isinstance(rows := self.picture.content, Influence):
            chosen = self._selected(rows)
            ring = Marker(8 * self.theme.scale, None, self.theme.accent, 2.2)
            ring.draw_all(painter, viewport.pixels(chosen.leverage, chosen.residual))


def _row_text(fit: BestFit, row: Influence) -> str:
    dataset, point = fit.dataset, int(row.points[0])
    values = [
        f"{feature.name} = {'?' if np.isnan(x) else feature.levels[int(x)] if feature.levels else f'{x:g}'}"
        for feature, x in zip(dataset.features[:_MOST_VALUES], dataset.x[point].tolist(), strict=False)
    ]
    if fit.has_trials and dataset.counts is not None:
        points = fit.points_of_row(point)
        events = dataset.counts[points] @ (dataset.y[points] == fit.layout.classes[1])
        outcome = tr("{events:,.12g} of {trials:,.12g}", events=events, trials=dataset.counts[points].sum())
    else:
        outcome = f"{dataset.label_name} = {dataset.class_names[dataset.y[point]]}"
    line = lines_of(fit, row.points)[0]
    return tr(
        "{row}: {values}. Fitted probability {p}, Cook's distance {distance}.",
        row=tr("Line {line}", line=line) if line else tr("An added point"),
        values=", ".join([outcome, *values, *["…"] * (dataset.feature_count > _MOST_VALUES)]),
        p=Number.rounded(float(fit.predictor.probabilities(dataset.x[point : point + 1])[0]), 2),
        distance=Number.rounded(float(row.cooks_distance[0]), 2),
    )
