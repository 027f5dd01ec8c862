"""Predict: the model's answer for a point that the user types."""

import re

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from lrgui.app import editing
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.common.messages import InputError
from lrgui.model.data.feature import Feature
from lrgui.model.results.predictor import NO_CLASS
from lrgui.ui.panels.points.cells import VALUE
from lrgui.ui.translation import class_text, tr, words
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.field import Field, plain_number
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import Scroller, column, label, row
from lrgui.ui.widgets.memory import keep

_LISTS_IN_A_ROW, _ROWS_IN_SIGHT = 2, 2


class Predict(QWidget):
    """One field takes all the numbers, and each category has a list."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._features = workspace, tuple[Feature, ...]()
        self._title: object = None  # of the data
        self._point: Floats | None = None
        self._numbers: Field = Field(
            tr("Predict"), "", lambda text: self._numbers.show_value(text), is_number=False
        )
        keep(self._numbers, "predict", "text").setObjectName("predict")
        self._numbers.textChanged.connect(self.answer)
        self._lists: dict[int, Choices[int]] = {}  # by the feature's place
        self._scroll = Scroller()
        self._answer = label(wrap=True)
        self._answer.setObjectName("prediction")
        self._add_button = button(
            tr("Add"), tr("Add the typed point, in the chosen color"), self._add, "link"
        )
        self._add_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        title = label(tr("Predict"), "muted")
        head = row(title, self._numbers, self._add_button, grow=self._numbers)
        self.setLayout(column(head, self._scroll, self._answer, spacing=4))

    def show_data(self, title: object, features: tuple[Feature, ...]) -> None:
        if (title, features) == (self._title, self._features):
            return
        self._title = title
        self._features, self._lists, grid = features, {}, QGridLayout()
        self._numbers.clear()  # its values were for other data
        self._numbers.show_value("")
        names = ", ".join(words(feature.name) for feature in features if not feature.is_category)
        self._numbers.setVisible(bool(names))
        self._numbers.setPlaceholderText(names)
        set_tip(self._numbers, tr("Type a value for each feature: {names}", names=names))
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place, feature in enumerate(features):
            if feature.is_category:
                entries = [(f"{feature.name} = {level}", code) for code, level in enumerate(feature.levels)]
                levels = Choices(
                    feature.name, tr("The level to predict for"), lambda _: self.answer(), entries
                )
                keep(levels, f"predict_{place}", "currentIndex").show_value(feature.reference)
                grid.addWidget(levels, *divmod(len(self._lists), _LISTS_IN_A_ROW))
                self._lists[place] = levels
        lists = self._scroll.fill(grid)
        self._scroll.setVisible(bool(self._lists))
        share = min(_ROWS_IN_SIGHT / grid.rowCount(), 1)
        self._scroll.setFixedHeight(round(lists.sizeHint().height() * share) + 2)

    @Slot()
    def answer(self) -> None:
        try:
            self._point = self._typed_point()
            text = "" if self._point is None else self._prediction(self._point)
        except InputError as error:
            self._point, text = None, words(error.message)
        self._answer.setText(text)
        self._add_button.setEnabled(self._point is not None)

    def _typed_point(self) -> Floats | None:
        text, count = self._numbers.text().strip(), len(self._features) - len(self._lists)
        if (count and not text) or self._features != self._workspace.frame.dataset.features:
            return None
        numbers = iter(_typed_numbers(text, count) if count else ())
        places = range(len(self._features))
        values = [self._lists[place].value if place in self._lists else next(numbers) for place in places]
        return np.array([values], dtype=np.float64)

    def _prediction(self, point: Floats) -> str:
        frame = self._workspace.frame
        if (predictor := frame.predictor) is None:
            return ""
        called = int(predictor.predicted(predictor.scores(point), frame.view.threshold)[0])
        if called == NO_CLASS:
            unseen = (
                levels.currentText()
                for place, levels in self._lists.items()
                if (place, levels.value) not in predictor.known_levels
            )
            if level := next(unseen, ""):
                return tr("No prediction: no training row has {level}.", level=level)
            return tr("No prediction: a term of the formula has no value there.")
        chances = dict(zip(predictor.layout.classes, predictor.class_probabilities(point)[:, 0], strict=True))
        shown, digits = (predictor.layout.classes[1:], 6) if predictor.layout.is_binary else (chances, 4)
        parts = (f"P({class_text(frame.dataset, label)}) = {chances[label]:.{digits}g}" for label in shown)
        return f"{tr(', ').join(parts)}  →  {class_text(frame.dataset, called)}"

    def _add(self) -> None:
        if self._point is not None:
            with self._workspace.attempt():
                editing.add_typed(self._workspace, self._point, self._workspace.view.adds_label)


def _typed_numbers(text: str, count: int) -> list[float]:
    """A comma is decimal if there is one number, or if semicolons or spaces stand between them."""
    for separators in (r"[;；]\s*|[,，]?\s+", r"[,，;；\s]+"):
        if len(values := [part for part in re.split(separators, text) if part]) == count:
            return [VALUE.parse(plain_number(value)) for value in values]
    raise InputError("Values needed: {count}", count=count)
