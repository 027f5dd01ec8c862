"""The import dialog's controls for a Choice: the label, its two classes and the features."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from lrgui.files.columns.choice import Choice, best_guess, column_index, column_reference
from lrgui.files.tables.table import Table
from lrgui.model.data.labels import label_key
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices, silenced
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import column, label, labeled

_WIDTH = 190


class ChoiceForm(QWidget):
    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self.choice = Choice()
        self._table: Table | None = None
        self._changed = changed
        self._label: Choices[int] = Choices(
            tr("Label"), tr("The column that holds the classes"), self._choose_label
        )
        self._red: Choices[str | None] = Choices(
            tr("Red"), tr("Class 0"), lambda value: self._choose_class(value, is_green=False)
        )
        self._green: Choices[str | None] = Choices(
            tr("Green"), tr("Class 1"), lambda value: self._choose_class(value, is_green=True)
        )
        self._features = control(QListWidget(), tr("Features"), tr("The columns that the model learns from"))
        self._features.itemChanged.connect(self._choose_features)
        self._features.setMinimumHeight(60)
        self._features.setSpacing(2)
        self._features.setObjectName("features")
        for name, choices in (("label", self._label), ("negative", self._red), ("positive", self._green)):
            choices.setObjectName(name)
        rows = (
            labeled(each.accessibleName(), each, _WIDTH) for each in (self._label, self._red, self._green)
        )
        self.setLayout(column(*rows, label(tr("Features"), "muted"), self._features, grow=self._features))

    def show_table(self, table: Table, choice: Choice) -> None:
        self._table = table
        self._label.set_entries((words(each.name), index) for index, each in enumerate(table.columns))
        self._show(best_guess(table, choice))

    def _show(self, choice: Choice) -> None:
        table, self.choice = self._table, choice
        assert table is not None and choice.label is not None
        label_index = column_index(table, choice.label)
        classes = table.columns[label_index].classes
        self._label.show_value(label_index)
        for choices, value in ((self._red, choice.negative), (self._green, choice.positive)):
            spellings = {label_key(each): each for each in (*choice.class_values, *classes)}
            others = [(tr("all the others"), None)] if len(classes) != 2 else []
            choices.set_entries([*((each, each) for each in spellings.values()), *others])
            choices.show_value(None if value is None else spellings[label_key(value)])
        chosen = {column_index(table, reference) for reference in choice.features or ()}
        with silenced(self._features):
            self._features.clear()
            for index, each in enumerate(table.columns):
                if index != label_index and each.number_count:
                    item = QListWidgetItem(words(each.name), self._features)
                    item.setData(Qt.ItemDataRole.UserRole, column_reference(table, index))
                    item.setCheckState(Qt.CheckState.Checked if index in chosen else Qt.CheckState.Unchecked)
        self._changed()

    def _choose_label(self, index: int) -> None:
        assert self._table is not None
        self._show(best_guess(self._table, Choice(column_reference(self._table, index))))

    def _choose_class(self, value: str | None, *, is_green: bool) -> None:
        """Taking the other color's class swaps the two."""
        own, other = (self._green, self._red) if is_green else (self._red, self._green)
        before = self.choice.positive if is_green else self.choice.negative
        rest = before if other.value == value else other.value
        negative, positive = (rest, own.value) if is_green else (own.value, rest)
        self._show(replace(self.choice, negative=negative, positive=positive))

    def _choose_features(self) -> None:
        items = map(self._features.item, range(self._features.count()))
        checked = (
            item.data(Qt.ItemDataRole.UserRole)
            for item in items
            if item.checkState() == Qt.CheckState.Checked
        )
        self.choice = replace(self.choice, features=tuple(checked))
        self._changed()
