"""The commands as Qt actions and menus."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lrgui.app.frame import Frame
from lrgui.model.data.dataset import Dataset
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.commands.edit import EDIT
from lrgui.ui.commands.file import FILE
from lrgui.ui.commands.help import HELP
from lrgui.ui.commands.lessons import LESSONS
from lrgui.ui.commands.train import TRAIN
from lrgui.ui.commands.view import VIEW
from lrgui.ui.translation import tr, without_mnemonic, words
from lrgui.ui.view import NUMBERS_MILLISECONDS, Actions, Changed, Throttle
from lrgui.ui.widgets.focus_policy import as_tip, commit_typing, focus_canvas

MENUS = (FILE, EDIT, TRAIN, VIEW, LESSONS, HELP)
_FOCUS_THE_CANVAS = ("run", "step")


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.menu_bar = QMenuBar()
        self._actions: dict[str, tuple[Command, QAction]] = {}
        self._shown: dict[str, tuple[bool, bool]] = {}
        self._classes_changed, self._state_changed = Changed(), Changed()
        self._throttle = Throttle(self, self._show_states)
        for menu in MENUS:
            self._fill(self.menu_bar.addMenu(words(menu.title)), menu)

    @property
    def actions(self) -> Actions:
        return {name: action for name, (_, action) in self._actions.items()}

    def show_frame(self, frame: Frame) -> None:
        if self._classes_changed(frame.dataset.class_names):
            self._name_classes(frame.dataset)
        is_other = self._state_changed(frame.is_playing, frame.cursor > 0, frame.dataset, frame.view)
        self._throttle.request(NUMBERS_MILLISECONDS if frame.is_playing and not is_other else 0)

    def _show_states(self) -> None:
        frame = self._window.workspace.frame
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

    def _name_classes(self, dataset: Dataset) -> None:
        for name, (command, action) in self._actions.items():
            if command.wording:
                title, tip = command.wording(dataset)
                action.setText(without_mnemonic(words(title)))
                self._actions[name] = replace(command, tip=tip), action
                self._shown.pop(name, None)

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
        (focus_canvas if command.name in _FOCUS_THE_CANVAS else commit_typing)(window)
        self._shown.pop(command.name, None)  # Qt has toggled it, whatever the command goes on to do
        with window.workspace.attempt():
            command.run(window)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.preferences.recent_files:
            menu.addAction(without_mnemonic(str(path)), partial(self._window.files.open_path, path))
        if menu.isEmpty():
            menu.addAction(tr("none")).setEnabled(False)


def _tip(command: Command, action: QAction) -> str:
    if command.disabled_tip and not action.isEnabled():
        return as_tip(words(command.disabled_tip))
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return as_tip(words(command.tip) + (f" ({key})" if key else ""))
