"""The screen that a clicker blanks in presentation mode."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from lrgui.ui.view import Actions
from lrgui.ui.widgets.focus_policy import focus_canvas, shortcut_key

_BLANK_KEYS = (QKeySequence("B"), QKeySequence("."))  # a clicker sends one or the other


class BlankScreen(QFrame):
    """A black cover, which any key or click lifts. It takes its two keys away from the commands."""

    def __init__(self, screen: QWidget, actions: Actions) -> None:
        super().__init__(screen)
        self._screen = screen
        self.setStyleSheet("background: black;")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()
        for action in actions.values():
            action.setShortcuts([key for key in action.shortcuts() if key not in _BLANK_KEYS])
        for key in _BLANK_KEYS:
            QShortcut(key, screen, autoRepeat=False).activated.connect(self._cover)

    def event(self, event: QEvent) -> bool:
        if shortcut_key(event):  # so that the key runs no command behind the cover
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._lift()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._lift()

    def _cover(self) -> None:
        self.setGeometry(self._screen.rect())
        self.raise_()
        self.show()
        self.setFocus()

    def _lift(self) -> None:
        focus_canvas(self)
        self.hide()
