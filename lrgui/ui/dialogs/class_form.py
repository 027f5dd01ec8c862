"""The import dialog's row for the label and its classes: all of them, two, or one against the rest."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QWidget

from lrgui.common.messages import InputError
from lrgui.files.columns.class_choice import Classes, regular_values, two_classes
from lrgui.files.columns.options import Choice
from lrgui.files.columns.roles import Review, with_all_classes, with_role
from lrgui.model.data.class_words import ColorWord
from lrgui.model.data.classes import ordered_classes
from lrgui.model.data.missing import is_missing
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices
from lrgui.ui.widgets.layout import STRETCH, labeled, row

Change = Callable[[Callable[[Choice], Choice]], object]  # applies a function to the dialog's choice
_Mode = Literal["all", "two", "one"]

_WIDTH = 160


class ClassForm(QWidget):
    _review: Review

    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change = change
        self._values: list[str] = []  # the likeliest classes first
        self._pair: Classes = (None, None)
        self._label: Choices[int] = Choices(
            tr("Label"), tr("The column that holds the classes"), self._choose_label
        )
        self._mode: Choices[_Mode] = Choices(
            tr("Classes"),
            tr("Which of the label's values to tell apart"),
            self._choose_mode,
            [(tr("all of them"), "all"), (tr("two of them"), "two"), (tr("one against the rest"), "one")],
        )
        self._sides: list[Choices[str | None]] = [
            Choices(words(ColorWord(side, is_capitalized=True)), tip, partial(self._choose_class, side))
            for side, tip in enumerate((tr("Class 0"), tr("Class 1")))
        ]
        self.last_control = self._sides[1]
        lists: list[QWidget] = [self._label, self._mode, *self._sides]
        rows = [labeled(each, _WIDTH) for each in lists]
        _, self._mode_row, *self._side_rows = rows
        self.setLayout(row(*rows, STRETCH, spacing=16))

    def show_review(self, review: Review) -> None:
        self._review, choice = review, review.choice
        label = review.roles.index("label")
        column = review.table.columns[label]
        self._label.set_entries((words(each.name), index) for index, each in enumerate(review.table.columns))
        self._label.show_value(label)

        values = column.values.names if column.values else ()
        has_more = len(values) > 2
        self._values, self._pair = [*regular_values(column), *values], (choice.negative, choice.positive)
        if choice.class_values:
            with suppress(InputError):
                self._pair = two_classes(column, *self._pair)
        elif values and not has_more:
            self._pair = ordered_classes(column, values)
        mode: _Mode = "all" if self._pair == (None, None) else "one" if None in self._pair else "two"
        self._mode.show_value(mode)
        spellings = dict.fromkeys(filter(None, (*values, *filter(is_missing, column.missing), *self._pair)))
        others = [(tr("all the others"), None)] * (len(values) != 2)
        for choices, value in zip(self._sides, self._pair, strict=True):
            choices.set_entries([*((each, each) for each in spellings), *others])
            choices.show_value(value)
        self._mode_row.setVisible(has_more and review.has_classes)
        for side_row in self._side_rows:
            side_row.setVisible(mode != "all" and review.has_classes)

    def _choose_label(self, index: int) -> None:
        self._change(partial(with_role, self._review.table, index=index, role="label"))

    def _choose_mode(self, mode: _Mode) -> None:
        label = self._review.table.columns[self._review.roles.index("label")]
        chosen = list(dict.fromkeys(filter(None, (*self._pair, *self._values))))
        negative, positive = self._pair if None not in self._pair else ordered_classes(label, chosen[:2])
        if mode == "all":
            self._change(partial(with_all_classes, self._review.table))
        else:
            self._set_pair(negative if mode == "two" else None, positive)

    def _choose_class(self, side: int, value: str | None) -> None:
        """Taking the other color's class swaps the two."""
        other = self._pair[side] if self._pair[1 - side] == value else self._pair[1 - side]
        self._set_pair(*((other, value) if side else (value, other)))

    def _set_pair(self, negative: str | None, positive: str | None) -> None:
        self._pair = negative, positive
        self._change(lambda choice: replace(choice, negative=negative, positive=positive))
