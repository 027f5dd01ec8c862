"""The words on the canvas: the equation, the legend and the hint."""

from itertools import compress

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextDocument

from lrgui.app.frame import Frame
from lrgui.explain.equation import RICH, equation, u_definitions, u_names
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import label_key
from lrgui.model.features.polynomial import powers
from lrgui.model.features.transform import Transform
from lrgui.ui.plots.legend import Entry
from lrgui.ui.plots.markers import point_marker
from lrgui.ui.theme import Theme
from lrgui.ui.translation import tr

_FEWEST_TERMS, _MOST_TERMS = 2, 5
_LETTER_PIXELS = 6.2  # of the smallest type that an equation should shrink to
_LETTERS_OF_A_WEIGHT, _LETTERS_AROUND_TERMS = 9, 20


def has_class_names(dataset: Dataset) -> bool:
    return dataset.class_names != ("0", "1")


def class_word(dataset: Dataset, is_green: bool) -> str:
    """The file's own name for a class, if it has one."""
    if has_class_names(dataset):
        return dataset.class_names[is_green]
    return tr("green") if is_green else tr("red")


def point_counts(dataset: Dataset) -> str:
    reds, greens = dataset.class_counts
    if len(dataset) == 1:
        return tr("1 point: {reds} red, {greens} green", reds=reds, greens=greens)
    return tr(
        "{count:,} points: {reds:,} red, {greens:,} green", count=len(dataset), reds=reds, greens=greens
    )


def equation_lines(frame: Frame, width: float) -> list[str]:
    """In rich text: as much of the equation as is legible in this width, and under it any small print."""
    dataset, predictor = frame.dataset, frame.predictor
    if predictor is None:
        return []
    names = tuple(_short(name) for name in dataset.feature_names)
    green = _short(class_word(dataset, True))
    terms = _terms_within(
        width / _LETTER_PIXELS - _LETTERS_AROUND_TERMS - len(green), predictor.transform, names
    )
    formula = equation(predictor, names, green, RICH, most_terms=terms)
    notes = u_definitions(predictor, names, RICH)[:3]
    if frame.plane.is_slice:
        notes.append(
            tr("Shading and line: a slice, with the other features at their means. Rings: the full model.")
        )
    return [formula, " &nbsp; &nbsp; ".join(notes)] if notes else [formula]


def draw_equation(painter: QPainter, rect: QRectF, lines: list[str], theme: Theme) -> None:
    """Each line shrinks to fit."""
    top = rect.top()
    for line, pixels, height, color in zip(
        lines, (16, 11.5), (28, 18), (theme.ink, theme.muted), strict=False
    ):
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


def legend_entries(frame: Frame, theme: Theme, *, always: bool) -> list[Entry]:
    dataset, radius = frame.dataset, 4.5 * theme.scale
    entries: list[Entry] = []
    if always or has_class_names(dataset):
        names = [
            f"{dataset.label_name} = {name}" if isinstance(label_key(name), float) else name
            for name in dataset.class_names
        ]
        entries += [(point_marker(theme, side, radius), names[side]) for side in (False, True)]
    if frame.settings.test_fraction:
        entries.append((point_marker(theme, False, radius, hollow=True), tr("test point")))
    if frame.view.threshold != 0.5:  # or the boundary would look misplaced
        pen = theme.pen(
            theme.accent if frame.compared_runs else theme.ink, 1.2 if frame.plane.is_curve else 2.8
        )
        entries.append((pen, tr("threshold {value:g}", value=frame.view.threshold)))
    return entries


def hint(frame: Frame) -> str:
    red, green = frame.dataset.class_counts
    if not red and not green:
        return tr("Add red and green points: click for one color, right-click for the other.")
    if not red or not green:
        return (
            tr("Add a red point to start training.") if green else tr("Add a green point to start training.")
        )
    if frame.is_untouched:
        return tr(
            "Press Run to watch the line learn.\nClick to add a point, right-click for the other color."
        )
    return ""


def _terms_within(letters: float, transform: Transform, features: tuple[str, ...]) -> int:
    """Judged by the names alone, so that no term comes and goes as the weights change."""
    names = u_names(features) if transform.is_written_in_u else features
    for count, exponents in enumerate(powers(len(names), transform.degree)[:-1][:_MOST_TERMS].tolist()):
        letters -= _LETTERS_OF_A_WEIGHT + sum(len(name) for name in compress(names, exponents))
        if letters < 0:
            return max(count, _FEWEST_TERMS)
    return _MOST_TERMS


def _short(name: str) -> str:
    return name if len(name) <= 20 else name[:19] + "…"
