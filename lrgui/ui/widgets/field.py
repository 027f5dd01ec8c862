"""A line to type a value into."""

import re
import unicodedata
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from lrgui.ui.widgets.focus_policy import control, focus_canvas, shortcut_key

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def plain_number(text: str) -> str:
    """1,000 and 0,5 and full-width digits, as `float` reads them."""
    text = unicodedata.normalize("NFKC", text).replace("。", ".").replace("−", "-").strip()
    return text.replace(",", "" if _GROUPED.fullmatch(text) else ".")


def number_text(value: float) -> str:
    """The shortest text that gives the same number back."""
    return repr(value).removesuffix(".0").replace("e-0", "e-")


class Field(QLineEdit):
    """A line edit that always ends up showing the accepted value, so refused text does not linger."""

    def __init__(
        self, name: str, tip: str, commit: Callable[[str], object], *, is_number: bool = True
    ) -> None:
        super().__init__()
        control(self, name, tip)
        self._commit, self._is_number, self._value = commit, is_number, ""
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        is_being_typed_in = self.text() != self._value
        self._value = text
        if not is_being_typed_in and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if (key := shortcut_key(event)) and key.key() == Qt.Key.Key_Escape:
            event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._value)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._finish()
            focus_canvas(self)
        else:
            super().keyPressEvent(event)

    @Slot()
    def _finish(self) -> None:
        typed = self.text()
        if typed != self._value:
            self.setText(self._value)
            self._commit(plain_number(typed) if self._is_number else typed)
