"""The ratios and the confusion matrix."""

from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from lrgui.model.data.class_words import class_word
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import Scores
from lrgui.ui import theme
from lrgui.ui.translation import class_text, tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.table import Table

UNDEFINED = "–"


class Ratios(Table):
    """A row for the training rows and, if there are any, one for the test rows."""

    def __init__(self) -> None:
        super().__init__(tr("Ratios"), tr("Rest on a heading for its meaning"), even=True)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)

    def show_scores(self, dataset: Dataset, sides: list[Scores]) -> None:
        name, other = class_word(dataset, 1), class_word(dataset, 0)
        meanings = {
            tr("Accuracy"): tr("The share of all points that are called right"),
            tr("Precision"): tr("Of the points called {name}, the share that are {name}", name=name),
            tr("Recall"): tr("Of the {name} points, the share that are called {name}", name=name),
            "F1": tr("The harmonic mean of precision and recall"),
            "AUC": tr(
                "The area under the ROC curve: the chance that any {name} point outscores any {other} one",
                name=name,
                other=other,
            ),
        }
        rows = [_ratio_texts(side) for side in sides] or [[UNDEFINED] * len(meanings)]
        titled = zip((tr("Train"), tr("Test")), rows, strict=False)
        self.show_lines([["", *meanings], *([title, *texts] for title, texts in titled)])
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.setColumnHidden(0, len(rows) == 1)
        for column, meaning in enumerate(meanings.values(), 1):
            self.cell(-1, column).setToolTip(as_tip(meaning))


class ConfusionMatrix(Table):
    """Right answers are bold on gray. No hue marks them, since every hue may be some class's."""

    def __init__(self) -> None:
        tip = tr("A row for each actual class, and a column for each predicted one")
        super().__init__(tr("Confusion matrix"), tip, even=True, scrolls=True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setShowGrid(True)
        self.setStyleSheet(f"QTableView {{ gridline-color: {theme.current().surface}; }}")
        self._names_changed = Changed()

    def show_counts(self, dataset: Dataset, counts: Sequence[Sequence[float]] | None) -> None:
        """By actual class, then by predicted class."""
        labels = range(len(dataset.class_names))
        names = [class_text(dataset, label) for label in labels]
        rows = [
            [UNDEFINED if counts is None else f"{counts[row][column]:,.15g}" for column in labels]
            for row in labels
        ]
        self.show_lines(
            [[tr("actual"), *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
        )
        if self._names_changed(names):
            self._style_cells(len(names))

    def _style_cells(self, classes: int) -> None:
        look, bold = theme.current(), self.font()
        bold.setBold(True)
        kinds = tr("True negatives"), tr("False positives"), tr("False negatives"), tr("True positives")
        for actual, predicted in product(range(classes), repeat=2):
            cell = self.cell(actual, 1 + predicted)
            cell.setBackground(look.tint(look.ink, 0.15 if actual == predicted else 0.04))
            cell.setToolTip(as_tip(kinds[2 * actual + predicted]) if classes == 2 else "")
            if actual == predicted:
                cell.setFont(bold)
                self.cell(actual, 0).setForeground(QColor(look.class_color(actual)))


def _ratio_texts(side: Scores) -> list[str]:
    """Never 1.000 while a point is wrong."""
    counts, roc = side.confusion(1), side.rocs.get(1)
    values = side.accuracy, counts.precision, counts.recall, counts.f1, roc and roc.area
    return [
        UNDEFINED if value is None else f"{value if value == 1 else min(value, 0.999):.3f}"
        for value in values
    ]
