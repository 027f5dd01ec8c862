"""The equation under the canvas, and its small print."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextDocument

from lrgui.app.frame import Frame
from lrgui.explain.equation import RICH, equations, u_definitions, u_names
from lrgui.model.features.transform import Transform
from lrgui.model.results.predictor import Predictor
from lrgui.ui.canvas.charts import Chart
from lrgui.ui.canvas.points_painting import PreparedPoints
from lrgui.ui.theme import Theme
from lrgui.ui.translation import short_class_text, short_name, tr

_FEWEST_TERMS, _MOST_TERMS = 2, 5
_LETTER_PIXELS = 6.2  # of the smallest type that an equation should shrink to
_LETTERS_OF_A_WEIGHT, _LETTERS_AROUND_TERMS = 9, 20
_LINE_PIXELS, _NOTE_PIXELS = 28, 18
_GAP = " &nbsp; &nbsp; "
_MANY = 0.05  # of the points


def equation_lines(
    frame: Frame, width: float, chart: Chart | None, points: PreparedPoints | None
) -> list[str]:
    """In rich text: as much of the equation as is legible in this width, and under it any small print."""
    dataset, predictor = frame.dataset, frame.predictor
    if predictor is None:
        return []
    names, classes = tuple(short_name(name) for name in dataset.feature_names), predictor.layout.classes
    room = width / _LETTER_PIXELS - _LETTERS_AROUND_TERMS - len(short_class_text(dataset, classes[1]))
    all_fit = len(classes) == 3 and len(predictor.transform.terms) + len("".join(names)) <= 6
    formula, *scores = equations(
        predictor,
        dataset,
        partial(short_class_text, dataset),
        RICH,
        features=names,
        digits=3 if all_fit else 4,
        most_terms=_terms_within(room, predictor.transform, names),
    )
    if scores and not all_fit:  # then that of the chosen class
        scores = [dict(zip(classes, scores, strict=True)).get(frame.view.adds_label, scores[0])]
    note = _chart_note(frame, chart, points) if chart and points else _slice_note(frame, predictor)
    small_print = map(_GAP.join, (scores, u_definitions(predictor, names, RICH)[:3]))
    return [formula, *filter(None, [*small_print, RICH.text(note)])]


def equation_height(frame: Frame, theme: Theme) -> float:
    """Room for all lines. It ignores the weights and the points, so the plot stands still during a stroke."""
    is_in_u = frame.settings.degree > 1 and frame.settings.standardize
    notes = (frame.offered_classes > 2) + is_in_u + (frame.shows_probabilities or frame.plane.is_slice)
    return (_LINE_PIXELS + _NOTE_PIXELS * notes) * theme.scale


def _slice_note(frame: Frame, predictor: Predictor) -> str:
    if not frame.plane.is_slice:
        return ""
    held = frame.plane.held_levels
    levels = tr(", ").join(
        [f"{short_name(name)} = {short_name(level)}" for name, level in held[:2]] + ["…"] * bool(held[2:])
    )
    if (share := frame.plane.disagreement(predictor, frame.view.threshold)) < _MANY:
        if held:
            return tr("The shading is for {levels}. The rings use each point's real values.", levels=levels)
        return tr("In the shading, the other features follow these two. The rings use their real values.")
    if held:
        return tr(
            "The shading is for {levels}, and so disagrees with the model for {share:.0%} of the points.",
            levels=levels,
            share=share,
        )
    return tr(
        "The shading disagrees with the model for {share:.0%} of the points. See {view} instead.",
        share=share,
        view=tr("Sigmoid") if predictor.layout.is_binary else tr("Probabilities"),
    )


def _chart_note(frame: Frame, chart: Chart, points: PreparedPoints) -> str:
    shown, total = len(points.marked), len(frame.dataset)
    if shown < total:
        return tr("A sample: {shown:,} of the {total:,} rows.", shown=shown, total=total)
    assert frame.predictor is not None
    if left_out := np.isnan(frame.predictor.losses(points.scores(frame.predictor), points.marked.y)).sum():
        return tr("Rows with a level or a class that training never saw: {count:,}.", count=int(left_out))
    return chart.caption


def draw_equation(painter: QPainter, rect: QRectF, lines: list[str], theme: Theme) -> None:
    """Centered lines of rich text, each shrunk to fit."""
    top = rect.top()
    for index, line in enumerate(lines):
        pixels, height, color = (11.5, _NOTE_PIXELS, theme.muted) if index else (16, _LINE_PIXELS, theme.ink)
        text = QTextDocument(documentMargin=0, defaultFont=theme.font(pixels))
        text.setHtml(f'<nobr style="color: {color}">{line}</nobr>')
        size = text.size()
        shrink = min(1.0, rect.width() / size.width())
        painter.save()
        painter.translate(rect.center().x(), top + height * theme.scale / 2)
        painter.scale(shrink, shrink)
        painter.translate(-round(size.width() / 2), -round(size.height() / 2))
        text.drawContents(painter)
        painter.restore()
        top += height * theme.scale


def _terms_within(letters: float, transform: Transform, features: tuple[str, ...]) -> int:
    """How many terms fit, judged by their names alone, so that none comes and goes as weights change."""
    names = u_names(features) if transform.is_written_in_u else features
    for count, term in enumerate(transform.terms.names(names)[:_MOST_TERMS]):
        letters -= _LETTERS_OF_A_WEIGHT + len(term)
        if letters < 0:
            return max(count, _FEWEST_TERMS)
    return _MOST_TERMS
