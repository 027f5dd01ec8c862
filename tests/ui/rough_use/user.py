"""Someone who uses the window at random, and answers whatever it asks."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
)
from shiboken6 import isValid

from lrgui.ui.widgets.focus_policy import commit_typing
from tests.driver import enabled_rows
from tests.ui.rough_use.tables import TABLES, write_tables

NAMES = ["", "y", "<b>", "a:b", "0", "x", "a", "=1", "red", "长度", "{x}"]


class User:
    def __init__(self, ui, folder, random):
        self.ui, self.folder, self.random = ui, folder, random
        self._points = {0: ui.window.data()}  # at each place of the undo stack
        write_tables(folder)
        (folder / "out").mkdir()

    def pick(self, options):
        """One of them, or None. It is printed, so that a failure shows how it came about."""
        options = list(options)
        picked = self.random.choice(options) if options else None
        print("   ", picked.accessibleName() if hasattr(picked, "accessibleName") else picked)
        return picked

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def usable(self, kind, within=None):
        found = (within or self.ui.window.centralWidget()).findChildren(kind)
        return self.pick(each for each in found if each.isVisible() and each.isEnabled())

    def spot_in(self, widget):
        return QPoint(*(round(self.random.uniform(0.02, 0.98) * side) for side in widget.size().toTuple()))

    def command(self, *names):
        if name := self.pick(names):
            self.ui.action(name).trigger()
            self.note_points()

    def choose(self, within=None):
        if (choices := self.usable(QComboBox, within)) and choices.count():
            self.choose_in(choices)

    def choose_in(self, choices):
        choices.setCurrentIndex(self.pick(enabled_rows(choices)))

    def new_path(self, suffix=""):
        return self.folder / "out" / f"{self.random.getrandbits(32)}{suffix}"

    def rest(self):
        """Enters what was typed, as the next command would, then pauses and waits until all is computed."""
        commit_typing(self.ui.window)
        self.ui.workspace.runs.pause()
        self.ui.settle()
        self.answer_dialogs()
        self.ui.settle()
        self.note_points()
        return self.ui.frame

    def note_points(self):
        """Going back or forth in the undo stack must give the points that were there."""
        history, points = self.ui.workspace.document.history, self.ui.window.data()
        place, count = len(history.undo_steps), len(history.undo_steps) + len(history.redo_steps)
        if place < count and place in self._points:
            for now, then in zip(points, self._points[place], strict=True):
                np.testing.assert_array_equal(now, then)
        self._points = {each: kept for each, kept in self._points.items() if each < count} | {place: points}

    def answer_dialogs(self):
        QCoreApplication.processEvents()
        while dialogs := [each for each in self.ui.window.findChildren(QDialog) if each.isVisible()]:
            dialog = dialogs[-1]
            print("   ", dialog.windowTitle())
            if isinstance(dialog, QFileDialog):
                self._name_a_file(dialog)
            elif not isinstance(dialog, QMessageBox):
                self._fill_in(dialog)
            if isValid(dialog):
                dialog.close()
            self.ui.window.activateWindow()
            self.note_points()
            QCoreApplication.processEvents()
        self.note_points()

    def _name_a_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            chosen = self.pick(dialog.nameFilters())
            dialog.selectNameFilter(chosen)
            dialog.filterSelected.emit(chosen)
            path = self.new_path()
        else:
            title = self.ui.frame.source.title
            path = self.folder / "new" / (title if title in TABLES and self.maybe(0.8) else self.pick(TABLES))
        self.ui.name_file(path, settle=False)

    def _fill_in(self, dialog):
        for _ in range(self.random.randrange(4)):
            self.choose(dialog)
        if dialog.objectName() == "names":
            field = self.usable(QLineEdit, dialog)
            field.selectAll()
            field.insert(self.pick(NAMES))
        if text := dialog.findChild(QPlainTextEdit):
            text.setPlainText(self._printed_weights())
            dialog.findChildren(QAbstractButton)[-1].click()
        else:
            dialog.accept()

    def _printed_weights(self):
        recording, slip = self.ui.frame.recording, self.pick(["none", "sign", "one row", "nonsense"])
        if recording is None or slip == "nonsense":
            return "1 nan"
        return str(
            (recording.weights[: 1 if slip == "one row" else 4] * (-1 if slip == "sign" else 1)).tolist()
        )
