"""The ways to copy or export a table or a plot: its right-click menu, a link and Ctrl+C."""

from PySide6.QtCore import QEvent, QObject, QRegularExpression, Qt
from PySide6.QtGui import QAction, QCursor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from lrgui.ui.translation import tr
from lrgui.ui.widgets.controls import button


def copy_link(table: str) -> QPushButton:
    """A button that offers the ways to copy or export the table of this name."""
    tip = tr("Copy or export the table. A right-click on any table does so too.")
    link = button(tr("Copy…"), tip, lambda: _pop_up(link, _table_actions(table)), "link")
    return link


def offer_copies(widget: QWidget, table: str, also: str = "") -> None:
    """By a right-click, which `also` lists the actions of that pattern, and by Ctrl+C."""
    offer_actions(widget, f"({_table_actions(table)}|{also})" if also else _table_actions(table))
    widget.installEventFilter(_CopyKey(widget, table))


class _CopyKey(QObject):
    """Makes Ctrl+C copy the table that has the focus. Elsewhere it copies the canvas."""

    def __init__(self, widget: QWidget, table: str) -> None:
        super().__init__(widget)
        self._action_name = f"copy_table_{table}_spreadsheet"

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)):
            return False
        event.accept()  # which keeps the key from the window's shortcut
        if event.type() == QEvent.Type.KeyPress and isinstance(watched, QWidget):
            for action in watched.window().findChildren(QAction, self._action_name):
                action.trigger()
        return True


def offer_actions(widget: QWidget, names: str) -> None:
    """A right-click lists the window's actions whose names match this pattern."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(lambda: _pop_up(widget, names))


def _table_actions(table: str) -> str:
    return f"(copy|export)_table_{table}(_.*)?"


def _pop_up(widget: QWidget, names: str) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = widget.window().findChildren(QAction, QRegularExpression(f"^{names}$"))
    for action in sorted(actions, key=lambda each: each.objectName().startswith("export")):
        menu.addAction(action.iconText(), action.trigger).setEnabled(action.isEnabled())
    menu.popup(QCursor.pos() if widget.underMouse() else widget.mapToGlobal(widget.rect().center()))
