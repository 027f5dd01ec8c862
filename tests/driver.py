"""Uses a window as a person would: with mouse and key events."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from lrgui.ui.widgets.switches import Switches

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
_PATIENCE_MILLISECONDS = 60_000  # only so that a hang ends


def enabled_rows(choices):
    flags = (choices.model().index(row, 0).flags() for row in range(choices.count()))
    return [row for row, each in enumerate(flags) if each & Qt.ItemFlag.ItemIsEnabled]


def submenu(action):
    """PySide 6.9 takes the result of `action.menu()` for a child of the action, and loses both."""
    return QMenu.menuInAction(action)


def wait_until(condition):
    alarm = QTimer(singleShot=True)
    alarm.start(_PATIENCE_MILLISECONDS)
    while True:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert alarm.isActive(), "the condition never came true"
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


class Driver:
    def __init__(self, window):
        self.window, self.workspace = window, window.workspace

    @property
    def frame(self):
        return self.workspace.frame

    @property
    def canvas(self):
        return self.find("canvas")

    def find(self, name, kind=QWidget):
        return self.window.findChild(kind, name)

    def action(self, name):
        return self.find(name, QAction)

    def control(self, name, kind=QWidget):
        """By its accessible name; one in sight if there is one."""
        found = [each for each in self.window.findChildren(kind) if each.accessibleName() == name]
        assert found, f"no control is named {name}"
        return max(found, key=lambda each: each.isVisible())

    def texts(self):
        return "\n".join(label.text() for label in self.window.findChildren(QLabel) if label.isVisible())

    def settle(self):
        """Until nothing is playing, being computed or being built again."""
        wait_until(lambda: self.workspace.is_idle and self.window.updatesEnabled())

    def press(self, name):
        widget = self.control(name, QAbstractButton)
        if not widget.isVisible() and isinstance(switches := widget.parent(), Switches):
            self.point_at(switches.panel)
        assert widget.isVisible() and widget.isEnabled(), name
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))

    def point_at(self, widget):
        """Moves the pointer onto its corner, where it is over no point."""
        for place in (QPoint(1, 1), widget.mapTo(self.window, QPoint(3, 3))):
            QTest.mouseMove(self.window.windowHandle(), place)

    def key(self, key, modifiers=PLAIN):
        QTest.keyClick(self.window.windowHandle(), key, modifiers)

    def type(self, name, text, *, enter=True):
        field = self.control(name, QLineEdit)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, name, text):
        choices = self.control(name, QComboBox)
        assert choices.findText(text) >= 0, text
        choices.setCurrentIndex(choices.findText(text))

    def tab(self, title, among="tabs"):
        bar = self.find(among, QTabBar)
        index = [bar.tabText(index) for index in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()

    def run_to_end(self):
        self.choose("Speed", "Max")
        self.press("Run")
        self.settle()

    def pixel(self, spot, plot=None):
        """By pyqtgraph's mapping, not by lrgui's own."""
        plot = plot or self.canvas
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(*spot)))

    def click(self, spot, button=LEFT, modifiers=PLAIN, plot=None):
        QTest.mouseClick((plot or self.canvas).viewport(), button, modifiers, self.pixel(spot, plot))

    def drag(self, start, end, button=LEFT, *, release=True):
        viewport, first, last = self.canvas.viewport(), self.pixel(start), self.pixel(end)
        QTest.mousePress(viewport, button, PLAIN, first)
        for share in (0.25, 0.5, 0.75, 1):
            QTest.mouseMove(viewport, first + (last - first) * share)
        if release:
            QTest.mouseRelease(viewport, button, PLAIN, last)

    def scroll(self, widget, place, notches):
        place = QPointF(place)
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            place,
            widget.mapToGlobal(place),
            QPoint(),
            turn,
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def drop(self, *paths, settle=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        place, copy = self.canvas.mapTo(self.window, self.canvas.rect().center()), Qt.DropAction.CopyAction
        for event in (
            QDragEnterEvent(place, copy, data, LEFT, PLAIN),
            QDropEvent(QPointF(place), copy, data, LEFT, PLAIN),
        ):
            QApplication.sendEvent(self.window.windowHandle(), event)
        if settle:
            self.settle()

    def name_file(self, path, *, settle=True):
        """Answers the file dialog that is open."""
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QListView, "listView").clearSelection()  # as typing a name does
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.window.activateWindow()  # as a window manager would
        if settle:
            self.settle()

    def color_at(self, spot):
        """Red, green and blue of the canvas there."""
        return np.array(self.canvas.viewport().grab().toImage().pixelColor(self.pixel(spot)).getRgb()[:3])

    def close(self):
        if not isValid(self.window):
            return
        self.window.close_now()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def drive(window, size=(1280, 720)):
    window.resize(*size)
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    driver = Driver(window)
    driver.settle()
    return driver
