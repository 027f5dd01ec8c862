"""The ratios and the confusion matrix."""

from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from lrgui.model.data.class_words import ColorWord
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.scores import Scores
from lrgui.ui import theme
from lrgui.ui.translation import class_text, tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Readout, label

UNDEFINED = "–"


class Ratios(QWidget):
    """A row for the training rows and, if there are any, one for the test rows."""

    def __init__(self) -> None:
        super().__init__()
        meanings = {
            tr("Accuracy"): tr("The share of all points that are called right"),
            tr("Precision"): tr("Of the points called {name}, the share that are {name}", name=ColorWord(1)),
            tr("Recall"): tr("Of the {name} points, the share that are called {name}", name=ColorWord(1)),
            "F1": tr("The harmonic mean of precision and recall"),
            "AUC": tr(
                "The area under the ROC curve: the chance that any {name} point outscores any {other} one",
                name=ColorWord(1),
                other=ColorWord(0),
            ),
        }
        grid = _grid(self)
        for place, (name, meaning) in enumerate(meanings.items(), 1):
            head = label(name, "muted")
            head.setAlignment(Qt.AlignmentFlag.AlignCenter)
            set_tip(head, meaning)
            grid.addWidget(head, 0, place)
            grid.setColumnStretch(place, 1)
        self._names = label(tr("Train"), "muted"), label(tr("Test"), "muted")
        self._cells = [[_cell(f"ratio_{side}_{place}") for place in range(len(meanings))] for side in (0, 1)]
        for side, cells in enumerate(self._cells):
            for place, widget in enumerate((self._names[side], *cells)):
                grid.addWidget(widget, side + 1, place)
        self._sides_changed = Changed()

    def show_scores(self, sides: list[Scores]) -> None:
        if self._sides_changed(has_test := len(sides) > 1):
            for widget in (*self._names, *self._cells[1]):
                widget.setVisible(has_test)
        for cells, side in zip_longest(self._cells, sides):
            values: list[float | None] = [None] * len(cells)
            if side:
                counts = side.confusion
                values = [
                    counts.accuracy,
                    counts.precision,
                    counts.recall,
                    counts.f1,
                    side.roc and side.roc.area,
                ]
            for cell, value in zip(cells, values, strict=True):
                cell.setText(_ratio_text(value))


class Matrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        look, grid = theme.current(), _grid(self)
        called = _cell("", "muted")
        called.setText(tr("predicted"))
        grid.addWidget(called, 0, 1, 1, 2)
        self._corner = Readout("muted")
        self._corner.setText(tr("actual"))
        grid.addWidget(self._corner, 1, 0)
        self._heads = [(Readout(), _cell("")) for _ in range(2)]
        for is_green, (actual, predicted) in enumerate(self._heads):
            grid.addWidget(actual, 2 + is_green, 0)
            grid.addWidget(predicted, 1, 1 + is_green)
            grid.setRowStretch(2 + is_green, 1)
            for head in (actual, predicted):
                head.setStyleSheet(f"Readout {{ color: {look.class_color(bool(is_green))}; }}")
        tips = tr("True negatives"), tr("False positives"), tr("False negatives"), tr("True positives")
        self._cells = [_cell(f"count_{place}") for place in range(4)]
        for place, (cell, tip) in enumerate(zip(self._cells, tips, strict=True)):
            actual_class, called_class = divmod(place, 2)
            shade = look.tint(look.class_color(bool(actual_class)), 0.16).name()
            paper = shade if actual_class == called_class else look.backdrop
            cell.setStyleSheet(f"Readout {{ background: {paper}; border-radius: 5px; }}")
            set_tip(cell, tip)
            grid.addWidget(cell, 2 + actual_class, 1 + called_class)
        for place in range(3):
            grid.setColumnStretch(place, 1)
        self._names_changed = Changed()

    def show_scores(self, dataset: Dataset, side: Scores | None) -> None:
        if self._names_changed(dataset.class_names):
            for is_green, heads in enumerate(self._heads):
                for head in heads:
                    head.setText(class_text(dataset, bool(is_green)))
                    set_tip(head, head.text())
        for place, cell in enumerate(self._cells):
            cell.setText(f"{side.confusion[place]:,}" if side else UNDEFINED)


def _ratio_text(value: float | None) -> str:
    """Never 1.000 while a point is wrong."""
    return UNDEFINED if value is None else f"{value if value == 1 else min(value, 0.999):.3f}"


def _cell(name: str, role: str = "") -> Readout:
    cell = Readout(role)
    cell.setObjectName(name)
    cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return cell


def _grid(owner: QWidget) -> QGridLayout:
    grid = QGridLayout(owner)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(3)
    return grid
