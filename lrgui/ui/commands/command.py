"""What a command is, and what it acts on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow

from lrgui.app.frame import Frame
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.workspace import Workspace
from lrgui.model.data.dataset import Dataset
from lrgui.ui.commands.exporting import Exports
from lrgui.ui.file_menu import FileMenu
from lrgui.ui.screen import Screen

Key = QKeySequence.StandardKey


class Window(QMainWindow):
    """The parts of the main window that a command may use."""

    workspace: Workspace
    preferences: Preferences
    lesson_player: LessonPlayer
    files: FileMenu
    exports: Exports
    screen_area: Screen

    def change_appearance(self, **changes: Any) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Command:
    name: str  # its Qt object name
    title: str
    tip: str
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Frame], object] | None = None
    checked: Callable[[Frame], bool] | None = None
    short_title: str = ""  # for its button
    disabled_tip: str = ""
    wording: Callable[[Dataset], tuple[str, str]] | None = None  # a title and tip that name a class


class Menu:
    def __init__(self, title: str, *entries: "Command | Menu | None", name: str = "") -> None:
        """None is a separator. The one menu with no entries lists the recent files."""
        self.title, self.entries, self.name = title, entries, name


def can_train(frame: Frame) -> bool:
    return frame.dataset.can_train
