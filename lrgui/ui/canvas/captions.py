"""The words on the canvas: the equation, the legend and the hint."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextDocument

from lrgui.app.frame import Frame
from lrgui.explain.equation import RICH, equation, u_definitions, u_names
from lrgui.model.data.class_words import class_word, has_class_names
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import label_key
from lrgui.model.features.transform import Transform
from lrgui.ui.canvas.model_painting import boundary_pen
from lrgui.ui.plots.legend import Entry
from lrgui.ui.plots.markers import point_marker
from lrgui.ui.theme import Theme
from lrgui.ui.translation import class_text, shortened, tr

_FEWEST_TERMS, _MOST_TERMS = 2, 5
_LETTER_PIXELS = 6.2  # of the smallest type that an equation should shrink to
_LETTERS_OF_A_WEIGHT, _LETTERS_AROUND_TERMS = 9, 20


def point_counts(dataset: Dataset) -> str:
    classes = tr(", ").join(_class_count(dataset, label) for label in range(len(dataset.class_names)))
    if (total := sum(dataset.class_counts)) == 1:
        return tr("1 point: {classes}", classes=classes)
    return tr("{count:,} points: {classes}", count=total, classes=classes)


def _class_count(dataset: Dataset, label: int) -> str:
    count, name = dataset.class_counts[label], shortened(class_text(dataset, label))
    if isinstance(label_key(name), float):  # two bare numbers in a row could not be read
        return tr("{count:,} in class {name}", count=count, name=name)
    return tr("{count:,} {name}", count=count, name=name)


def equation_lines(frame: Frame, width: float) -> list[str]:
    """In rich text: as much of the equation as is legible in this width, and under it any small print."""
    dataset, predictor = frame.dataset, frame.predictor
    if predictor is None:
        return []
    names = tuple(shortened(name) for name in dataset.feature_names)
    positive = shortened(class_text(dataset, 1))
    terms = _terms_within(
        width / _LETTER_PIXELS - _LETTERS_AROUND_TERMS - len(positive), predictor.transform, names
    )
    formula = equation(predictor, names, positive, RICH, most_terms=terms)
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
        entries.append((boundary_pen(frame, theme), tr("threshold {value:g}", value=frame.view.threshold)))
    return entries


def hint(frame: Frame) -> str:
    dataset = frame.dataset
    if not len(dataset):
        return tr(
            "Add {first} and {second} points: click for one color, right-click for the other.",
            first=class_word(dataset, 0),
            second=class_word(dataset, 1),
        )
    if not dataset.can_train:
        missing = class_word(dataset, dataset.class_counts.index(0))
        return tr("Add one {name} point to start training.", name=missing)
    if frame.is_untouched:
        return tr(
            "Press Run to watch the line learn.\nClick to add a point, right-click for the other color."
        )
    return ""


def _terms_within(letters: float, transform: Transform, features: tuple[str, ...]) -> int:
    """How many terms fit, judged by their names alone, so that none comes and goes as weights change."""
    names = u_names(features) if transform.is_written_in_u else features
    for count, term in enumerate(transform.terms.names(names)[:_MOST_TERMS]):
        letters -= _LETTERS_OF_A_WEIGHT + len(term)
        if letters < 0:
            return max(count, _FEWEST_TERMS)
    return _MOST_TERMS
