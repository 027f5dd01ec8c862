"""The words on and beside the canvas: the counts, the legend and the hint."""

from collections.abc import Iterable

from lrgui.app.frame import Frame
from lrgui.explain.equation import TEXT
from lrgui.model.data.class_words import class_word, goes_by_color
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.labels import label_key
from lrgui.ui.canvas.model_painting import SURE, boundary_pen, dashed_pen, has_dashed_lines
from lrgui.ui.plots.legend import Entry
from lrgui.ui.plots.markers import Marker, point_marker, solid_marker
from lrgui.ui.theme import Theme
from lrgui.ui.translation import short_class_text, tr

_BUTTON_LETTERS = 7  # of a class's name on its button
_MOST_COUNTED_CLASSES = 5  # more would be a paragraph


def point_counts(dataset: Dataset) -> str:
    labels, total = range(len(dataset.class_names)), sum(dataset.class_counts)
    if len(labels) > _MOST_COUNTED_CLASSES:
        return tr("{count:,} points in {classes} classes", count=total, classes=len(labels))
    if len(labels) == 2 and total != 1 and _is_numbered(dataset, 1):
        count, name = dataset.class_counts[1], short_class_text(dataset, 1)
        return tr("{total:,} points, {count:,} with {name}", total=total, count=count, name=name)
    classes = tr(", ").join(_class_count(dataset, label) for label in labels)
    if total == 1:
        return tr("1 point: {classes}", classes=classes)
    return tr("{count:,} points: {classes}", count=total, classes=classes)


def _class_count(dataset: Dataset, label: int) -> str:
    count, name = dataset.class_counts[label], short_class_text(dataset, label)
    if _is_numbered(dataset, label):  # two bare numbers in a row could not be read
        return tr("{count:,} in class {name}", count=count, name=dataset.class_names[label])
    return tr("{count:,} {name}", count=count, name=name)


def are_short(names: Iterable[str]) -> bool:
    """Whether all of these fit on the classes' buttons."""
    return max(map(len, names)) <= _BUTTON_LETTERS


def _is_numbered(dataset: Dataset, label: int) -> bool:
    return not goes_by_color(dataset) and isinstance(label_key(dataset.class_names[label]), float)


def legend_entries(
    frame: Frame, theme: Theme, *, is_figure: bool, has_buttons: bool, bare: bool
) -> list[Entry]:
    """The classes, unless their colors or their buttons name them; then all else, unless it is `bare`."""
    dataset, view, radius = frame.dataset, frame.view, 4.5 * theme.scale
    entries: list[Entry] = []
    are_named_in_chart = frame.shows_probabilities and len(frame.classes) > 2
    labels = range(len(dataset.class_names))
    names = [short_class_text(dataset, label, 28) for label in labels]
    are_clear = goes_by_color(dataset) or (has_buttons and are_short(names))
    if is_figure and goes_by_color(dataset):  # on paper, a color's name would explain nothing
        names = [f"{dataset.label_name} = {name}" for name in dataset.class_names]
    if (is_figure or frame.offered_classes > 2 or not are_clear) and not are_named_in_chart:
        entries += [(point_marker(theme, label, radius), names[label]) for label in labels]
    if bare:
        return entries
    if frame.settings.test_fraction or dataset.is_test is not None:
        entries.append((point_marker(theme, 0, radius, hollow=True), tr("test point")))
    if dataset.fills_missing:
        entries.append((point_marker(theme, 0, radius, pale=True), tr("filled in")))
    if view.loss_sizes or dataset.counts is not None:
        meaning = tr("size: share of the loss") if view.loss_sizes else tr("size: count")
        entries.append((solid_marker(1.3 * radius, theme.faint), meaning))
    if view.rings and dataset.can_train:
        entries.append((Marker(1.3 * radius, None, theme.ink, radius / 4.2), tr("predicted wrong")))
    if has_dashed_lines(frame) and dataset.can_train:
        entries.append((dashed_pen(theme), tr("{probability:.0%} sure", probability=SURE)))
    if view.threshold != 0.5 and len(frame.classes) == 2:  # or the boundary would look misplaced
        pen = boundary_pen(theme, frame, thin=frame.plane.is_curve or frame.shows_probabilities)
        entries.append((pen, tr("threshold {value:g}", value=view.threshold)))
    return entries


def hand_caption(frame: Frame) -> str:
    run = frame.recording
    if not (frame.is_by_hand and run and run.optimum):
        return ""
    loss, best = (
        TEXT.number(each) if each > 1e6 else f"{each:.4f}" for each in (run.loss[0], run.optimum.loss)
    )
    return tr("Your line: loss {loss}. Best possible: {best}.", loss=loss, best=best)


def hint(frame: Frame) -> str:
    """What is missing before training can start."""
    dataset = frame.dataset
    if not len(dataset):
        return tr(
            "Add {first} and {second} points: click for one color, right-click for the other.",
            first=class_word(dataset, 0),
            second=class_word(dataset, 1),
        )
    if not dataset.can_train:
        missing = class_word(dataset, dataset.has_training_points.index(False))
        return tr("Add one {name} point to start training.", name=missing)
    return ""
