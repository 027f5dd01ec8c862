"""The main window. It owns the workspace, and passes each frame on to the views."""

from dataclasses import replace
from typing import Any

import shiboken6
from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QResizeEvent,
)

from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.lessons.progress import Progress
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.persistence.recovery import Recovery
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats, Rows
from lrgui.model.data.arrays import array_of
from lrgui.model.results.result import Result
from lrgui.ui import appearance, theme
from lrgui.ui.bars.status_bar import StatusBar
from lrgui.ui.closing import Closing
from lrgui.ui.commands.command import Window
from lrgui.ui.commands.exporting import Exports
from lrgui.ui.commands.menus import MenuBar
from lrgui.ui.file_menu import FileMenu
from lrgui.ui.screen import Screen
from lrgui.ui.translation import words
from lrgui.ui.view import View
from lrgui.ui.widgets.focus_policy import commit_typing, focus_canvas
from lrgui.ui.widgets.memory import Memory, recall, remember

_SIZE = QSize(1440, 900)
_LEAST_SIZE = QSize(940, 480)


class MainWindow(Window):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.preferences = Preferences()
        self.lesson_player = LessonPlayer(workspace, Progress(self.preferences))
        self.files = FileMenu(self, workspace, self.preferences, self.lesson_player)
        self.exports = Exports(workspace, self.files)
        self._closing = Closing(self, workspace, self.files, self.close_now)
        self._recovery = Recovery(workspace, self.preferences.folder / "recovery")
        self._views: tuple[View, ...] = ()
        self._memory: Memory = {}
        self._is_done = self._keeps_copy = False
        self.setWindowIcon(QIcon(str(theme.ICONS / "lrgui.svg")))
        self.setAcceptDrops(True)
        self.setMinimumSize(_LEAST_SIZE)
        self._appearance = appearance.Appearance.remembered(self.preferences)
        self._build()
        if not self.restoreGeometry(self.preferences.get("layout/window", QByteArray())):
            self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(16, 40)))  # less its frame
        workspace.frame_changed.connect(self._show_frame)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)
        self._recovery.offer_abandoned()

    def data(self) -> tuple[Floats, Rows]:
        """(X, y) as now on the canvas. y is 0 for red and 1 for green."""
        dataset = self.workspace.document.dataset
        return array_of(dataset), dataset.y.astype(int)

    def result(self) -> Result:
        """The result at the iteration on screen. Raises ValueError while a color is missing."""
        return self.workspace.runs.result()

    def change_appearance(self, **changes: Any) -> None:
        self._appearance = replace(self._appearance, **changes)
        self._appearance.remember(self.preferences)
        QTimer.singleShot(0, self, self._rebuild)  # not from inside a menu that is about to be deleted

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A projector that is plugged in during the presentation may have another size."""
        if self._appearance.is_presenting and self.screen().size() != self._screen_size:
            QTimer.singleShot(0, self, self._rebuild)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._appearance.is_presenting:
            self.change_appearance(is_presenting=False)
        elif event.key() == Qt.Key.Key_Escape:
            self.workspace.update_view(selection=NO_ROWS)

    def close_now(self, *, keep_copy: bool = False) -> None:
        """Close without asking. With `keep_copy`, the next launch offers unsaved work back."""
        self._is_done, self._keeps_copy = True, keep_copy
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing(self)
        if not self._is_done and self._closing.would_lose_something:
            event.ignore()
            self._closing.begin()
            return
        self._is_done = True
        self._save_layout()
        self.workspace.close()
        self._recovery.close(keep_copies=self._keeps_copy)
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take_in(event.mimeData())

    def _save_layout(self) -> None:
        if not self.isFullScreen():
            self.preferences.set("layout/window", self.saveGeometry())
            self.screen_area.save_layout(self.preferences)

    @Slot()
    def _rebuild(self) -> None:
        """Makes the menus and the views again, in the present theme and language."""
        if self._is_done:
            return
        commit_typing(self)
        self._save_layout()
        self._memory |= remember(self.screen_area)
        # Painting the new views takes as long as building them, so waiting input is served in between.
        self.setUpdatesEnabled(False)
        QTimer.singleShot(1, self, lambda: self.setUpdatesEnabled(True))
        for action in self.actions():
            self.removeAction(action)
        self._views = ()
        for part in (self.menuBar(), self.screen_area, self.statusBar()):
            shiboken6.delete(part)  # now, or the new style sheet would restyle all of it
        self._build()
        state, full = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state | full if self._appearance.is_presenting else state & ~full)

    def _build(self) -> None:
        appearance.use(self._appearance, self.screen().size())
        self._screen_size = self.screen().size()
        self.setPalette(theme.current().palette())
        self.setStyleSheet(theme.current().style_sheet())
        menus, status = MenuBar(self), StatusBar(self.workspace)
        self.screen_area = Screen(
            self, self.workspace, self.files.opening, menus.by_name, self.lesson_player, self._memory
        )
        self.screen_area.restore_layout(self.preferences)
        self.setMenuBar(menus)
        self.setCentralWidget(self.screen_area)
        self.setStatusBar(status)
        self.screen_area.show()
        for bar in (menus, status):
            bar.setVisible(not self._appearance.is_presenting)
        self._views = menus, self.screen_area, status
        self._show_frame(self.workspace.frame)
        recall(self.screen_area, self._memory)
        focus_canvas(self)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        self.setWindowTitle(f"{words(frame.title).replace('[*]', '[*][*]')}[*] – lrgui")
        self.setWindowModified(frame.is_modified)
        for view in self._views:
            view.show_frame(self.workspace.frame)  # an earlier view may have caused a newer one
