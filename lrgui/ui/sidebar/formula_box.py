"""A box to type a formula or a condition into. A mistake is shown below it, and the model stays."""

import shiboken6
from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QFocusEvent, QFontDatabase, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lrgui.app import editing
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.ui.translation import words
from lrgui.ui.widgets.focus_policy import control, focus_canvas, shortcut_key
from lrgui.ui.widgets.layout import column, label
from lrgui.ui.widgets.memory import keep

_MOST_LINES = 5
# What else a new value of each setting replaces.
_REPLACES: dict[str, dict[str, object]] = {
    "formula": {"interactions": ()},
    "test_where": {"test_fraction": 0},
}


class FormulaBox(QWidget):
    def __init__(self, workspace: Workspace, setting: str, name: str, tip: str) -> None:
        """`setting` is "formula", "where" or "test_where"."""
        super().__init__()
        self._workspace, self._setting, self._shown = workspace, setting, ""
        self.text = keep(control(_Text(self), name, tip), setting, "plainText")
        self.text.setObjectName(setting)
        self._problem = label(wrap=True)
        self._problem.setObjectName(f"{setting}_problem")
        self._problem.setProperty("role", "error")
        self._problem.setMargin(6)
        self._problem.hide()
        self.setLayout(column(self.text, self._problem, spacing=2))

    def show_value(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.revert()

    def revert(self) -> None:
        self._problem.hide()
        if self.text.toPlainText() != self._shown:
            self.text.setPlainText(self._shown)

    def enter(self) -> bool:
        """Takes what is typed. False if it was refused."""
        typed = self.text.toPlainText().strip()
        self._problem.hide()
        if typed != self._shown:
            self.change(typed or None)
        return self._problem.isHidden()

    def change(self, text: str | None) -> None:
        replaced = _REPLACES.get(self._setting, {})
        editing.change_model(self._workspace, self._show_answer, **{self._setting: text}, **replaced)

    def _show_answer(self, problem: Message | None) -> None:
        # On many rows the answer comes late, and a change of theme may have deleted this box meanwhile.
        if not shiboken6.isValid(self):
            return
        if problem is None:
            self.revert()
        else:
            self._problem.setText(words(problem))
            self._problem.show()


class _Text(QPlainTextEdit):
    """It wraps and grows with its text, where a line edit would hide most of a formula."""

    def __init__(self, box: FormulaBox) -> None:
        super().__init__(tabChangesFocus=True)
        self._box = box
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    @Slot()
    def _fit_height(self) -> None:
        lines = min(max(self.document().lineCount(), 1), _MOST_LINES)
        margins = 2 * (round(self.document().documentMargin()) + self.frameWidth())
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + margins + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def event(self, event: QEvent) -> bool:
        if (key := shortcut_key(event)) and key.key() == Qt.Key.Key_Escape:
            event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._box.revert()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            super().keyPressEvent(event)
        elif self._box.enter():
            focus_canvas(self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Going to another window to look something up leaves it half typed.
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self._box.enter()
