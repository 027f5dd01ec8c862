"""Arranges the views: for the page, the window's size, presentation mode and the step of a lesson."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from lrgui.app.frame import Frame
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.lessons.visibility import Visibility, visibility_of
from lrgui.app.persistence.opening import Opening
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.workspace import Workspace
from lrgui.files.lessons.lesson import Step
from lrgui.ui import appearance
from lrgui.ui.bars.banner import Banner
from lrgui.ui.bars.presenter import PresenterBar
from lrgui.ui.bars.transport import Transport
from lrgui.ui.blank_screen import BlankScreen
from lrgui.ui.canvas.card import CanvasCard
from lrgui.ui.lessons.strip import LessonStrip
from lrgui.ui.loss.verdict_line import VerdictLine
from lrgui.ui.panels.tabs import PANELS
from lrgui.ui.side_column import SideColumn
from lrgui.ui.sidebar.sidebar import Sidebar
from lrgui.ui.view import Actions, View, on_change
from lrgui.ui.widgets.controls import action_button
from lrgui.ui.widgets.focus_policy import focus_canvas
from lrgui.ui.widgets.layout import box, column, row
from lrgui.ui.widgets.memory import Memory

if TYPE_CHECKING:
    from lrgui.ui.results.page import ResultsPage

_NARROW_BELOW_PIXELS = 1190  # then there is room for the sidebar or the right column, but not both
_SHORT_BELOW_PIXELS = 580  # then, under a lesson's strip, for the loss or a tab


class Screen(QWidget):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        opening: Opening,
        actions: Actions,
        player: LessonPlayer,
        memory: Memory,
    ) -> None:
        super().__init__(window)
        self.setObjectName("screen")
        self._workspace, self._actions, self._player = workspace, actions, player
        strip, banner = LessonStrip(player, actions), Banner(workspace)
        self._sidebar = Sidebar(workspace, opening, actions, player)
        is_presenting = appearance.current().is_presenting
        self._presenter = PresenterBar(workspace, opening, actions) if is_presenting else None
        bars = [self._presenter] if self._presenter else []
        self.canvas_card, self._side = CanvasCard(workspace, actions), SideColumn(workspace, actions, memory)
        self._verdict, self._transport = VerdictLine(workspace, opening), Transport(workspace, actions)
        self._views: tuple[View, ...] = (strip, self._sidebar, *bars, banner)
        self._train_views: tuple[View, ...] = (self.canvas_card, self._side, self._verdict, self._transport)

        self._columns = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        for place, widget in enumerate((self.canvas_card, self._side)):
            self._columns.addWidget(widget)
            self._columns.setStretchFactor(place, 1)
        self._columns.setSizes([6400, 3900])
        self._own_columns = QByteArray()  # how the user had them before a lesson
        self._unfold = action_button(actions["side"], "quiet", icon="chart")
        self.canvas_card.add_tool(self._unfold)
        self._train = box(column(self._columns, self._verdict, self._transport, grow=self._columns))
        self._results: ResultsPage | None = None  # built when first asked for, to spare the launch
        self._main = column(strip, *bars, banner, self._train, grow=self._train)
        self.setLayout(row(self._sidebar, self._main, spacing=4, grow=self._main, margins=(8, 8, 10, 8)))
        if is_presenting:
            BlankScreen(self, actions)
        self._is_side_wanted: bool | None = None  # None: as the width allows
        self._side.tabs.changed.connect(self._arrange)
        self._side.installEventFilter(self)

    def show_frame(self, frame: Frame) -> None:
        self._arrange()
        page = (self._results,) if frame.view.page == "results" else self._train_views
        for view in (*self._views, *filter(None, page)):
            view.show_frame(self._workspace.frame)  # hiding a field enters its text, which makes a newer one

    def toggle_side(self) -> None:
        self._is_side_wanted = self._side.isHidden()
        if self._is_side_wanted and not self._player.visibility.has_side:
            self._player.show_everything(True)
        self._arrange()

    def save_layout(self, preferences: Preferences) -> None:
        if self._side.isVisibleTo(self) and not (self._presenter or self._player.lesson):
            preferences.set("layout/columns", self._columns.saveState())
            self._side.keep_share()
            preferences.set("layout/tabs", str(round(10_000 * self._side.share)))

    def restore_layout(self, preferences: Preferences) -> None:
        if not self._presenter:
            self._columns.restoreState(preferences.get("layout/columns", QByteArray()))
            if (share := preferences.get("layout/tabs", "")).isdecimal():
                self._side.share = int(share) / 10_000

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def eventFilter(self, side: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        frame, player, tabs = self._workspace.frame, self._player, self._side.tabs
        shown, move = player.visibility, player.move
        controls = move.controls if move else ()
        asked = controls if move and move.is_setting and shown.settings != () else ()
        is_narrow = self.width() < _NARROW_BELOW_PIXELS and not self._presenter
        is_short = bool(player.step) and self.height() < _SHORT_BELOW_PIXELS and shown.loss
        self._begin_scene(player.step, bool(asked), is_narrow)
        is_racing = bool(player.step and frame.compared_runs)
        self._fold_tabs(player.step, bool(self._presenter) or is_short, is_racing)
        wants_side = self._is_side_wanted
        if wants_side is None:
            wants_side = not is_narrow or (player.step is not None and not asked)
        self._show_parts(frame.view.page, frame.view.tab, shown, wants_side, is_narrow)
        has_tabs = shown.tabs != ()
        has_loss = shown.loss and not (is_short and has_tabs and not tabs.is_folded and not self._presenter)
        self._side.divide(frame, has_loss=has_loss, has_tabs=has_tabs, is_tab_named=bool(shown.tabs))
        self._share_width(shown.tabs is not None)
        self._sidebar.reveal(asked)
        self._mark_controls(controls, tabs.built_count)

    @on_change()
    def _mark_controls(self, names: tuple[str, ...], built_tabs: int) -> None:
        """Has the style sheet frame the controls that a lesson names, by their object names or commands."""
        for widget in self.findChildren(QWidget):
            is_named = widget.objectName() in names or widget.property("command") in names
            if is_named != bool(widget.property("marked")):
                widget.setProperty("marked", is_named)
                widget.style().polish(widget)
                widget.update()

    @on_change()
    def _begin_scene(self, *scene: object) -> None:
        self._is_side_wanted = None

    @on_change()
    def _share_width(self, is_in_lesson: bool) -> None:
        """What a lesson's step shows beside the canvas is as much its subject."""
        if is_in_lesson:
            self._own_columns = self._columns.saveState()
            self._columns.setSizes([5400, 4600])
        else:
            self._columns.restoreState(self._own_columns)

    @on_change()
    def _fold_tabs(self, step: Step | None, can_fold: bool, is_racing: bool) -> None:
        """Where height is scarce, only a lesson's own tab is open, and the curves of a race come first."""
        self._side.tabs.can_fold = can_fold
        is_named = step is not None and visibility_of(step).tabs != ()
        self._side.tabs.set_folded(can_fold and (is_racing or not is_named))

    @on_change()
    def _show_parts(self, page: str, tab: str, shown: Visibility, wants_side: bool, is_narrow: bool) -> None:
        is_results = page == "results"
        if is_results and self._results is None:
            from lrgui.ui.results.page import ResultsPage

            self._results = ResultsPage(self._workspace, self._actions)
            self._main.addWidget(self._results, 1)
        if self._results:
            self._results.show_only(shown.pictures)
            self._results.setVisible(is_results)
        if self._train.isHidden() != is_results:
            self._train.setVisible(not is_results)
            focus_canvas(self)
        has_side = wants_side and shown.has_side
        self._side.setVisible(has_side)
        self._side.tabs.offer_only(PANELS if shown.tabs is None else (*shown.tabs, tab))
        has_room = is_results or not (has_side and is_narrow)
        self._sidebar.setVisible(not self._presenter and shown.settings != () and has_room)
        self._sidebar.show_sections(page, shown.settings)
        if self._presenter:
            self._presenter.setVisible(shown.settings != ())
        self.canvas_card.show_tools(shown.tools and not self._presenter)
        self._unfold.setVisible(is_narrow or not wants_side)
        self._transport.setVisible(shown.transport)
        self._verdict.setVisible(shown.commentary)
        self._side.tabs.show_captions(shown.commentary)
