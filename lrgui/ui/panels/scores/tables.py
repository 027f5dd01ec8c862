"""The ratios and the confusion matrix."""

from itertools import product
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QHeaderView

from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.common.text_tables import Cell, Lines, Number
from lrgui.model.data.class_words import class_word
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import Scores, scores_of, unpredicted_notes
from lrgui.ui import theme
from lrgui.ui.translation import class_text, tr
from lrgui.ui.view import on_change
from lrgui.ui.widgets.copy_menu import offer_copies
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.table import UNDEFINED, TextTable, share_cell


class Scored(NamedTuple):
    """The scores of a frame's model."""

    dataset: Dataset
    classes: tuple[int, ...] = (0, 1)  # those of the model; of two, the second is the positive one
    sides: tuple[Scores, ...] = ()  # of the training rows, then of any test rows
    notes: tuple[Message, ...] = ()  # on test rows that get no prediction

    @classmethod
    def of(cls, frame: Frame) -> "Scored":
        run, predictor = frame.recording, frame.predictor
        if run is None or predictor is None:
            return cls(frame.dataset)
        sides = scores_of(predictor, run.split, frame.view.threshold, with_roc=True)
        notes = unpredicted_notes(predictor, run.split) if sides[-1].unpredicted else []
        return cls(run.dataset, predictor.layout.classes, tuple(sides), tuple(notes))

    @property
    def is_binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def labels(self) -> list[int]:
        """The model's classes, and any other class that only test rows have."""
        return [k for k, count in enumerate(self.dataset.class_counts) if count or k in self.classes]

    def ratio_lines(self, only: int | None = None) -> Lines:
        """A line for each side, or for `only` that one. More than two classes get a line each below it."""
        heads = tr("Precision"), tr("Recall"), *[tr("Specificity")] * self.is_binary, "F1", "AUC"
        lines: list[list[Cell]] = [["", tr("Accuracy"), *heads]]
        for place, (title, side) in enumerate(zip((tr("Train"), tr("Test")), self.sides, strict=False)):
            if self.is_binary:
                lines.append(
                    [title, share_cell(side.accuracy), *_ratios(side, self.classes[1], is_binary=True)]
                )
            elif only in (None, place):
                lines.append([title if self.sides[1:] else tr("All"), share_cell(side.accuracy), *[""] * 4])
                lines += [[class_text(self.dataset, k), "", *_ratios(side, k)] for k in self.classes]
        return lines if self.sides else [*lines, ["", *[UNDEFINED] * 6]]

    def matrix_lines(self, only: int | None = None) -> Lines:
        """A line for each actual class, and a column for each predicted one. Two sides follow each other."""
        labels, lines = self.labels, []
        names = [class_text(self.dataset, label) for label in labels]
        has_both = only is None and len(self.sides) > 1
        titles = (tr("Training rows"), tr("Test rows")) if has_both else (tr("actual"),)
        for place, title in enumerate(titles, only or 0):
            lines.append([title, *names])
            for name, actual in zip(names, labels, strict=True):
                counts = self.sides[place].matrix[actual, labels].tolist() if self.sides else []
                cells: list[str] = [Number.of(count, f"{count:,.12g}") for count in counts]
                lines.append([name, *(cells or [UNDEFINED] * len(labels))])
        return lines


class Ratios(TextTable):
    gap, name_pixels = 7, 36

    def __init__(self) -> None:
        super().__init__(tr("Ratios"), tr("Rest on a heading for its meaning"))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        offer_copies(self, "scores")

    def show_scores(self, scored: Scored, side: int) -> None:
        self.spare_columns = (5,) if scored.is_binary else ()  # F1
        heads, *lines = scored.ratio_lines(side)
        self.show_lines([heads, *lines] if lines[1:] else [heads, ["", *lines[0][1:]]])
        for column, meaning in enumerate(_meanings(scored), 1):
            self.cell(-1, column).setToolTip(as_tip(meaning))


class ConfusionMatrix(TextTable):
    """Right answers are bold on gray. No hue marks them, since every hue may be some class's."""

    count_width = 0  # of the largest count, in pixels

    def __init__(self) -> None:
        tip = tr("A row for each actual class, and a column for each predicted one")
        super().__init__(tr("Confusion matrix"), tip, even=True, scrolls=True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setShowGrid(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        offer_copies(self, "matrix", also="(copy|export)_matrix")

    def show_scores(self, scored: Scored, side: int) -> None:
        self.show_lines(lines := scored.matrix_lines(side))
        digits = len(f"{max(scored.dataset.class_counts):,.12g}")
        self._style_cells(lines[0], scored.labels, digits)

    @on_change()
    def _style_cells(self, headings: object, labels: list[int], digits: int) -> None:
        """Other headings make new cells."""
        look = theme.current()
        bold = look.font(13 if len(labels) <= 5 else 10.5)
        bold.setBold(True)
        self.setStyleSheet(f"* {{ gridline-color: {look.surface}; font-size: {bold.pixelSize()}px; }}")
        self.count_width = QFontMetrics(bold).horizontalAdvance("0" * digits)
        self.horizontalHeader().setMinimumSectionSize(self.count_width + 8)  # it scrolls sooner than cut one
        kinds = tr("True negatives"), tr("False positives"), tr("False negatives"), tr("True positives")
        for actual, predicted in product(range(len(labels)), repeat=2):
            cell = self.cell(actual, 1 + predicted)
            cell.setBackground(look.tint(look.ink, 0.15 if actual == predicted else 0.04))
            cell.setToolTip(as_tip(kinds[2 * actual + predicted]) if len(labels) == 2 else "")
            if actual == predicted:
                cell.setFont(bold)
                self.cell(actual, 0).setForeground(QColor(look.class_color(labels[actual])))


def _ratios(side: Scores, label: int, *, is_binary: bool = False) -> list[str]:
    counts, roc = side.confusion(label), side.rocs.get(label)
    shares = counts.precision, counts.recall, *[counts.specificity] * is_binary, counts.f1, roc and roc.area
    return list(map(share_cell, shares))


def _meanings(scored: Scored) -> list[str]:
    if scored.is_binary:
        other, name = (class_word(scored.dataset, label) for label in scored.classes)
        precision = tr("Of the points called {name}, the share that are {name}", name=name)
        recalls = [
            tr("Of the {name} points, the share that are called {name}", name=each) for each in (name, other)
        ]
        recalls[0] = tr("Sensitivity. {meaning}", meaning=recalls[0])
        area = tr(
            "The area under the ROC curve: the chance that any {name} point outscores any {other} one",
            name=name,
            other=other,
        )
    else:
        precision = tr("Of the points that are given this class, the share that belong to it")
        recalls = [tr("Of this class's points, the share that are given it")]
        area = tr("The area under the ROC curve of this class against the rest")
    accuracy = tr("The share of all points that are called right")
    return [accuracy, precision, *recalls, tr("The harmonic mean of precision and recall"), area]


def ratio_table(frame: Frame) -> Lines:
    return Scored.of(frame).ratio_lines()


def matrix_table(frame: Frame) -> Lines:
    return Scored.of(frame).matrix_lines()
