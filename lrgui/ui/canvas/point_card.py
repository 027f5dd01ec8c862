"""The card beside one point: its values, its score, its probability and its loss."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.model.results.predictor import Predictor
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.theme import Theme
from lrgui.ui.translation import short_class_text, short_name, tr

_MOST_VALUES = 5
_GAPS = (16, 50, 100, 170, 260, 380)  # between the point and its card, in pixels
_PIXELS_FOR_A_POINT = 120  # the card moves this far away rather than hide a point
_SIDES = np.array([(1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1)])


def card_lines(frame: Frame, row: int) -> list[str]:
    dataset, axes = frame.dataset, frame.view.axes
    name = short_class_text(dataset, int(dataset.y[row]))
    others = [each for each in range(dataset.feature_count) if each not in axes]
    features = sorted([*axes, *others][:_MOST_VALUES])
    lines = [tr("Point {number:,}: {name}", number=row + 1, name=name)]
    lines += [f"{short_name(dataset.feature_names[each])} = {_value(frame, row, each)}" for each in features]
    if dataset.feature_count > _MOST_VALUES:
        lines.append("…")
    if dataset.counts is not None:
        lines.append(tr("count = {count:,.12g}", count=dataset.counts[row]))
    return lines + (_model_lines(frame, frame.predictor, row) if frame.predictor else [])


def _value(frame: Frame, row: int, feature: int) -> str:
    value, levels = frame.dataset.x[row, feature], frame.dataset.features[feature].levels
    is_gap, fill = math.isnan(value), frame.plane.fill
    if is_gap and not fill:
        return "?"
    value = fill[feature] if is_gap and fill else value
    text = short_name(levels[int(value)]) if levels else _number(value, max(4, len(f"{value:.0f}") + 1))
    return tr("{value} (filled in)", value=text) if is_gap else text


def _model_lines(frame: Frame, predictor: Predictor, row: int) -> list[str]:
    dataset, layout, rows = frame.dataset, predictor.layout, slice(row, row + 1)
    z = predictor.scores(dataset.x[rows])
    loss = predictor.losses(z, dataset.y[rows])[0]
    if math.isnan(loss):
        return [tr("No prediction: training never saw its level or its class.")]
    own, probabilities = layout.classes.index(dataset.y[row]), layout.loss.probabilities(z)[:, 0]
    names = [short_class_text(dataset, label) for label in layout.classes]
    if layout.is_binary:
        lines = [f"z = {_number(z[0])}", f"P({names[1]}) = σ(z) = {_number(probabilities[1])}"]
        lines += [f"P({names[0]}) = {_number(probabilities[0])}"] * (own == 0)
    else:
        likeliest = sorted({own, *np.argsort(-probabilities)[:3].tolist()})
        lines = [f"{names[k]}: z = {_number(z[k, 0])}, P = {_number(probabilities[k])}" for k in likeliest]
    nines = int(-math.log10(np.clip(loss, 1e-11, 1)))  # a probability near 1 starts with these
    p = _number(probabilities[own], 4 + nines)
    return [*lines, tr("loss = −ln {p} = {loss}", p=p, loss=_number(loss))]


def _number(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:.{min(digits, 15)}g}".replace("-", "−")


def draw_card(
    painter: QPainter, viewport: Viewport, theme: Theme, lines: list[str], spot: Floats, others: Floats
) -> None:
    """A card near the spot, where it hides the fewest of the other points."""
    painter.setFont(theme.font(12))
    metrics, padding = painter.fontMetrics(), 8 * theme.scale
    height = metrics.height() + 1
    size = np.array([max(map(metrics.horizontalAdvance, lines)), height * len(lines)]) + 2 * padding
    centers = np.vstack([spot + _SIDES * (size / 2 + gap * theme.scale) for gap in _GAPS])
    centers = centers.clip(size / 2 + 2, np.array(viewport[1:]) - size / 2 - 2)
    hidden = (np.abs(np.vstack([others, spot]) - centers[:, None]) < size / 2 + 6).all(axis=2)
    hidden_count = hidden.sum(axis=1) + len(others) * hidden[:, -1]  # hiding the point itself is worst
    center = centers[(_PIXELS_FOR_A_POINT * hidden_count + np.hypot(*(centers - spot).T)).argmin()]
    card = QRectF(QPointF(*(center - size / 2).round()), QSizeF(*size))
    painter.setPen(theme.pen(theme.muted, 1))
    painter.drawLine(QPointF(*spot), QPointF(*spot.clip(center - size / 2, center + size / 2)))
    painter.setPen(QColor(theme.faint))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(card, 6, 6)
    for index, line in enumerate(lines):  # by its baseline, which a taller Chinese font would otherwise lower
        painter.setPen(QColor(theme.ink if index else theme.muted))
        painter.drawText(card.topLeft() + QPointF(padding, padding + metrics.ascent() + index * height), line)
