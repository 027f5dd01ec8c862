"""The commands as Qt actions and menus."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from lrgui.app.frame import Frame
from lrgui.ui.commands.command import Command, Menu, Window
from lrgui.ui.commands.edit import edit_menu
from lrgui.ui.commands.file import file_menu
from lrgui.ui.commands.help import help_menu
from lrgui.ui.commands.lessons import lessons_menu
from lrgui.ui.commands.train import train_menu
from lrgui.ui.commands.view import view_menu
from lrgui.ui.translation import tr, without_mnemonic
from lrgui.ui.view import NUMBERS_MILLISECONDS, Throttle, on_change
from lrgui.ui.widgets.focus_policy import as_tip, commit_typing, focus_canvas

MENUS = (file_menu, edit_menu, train_menu, view_menu, lessons_menu, help_menu)
_FOCUS_THE_CANVAS = ("run", "step")
_ON_THE_TRAIN_PAGE = ("run", "step", "back", "reset", "live", "check_run", "fit", "side")


class MenuBar(QMenuBar):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.by_name: dict[str, QAction] = {}
        self._commands: dict[QAction, Command] = {}
        self._throttle = Throttle(self, self._show_states)
        for make_menu in MENUS:
            self._add_menu(self, make_menu(window))

    def show_frame(self, frame: Frame) -> None:
        self._name_classes(frame)
        if frame.is_playing:
            self._show_users_change(frame, frame.cursor > 0)
        self._throttle.request(NUMBERS_MILLISECONDS if frame.is_playing else 0)

    @on_change("dataset", "view")
    def _show_users_change(self, frame: Frame, has_begun: bool) -> None:
        self._throttle.request(0)

    def _show_states(self) -> None:
        frame = self._window.workspace.frame
        for action, command in self._commands.items():
            if command.enabled and bool(command.enabled(frame)) != action.isEnabled():
                action.setEnabled(not action.isEnabled())
                if command.disabled_tip:
                    action.setToolTip(_tip(action) if action.isEnabled() else as_tip(command.disabled_tip))
            if command.checked:
                action.setChecked(command.checked(frame))

    @on_change("source", "dataset.class_names", "dataset.label_name")
    def _name_classes(self, frame: Frame) -> None:
        for action, command in self._commands.items():
            if command.wording:
                title, tip = command.wording(frame.dataset)
                action.setText(without_mnemonic(title))
                action.setWhatsThis(tip)
                action.setToolTip(_tip(action))

    def _add_menu(self, parent: QMenuBar | QMenu, menu: Menu) -> None:
        widget = parent.addMenu(menu.title)
        widget.setObjectName(menu.name)
        if not menu.entries:
            widget.aboutToShow.connect(partial(self._list_recent, widget))
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._add_menu(widget, entry)
            else:
                widget.addAction(self._action(entry))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.title, self, checkable=command.checked is not None)
        action.setObjectName(command.name)
        action.setIconText(command.short_title or command.title)
        action.setWhatsThis(command.tip)
        keys = [
            each
            for key in command.keys
            for each in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list({key.toString(): key for key in keys}.values()))
        action.setToolTip(_tip(action))
        action.triggered.connect(lambda: self._run(command))
        self.by_name[command.name], self._commands[action] = action, command
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        return action

    def _run(self, command: Command) -> None:
        (focus_canvas if command.name in _FOCUS_THE_CANVAS else commit_typing)(self._window)
        workspace = self._window.workspace
        with workspace.attempt():
            before = workspace.view
            command.run()
            # Whatever is seen only on the Train page brings it back.
            is_switch = command.checked and not command.name.endswith("_page")
            if command.name in _ON_THE_TRAIN_PAGE or (is_switch and workspace.view is not before):
                workspace.update_view(page="train")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.preferences.recent_files:
            menu.addAction(without_mnemonic(str(path)), partial(self._window.files.open_path, path))
        if menu.isEmpty():
            menu.addAction(tr("none")).setEnabled(False)


def _tip(action: QAction) -> str:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return as_tip(action.whatsThis() + (f" ({key})" if key else ""))
