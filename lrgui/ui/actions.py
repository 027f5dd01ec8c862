"""The commands as Qt actions and menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lrgui.app.frame import Frame
from lrgui.ui.commands import MENUS
from lrgui.ui.commands.record import Command, Menu
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.focus_policy import as_tip, commit_typing, hand_keys_back

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow

_TAKE_THE_KEYS = ("run", "step")


class Actions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.menu_bar = QMenuBar()
        self._actions: dict[str, tuple[Command, QAction]] = {}
        self._shown: dict[str, tuple[bool, bool]] = {}
        for menu in MENUS:
            self._fill(self.menu_bar.addMenu(words(menu.title)), menu)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name][1]

    def all(self) -> list[QAction]:
        return [action for _, action in self._actions.values()]

    def show_frame(self, frame: Frame) -> None:
        for name, (command, action) in self._actions.items():
            if command.enabled is None and command.checked is None:
                continue
            state = (
                bool(command.enabled is None or command.enabled(frame)),
                bool(command.checked and command.checked(frame)),
            )
            if self._shown.get(name) != state:
                self._shown[name] = state
                action.setEnabled(state[0])
                action.setChecked(state[1])
                action.setToolTip(_tip(command, action))

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        if menu.name == "recent":
            widget.aboutToShow.connect(partial(self._list_recent, widget))
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(words(entry.title)), entry)
            else:
                widget.addAction(self._action(entry))

    def _action(self, command: Command) -> QAction:
        action = QAction(words(command.title), self, checkable=command.checked is not None)
        action.setObjectName(command.name)
        action.setIconText(words(command.short_title or command.title))
        action.setWhatsThis(words(command.tip))
        keys = [
            each
            for key in command.keys
            for each in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list({key.toString(): key for key in keys}.values()))
        action.setToolTip(_tip(command, action))
        action.triggered.connect(lambda: self._run(command))
        self._actions[command.name] = command, action
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        return action

    def _run(self, command: Command) -> None:
        window = self._window
        (hand_keys_back if command.name in _TAKE_THE_KEYS else commit_typing)(window)
        self._shown.pop(command.name, None)  # Qt has toggled it, whatever the command goes on to do
        with window.workspace.attempt():
            command.run(window)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.preferences.recent_files:
            menu.addAction(str(path).replace("&", "&&"), partial(self._window.files.open_path, path))
        if menu.isEmpty():
            menu.addAction(tr("none")).setEnabled(False)


def _tip(command: Command, action: QAction) -> str:
    if command.disabled_tip and not action.isEnabled():
        return as_tip(words(command.disabled_tip))
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return as_tip(words(command.tip) + (f" ({key})" if key else ""))
