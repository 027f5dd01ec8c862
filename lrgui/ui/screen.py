"""Arranges the views."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from lrgui.app.frame import Frame
from lrgui.app.lessons import goals
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.persistence.opening import Opening
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.workspace import Workspace
from lrgui.files.lessons.lesson import Step
from lrgui.ui import appearance, theme
from lrgui.ui.bars.banner import Banner
from lrgui.ui.bars.transport import Transport
from lrgui.ui.blank_screen import BlankScreen
from lrgui.ui.canvas.card import CanvasCard
from lrgui.ui.lessons.offer import LessonOffer
from lrgui.ui.lessons.strip import LessonStrip
from lrgui.ui.loss.card import LossCard
from lrgui.ui.loss.verdict_line import VerdictLine
from lrgui.ui.panels.tabs import Tabs
from lrgui.ui.sidebar.sidebar import Sidebar
from lrgui.ui.view import Actions, View, on_change
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.layout import box, column, row

_FOLDS_BELOW_PIXELS = 1190
_SIDE_PIXELS = 330
_SHORT_BELOW_PIXELS = 580


class Screen(QWidget):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        opening: Opening,
        actions: Actions,
        lesson_player: LessonPlayer,
    ) -> None:
        super().__init__(window)
        self.setObjectName("screen")
        self._is_presenting = appearance.current().is_presenting
        strip, offer = LessonStrip(lesson_player, actions), LessonOffer(lesson_player, actions)
        self._sidebar, banner = Sidebar(workspace, opening, actions, offer), Banner(workspace)
        self.canvas_card, self.loss_card = CanvasCard(workspace, actions), LossCard(workspace, actions)
        tabs, verdict = Tabs(workspace, actions), VerdictLine(workspace, opening)
        transport = Transport(workspace, actions)
        self._workspace, self._lesson_player, self._tabs = workspace, lesson_player, tabs
        cards = self.canvas_card, self.loss_card, tabs
        self._views: tuple[View, ...] = (strip, offer, self._sidebar, banner, *cards, verdict, transport)

        self._rows = _splitter(Qt.Orientation.Vertical, {self.loss_card: 240, tabs: 360})
        solver_row = [self._sidebar.training.take_solver_row()] if self._is_presenting else []
        self._side = box(column(*solver_row, self._rows, grow=self._rows))
        self._side.setMinimumWidth(round(_SIDE_PIXELS * theme.current().scale))
        self._columns = _splitter(Qt.Orientation.Horizontal, {self.canvas_card: 640, self._side: 390})
        self._unfold = action_button(actions["side"], "quiet", icon="chart")
        self.canvas_card.add_tool(self._unfold)
        main = box(column(strip, banner, self._columns, verdict, transport, grow=self._columns))
        self.setLayout(row(self._sidebar, main, spacing=4, grow=main, margins=(8, 8, 10, 8)))
        if self._is_presenting:
            self._sidebar.hide()
            self.canvas_card.tools.hide()
            BlankScreen(self, actions)
        tabs.folded.connect(lambda: self._share_height(workspace.frame))
        self._is_side_wanted: bool | None = None  # None: as the width allows
        self._lesson_wants_side = False
        self._could_fold = False

    def show_frame(self, frame: Frame) -> None:
        self._follow_lesson(frame)
        self._share_height(frame)
        for view in self._views:
            view.show_frame(self._workspace.frame)  # hiding a field enters its text, which makes a newer one

    def toggle_side(self) -> None:
        self._is_side_wanted = self._side.isHidden()
        self._arrange()

    def save_layout(self, preferences: Preferences) -> None:
        if self._side.isVisibleTo(self) and self.loss_card.isVisibleTo(self) and not self._tabs.can_fold:
            preferences.set("layout/columns", self._columns.saveState())
            preferences.set("layout/side", self._rows.saveState())

    def restore_layout(self, preferences: Preferences) -> None:
        if self._is_presenting:
            return
        self._columns.restoreState(preferences.get("layout/columns", QByteArray()))
        self._rows.restoreState(preferences.get("layout/side", QByteArray()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow_width(self._is_narrow)
        self._share_height(self._workspace.frame)

    @on_change()
    def _follow_width(self, is_narrow: bool) -> None:
        self._is_side_wanted = None
        self._arrange()

    @property
    def _is_narrow(self) -> bool:
        return self.width() < _FOLDS_BELOW_PIXELS and not self._is_presenting

    def _follow_lesson(self, frame: Frame) -> None:
        """Brings into sight the controls that a step asks for, and then what it says to watch."""
        step = self._lesson_player.step
        goal = step.goal if step and not self._lesson_player.is_done else None
        asked = tuple(goals.settings_to_make(goal, frame)) if goal else ()
        self._reveal(step, asked)

    @on_change()
    def _reveal(self, step: Step | None, asked: tuple[str, ...]) -> None:
        self._sidebar.reveal(asked)
        self._lesson_wants_side = step is not None and not asked
        if self.isVisible():
            self._is_side_wanted = None
            self._arrange()

    def _share_height(self, frame: Frame) -> None:
        """Divides it between the loss and the tabs. A short window with a lesson has room for only one."""
        tabs, step = self._tabs, self._lesson_player.step
        is_short = bool(step) and self.height() < _SHORT_BELOW_PIXELS and not self._is_presenting
        self._fold_tabs(step, is_short)
        is_comparing = tabs.can_fold and frame.view.tab == "compare"
        self._divide(frame.view.expanded or is_short, tabs.is_folded, tabs.can_fold, is_comparing)

    @on_change()
    def _fold_tabs(self, step: Step | None, is_short: bool) -> None:
        self._tabs.can_fold = self._is_presenting or is_short
        names_tab = step is not None and ("tab" in step.view or bool(step.goal and step.goal.tab))
        self._tabs.set_folded(self._tabs.can_fold and not names_tab)

    @on_change()
    def _divide(self, is_expanded: bool, is_folded: bool, can_fold: bool, is_comparing: bool) -> None:
        self.loss_card.setVisible(is_folded or not is_expanded)
        share = 100 if is_folded else 55 if is_comparing else 40  # compared runs' names need height
        if can_fold or self._could_fold:
            self._rows.setSizes([100 * share, 100 * (100 - share) + 1])
        self._could_fold = can_fold

    def _arrange(self) -> None:
        """Shows or hides the right column and the sidebar. A narrow window has room for only one."""
        by_default = self._lesson_wants_side or not self._is_narrow
        has_side = by_default if self._is_side_wanted is None else self._is_side_wanted
        self._side.setVisible(has_side)
        self._sidebar.setVisible(not self._is_presenting and not (has_side and self._is_narrow))
        self._unfold.setVisible(self._is_narrow or not has_side)


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    for index, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([10 * size for size in sizes.values()])
    return splitter
