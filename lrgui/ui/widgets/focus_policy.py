"""Keyboard focus. It rests on the canvas, except in a field, on a slider or on a control reached with Tab."""

import html
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractScrollArea, QLineEdit, QPlainTextEdit, QSlider, QTableView, QWidget

from lrgui.ui import appearance

W = TypeVar("W", bound=QWidget)

_SLIDER_KEYS = {Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End}
_BUTTON_KEYS = {*_SLIDER_KEYS, Qt.Key.Key_Space}


def control(widget: W, name: str, tip: str) -> W:
    """Gives a control its accessible name, its tooltip and the focus policy."""
    widget.setAccessibleName(name)
    set_tip(widget, tip)
    if not isinstance(widget, QLineEdit | QAbstractScrollArea):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        widget.installEventFilter(_FocusPolicy(widget))
    return widget


def set_tip(widget: QWidget, tip: str) -> None:
    widget.setToolTip(as_tip(tip))


def as_tip(text: str) -> str:
    """The text as a tooltip's HTML. Presentation mode has none, since they would cover the picture."""
    if appearance.current().is_presenting:
        return ""
    return f"<qt>{html.escape(text, quote=False)}</qt>".replace("\n", "<br>")


def commit_typing(widget: QWidget) -> None:
    """Enters the text of the field or the table's cell that is being typed in."""
    focused = widget.window().focusWidget()
    if focused and (viewport := focused.parent()) and isinstance(table := viewport.parent(), QTableView):
        table.setFocus()  # which closes the cell's editor
    elif isinstance(focused, QLineEdit):
        focused.editingFinished.emit()
    elif isinstance(focused, QPlainTextEdit):
        focused.clearFocus()  # on which a formula is entered


def focus_canvas(widget: QWidget) -> None:
    """Or the Results page, while that stands in its place."""
    commit_typing(widget)
    canvas, results = (widget.window().findChild(QWidget, name) for name in ("canvas", "results"))
    if resting_place := results if results and not results.isHidden() else canvas:
        resting_place.setFocus()


def shortcut_key(event: QEvent) -> QKeyEvent | None:
    """The event, if Qt is asking whether a key is a shortcut. A widget that accepts it keeps the key."""
    return event if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride else None


class _FocusPolicy(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        is_slider = isinstance(watched, QSlider)
        if kind == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget):
            focus_canvas(watched)
            if is_slider:  # so that the arrow keys go on from the click
                watched.setFocus()
        elif kind == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()  # so that it scrolls the sidebar
            return True
        elif (key := shortcut_key(event)) and key.key() in (_SLIDER_KEYS if is_slider else _BUTTON_KEYS):
            event.accept()
        return False
