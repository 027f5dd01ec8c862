"""The card of tabs. Only the tab in sight is built, and only it is sent frames."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QTabBar, QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.ui import theme
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Actions, Throttle, on_change
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.focus_policy import as_tip, control
from lrgui.ui.widgets.layout import ANY_SIZE, Card, box, column, row
from lrgui.ui.widgets.memory import Memory, recall
from lrgui.ui.widgets.switches import Switches

_LEAST_HEIGHT = 150
_CELLS_A_MILLISECOND = 6_000  # rows times weights; scoring at this rate takes about an eighth of a core
_LONGEST_PAUSE = 1_000  # milliseconds


@dataclass(frozen=True)
class Panel:
    """A tab. Its widget is made from the Workspace and has `show_frame`, and is imported when first shown."""

    title: Message
    tip: Message
    widget: str  # "module:class", within this package
    milliseconds: int  # between frames while a run plays; nobody reads numbers at 60 a second
    scores_every_row: bool = False

    def pause(self, frame: Frame) -> int:
        """Milliseconds between frames. Scoring large data without a rest would take a core from painting."""
        cells = len(frame.dataset) * sum(run.layout.size for run in frame.runs) * self.scores_every_row
        return max(self.milliseconds, min(cells // _CELLS_A_MILLISECOND, _LONGEST_PAUSE))


PANELS = {
    "landscape": Panel(
        Message("Landscape"),
        Message("The loss over two weights, and the path across it"),
        "landscape.panel:LandscapePanel",
        45,
    ),
    "step": Panel(
        Message("This step"), Message("The arithmetic of the next step"), "step.panel:StepPanel", 200
    ),
    "scores": Panel(
        Message("Scores"),
        Message("Accuracy, the confusion matrix and ROC"),
        "scores.panel:ScoresPanel",
        100,
        scores_every_row=True,
    ),
    "compare": Panel(
        Message("Compare"),
        Message("Several runs side by side"),
        "compare.panel:ComparePanel",
        100,
        scores_every_row=True,
    ),
    "points": Panel(
        Message("Points"),
        Message("The table of points, and a prediction for any other"),
        "points.panel:PointsPanel",
        200,
    ),
}


class _Bar(QTabBar):
    """A tab bar that narrows the gaps between its titles, and never cuts a title."""

    def __init__(self) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self.set_marks_current(True)

    def set_marks_current(self, is_marked: bool) -> None:
        unmarked = f"color: {theme.current().muted}; border-color: transparent;"
        self.setStyleSheet(f"QTabBar::tab {{ margin: 0; padding: 7px 0; {'' if is_marked else unmarked} }}")

    def tabSizeHint(self, index: int) -> QSize:
        if not self.isTabVisible(index):
            return QSize(0, 0)
        widths = [self.fontMetrics().horizontalAdvance(self.tabText(tab)) for tab in range(self.count())]
        gap = min(max((self.width() - sum(widths)) // len(widths), 2), theme.scaled(20))
        return QSize(widths[index] + gap, super().tabSizeHint(index).height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.updateGeometry()  # its layout measured it before it was styled, and would cut off the underline


class Tabs(Card):
    changed = Signal()  # it was folded or unfolded, or has built another tab

    def __init__(self, workspace: Workspace, actions: Actions, memory: Memory) -> None:
        super().__init__()
        self._workspace, self._memory = workspace, memory
        self._is_painted = False
        self._built: dict[str, Any] = {}
        self._bar = control(_Bar(), tr("Tabs"), tr("Other views of the same iteration"))
        self._bar.setObjectName("tabs")
        for panel in PANELS.values():
            self._bar.setTabToolTip(self._bar.addTab(words(panel.title)), as_tip(words(panel.tip)))
        self._bar.currentChanged.connect(lambda index: workspace.update_view(tab=list(PANELS)[index]))
        self._stack = QStackedLayout()
        self._pages = box(self._stack)
        self._expand = action_button(actions["expand"], "quiet", icon="expand")
        head = row(self._bar, Switches(self, self._expand), spacing=0, grow=self._bar)
        self.fill(column(head, self._pages, spacing=4, grow=self._pages))
        self.setMinimumHeight(_LEAST_HEIGHT)
        self._throttle = Throttle(self, self._show_latest)
        self.can_fold, self._has_captions = False, True
        self._bar.tabBarClicked.connect(self._fold_or_unfold)
        self._bar.currentChanged.connect(lambda: self.set_folded(False))

    @property
    def is_folded(self) -> bool:
        return self._pages.isHidden()

    @property
    def built_count(self) -> int:
        return len(self._built)

    def offer_only(self, names: Collection[str]) -> None:
        """Hides the titles of the other tabs."""
        with QSignalBlocker(self._bar):
            for index, name in enumerate(PANELS):
                self._bar.setTabVisible(index, name in names)
            self._bar.setCurrentIndex(list(PANELS).index(_name(self._workspace.frame)))

    def show_captions(self, are_shown: bool) -> None:
        self._has_captions = are_shown
        self._show_latest()

    def set_folded(self, is_folded: bool) -> None:
        """Folded, it shows only the titles. A click on one opens it."""
        if is_folded == self.is_folded:
            return
        for widget in (self._pages, self._expand):
            widget.setVisible(not is_folded)
        self._bar.set_marks_current(not is_folded)
        self.setMinimumHeight(0 if is_folded else _LEAST_HEIGHT)
        self.setMaximumHeight(self._bar.sizeHint().height() + 16 if is_folded else ANY_SIZE)
        self.changed.emit()
        self._show_latest()

    def show_frame(self, frame: Frame) -> None:
        if frame.is_playing:
            self._show_users_change(frame, len(frame.compared_runs))
        self._throttle.request(PANELS[_name(frame)].pause(frame) if frame.is_playing else 0)

    @on_change("view.tab", "view.threshold", "view.by_time")
    def _show_users_change(self, frame: Frame, compared_runs: int) -> None:
        self._throttle.request(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_painted = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_painted:
            self._is_painted = True
            QTimer.singleShot(1, self, self._show_latest)  # the first picture should not wait for a tab

    @Slot(int)
    def _fold_or_unfold(self, index: int) -> None:
        self.set_folded(self.can_fold and not self.is_folded and index == self._bar.currentIndex())

    @Slot()
    def _show_latest(self) -> None:
        if not (self._pages.isVisible() and self._is_painted):
            return
        frame = self._workspace.frame
        name = _name(frame)
        if is_new := name not in self._built:
            self._built[name] = resolve_name(f"{__package__}.{PANELS[name].widget}")(self._workspace)
            self._stack.addWidget(self._built[name])
            _put_next_in_tab_order(self._built[name], self._bar, self._expand)
        self._stack.setCurrentWidget(self._built[name])
        with QSignalBlocker(self._bar):
            self._bar.setCurrentIndex(list(PANELS).index(name))
        self._built[name].show_frame(frame)
        if name == "landscape":
            self._built[name].show_captions(self._has_captions)
        if is_new:
            recall(self._built[name], self._memory)
            self.changed.emit()


def _put_next_in_tab_order(panel: QWidget, *after: QWidget) -> None:
    """Puts a panel's controls next in the Tab order. Qt would put a panel that is built late last."""
    stops, widget = list(after), panel
    while (following := widget.nextInFocusChain()) and following is not panel:
        if panel.isAncestorOf(widget := following) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(widget)
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def _name(frame: Frame) -> str:
    return frame.view.tab if frame.view.tab in PANELS else next(iter(PANELS))
