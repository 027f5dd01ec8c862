"""Shows the latest notice, above the canvas, until it is closed or out of date."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from lrgui.app.frame import Frame
from lrgui.app.notice import Notice
from lrgui.app.workspace import Workspace
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import column, label, row

_MOST_LETTERS = 600


class Banner(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: dict[Notice, QFrame] = {}
        self._layout = column(spacing=4)
        self.setLayout(self._layout)
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        if tuple(self._shown) == frame.notices:
            return
        for strip in self._shown.values():
            strip.hide()
            strip.deleteLater()
        self._shown = {notice: self._strip(notice) for notice in frame.notices}
        for strip in self._shown.values():
            self._layout.addWidget(strip)
            strip.show()
        self.setVisible(bool(self._shown))

    def _strip(self, notice: Notice) -> QFrame:
        said = " ".join(map(words, notice.lines))
        text = label(said if len(said) <= _MOST_LETTERS else said[:_MOST_LETTERS] + "…", wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        text.setMinimumWidth(100)
        buttons = [
            button(words(title), words(title), partial(self._accept, notice, act), "link")
            for title, act in notice.offers
        ]
        if notice.details:
            copy = partial(QGuiApplication.clipboard().setText, notice.details)
            buttons.append(button(tr("Copy details"), tr("Copy the details for a bug report"), copy, "link"))
        dismiss = partial(self._workspace.dismiss, notice)
        close = button(tr("Close"), tr("Close this message"), dismiss, "quiet", icon="close")
        strip = QFrame()
        strip.setObjectName("notice")
        strip.setProperty("role", "error" if notice.is_error else "notice")
        strip.setLayout(row(text, *buttons, close, grow=text, margins=(12, 5, 6, 5)))
        return strip

    def _accept(self, notice: Notice, act: Callable[[], object]) -> None:
        self._workspace.dismiss(notice)
        act()
