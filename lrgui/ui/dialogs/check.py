"""Asks for the weights that the user's own code printed."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from lrgui.app.checking import check
from lrgui.app.workspace import Workspace
from lrgui.explain.check import weight_names
from lrgui.ui.dialogs.paths import ask_to_open
from lrgui.ui.translation import tr
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, column, label, row


class CheckDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent.window())
        self._workspace = workspace
        self.setObjectName("check")
        self.setWindowTitle(tr("Check my run"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        count = len(weight_names(workspace.document.dataset, workspace.document.settings))
        request = tr(
            "Paste the weights that your own code printed for these points: a row of {count:,} for each "
            "iteration, with the intercept first or last. Your code is never run.",
            count=count,
        )
        self._text = control(QPlainTextEdit(), tr("Your weights"), request)
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text.setTabChangesFocus(True)
        self._text.setPlaceholderText("[0. 0. 0.]\n[0.0563 -0.0804 0.0593]\n[0.1055 -0.1509 0.1116]\n…")
        self._check = button(
            tr("Check"), tr("Check my run"), lambda: self._take(self._text.toPlainText()), "primary"
        )
        self._check.setEnabled(False)
        self._text.textChanged.connect(lambda: self._check.setEnabled(not self._text.document().isEmpty()))
        open_file = button(
            tr("Open a file…"),
            tr("Read the weights from text, CSV or a .npy file"),
            lambda: ask_to_open(self, tr("Your weights"), "*", self._take),
        )
        buttons = row(open_file, STRETCH, button(tr("Cancel"), tr("Cancel"), self.reject), self._check)
        layout = column(label(request, wrap=True), self._text, buttons, spacing=10, grow=self._text)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.resize(560, 380)

    def _take(self, weights: Path | str) -> None:
        check(self._workspace, weights)
        self.accept()
