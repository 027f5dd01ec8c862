"""Asks for the weights that the user's own code printed."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lrgui.app.checking import check
from lrgui.app.workspace import Workspace
from lrgui.explain.check import weight_names
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.dialogs.paths import ask_to_open
from lrgui.ui.translation import tr
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, column, label, row


class CheckDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "check", tr("Check my run"))
        self._workspace = workspace
        count = len(weight_names(workspace.document.dataset, workspace.document.settings))
        request = tr(
            "Paste the weights that your own code printed for these points: a row of {count:,} for each "
            "iteration, with the intercept first or last. Your code is never run.",
            count=count,
        )
        text = control(QPlainTextEdit(), tr("Your weights"), request)
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        text.setTabChangesFocus(True)
        text.setPlaceholderText("[0. 0. 0.]\n[0.0563 -0.0804 0.0593]\n[0.1055 -0.1509 0.1116]\n…")
        start = button(tr("Check"), tr("Check my run"), lambda: self._take(text.toPlainText()), "primary")
        start.setEnabled(False)
        text.textChanged.connect(lambda: start.setEnabled(not text.document().isEmpty()))
        tip = tr("Read the weights from text, CSV or a .npy file")
        browse = button(
            tr("Open a file…"), tip, lambda: ask_to_open(self, tr("Your weights"), "*", self._take)
        )
        buttons = row(browse, STRETCH, button(tr("Cancel"), tr("Cancel"), self.reject), start)
        self.setLayout(
            column(label(request, wrap=True), text, buttons, spacing=10, grow=text, margins=(14, 14, 14, 14))
        )
        self.resize(560, 380)

    def _take(self, weights: Path | str) -> None:
        check(self._workspace, weights)
        self.accept()
