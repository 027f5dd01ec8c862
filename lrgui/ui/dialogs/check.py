"""Asks for what the user's own code printed, and for what the user knows about that code."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLayout, QLineEdit, QPlainTextEdit, QWidget

from lrgui.app.checking import check
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError
from lrgui.explain.check import weight_names
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.dialogs.paths import ask_to_open
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.field import plain_number
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, column, label, row


class CheckDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "check", tr("Check my run"))
        self._workspace = workspace
        request = tr(
            "Paste what your own code printed for these points: its {count:,} weights, its costs, or both. "
            "Your code is never run.",
            count=len(weight_names(workspace.document.dataset, workspace.document.settings).weights),
        )
        text = control(QPlainTextEdit(), tr("Your weights"), request)
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        text.setTabChangesFocus(True)
        text.setPlaceholderText(
            "iteration 0: cost 0.693147\niteration 100: cost 0.412076\n…\n[0.3391 1.5895 -0.9612]"
        )
        start = button(tr("Check"), tr("Check my run"), lambda: self._take(text.toPlainText()), "primary")
        start.setEnabled(False)
        text.textChanged.connect(lambda: start.setEnabled(not text.document().isEmpty()))
        tip = tr("Read the weights from text, CSV or a .npy file")
        browse = button(
            tr("Open a file…"), tip, lambda: ask_to_open(self, tr("Your weights"), "*", self._take)
        )
        hint = label(
            tr("For final weights alone, give at least the rate and the iterations."), "muted", wrap=True
        )
        self._problem = label(role="error", wrap=True)
        self._problem.hide()
        buttons = row(browse, STRETCH, button(tr("Cancel"), tr("Cancel"), self.reject), start)
        parts = label(request, wrap=True), text, hint, self._questions(), self._problem, buttons
        self.setLayout(column(*parts, spacing=10, grow=text, margins=(14, 14, 14, 14)))
        self.resize(660, 440)

    def _questions(self) -> QLayout:
        """What the user may state about the program."""
        unknown = tr("not sure")
        self._numbers = {
            "learning_rate": control(
                QLineEdit(), tr("Your rate"), tr("As in your code, on the mean loss or the sum")
            ),
            "iterations": control(
                QLineEdit(), tr("Your iterations"), tr("How many steps led to the last row")
            ),
            "l2": control(
                QLineEdit(), tr("Your L2"), tr("The penalty on the summed loss: scikit-learn's 1/C")
            ),
        }
        for field in self._numbers.values():
            field.setPlaceholderText(unknown)
        methods = [(words(SOLVERS[key].title), key) for key in ("gd", "newton-plain", "newton-normalized")]
        methods.append((tr("One point at a time"), "sgd"))
        starts = [(tr("Zeros"), "zeros"), (tr("Ones"), "ones"), (tr("Random"), "random")]
        self._choices = {
            key: Choices(name, tip, lambda _: None, [(unknown, ""), *entries])
            for key, name, tip, entries in (
                ("start", tr("Your start"), tr("The weights before your first step"), starts),
                ("solver", tr("Your method"), tr("The method that your code is meant to follow"), methods),
            )
        }
        rate, iterations, l2 = self._numbers.values()
        shares = {rate: 3, iterations: 3, self._choices["start"]: 3, self._choices["solver"]: 5, l2: 3}
        columns: dict[QWidget | QLayout, int] = {
            column(label(each.accessibleName(), "muted"), each, spacing=2): share
            for each, share in shares.items()
        }
        return row(*columns, spacing=8, grow=columns)

    def _take(self, printed: Path | str) -> None:
        stated = {key: plain_number(field.text()) for key, field in self._numbers.items()}
        stated |= {key: choices.value or "" for key, choices in self._choices.items()}
        stated = {key: value for key, value in stated.items() if value}
        try:
            Settings.of(**stated)
        except InputError as error:
            self._problem.setText(words(error.message))
            self._problem.show()
            return
        check(self._workspace, printed, **stated)
        self.accept()
