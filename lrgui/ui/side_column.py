"""The right column: the loss above the tabs. Whichever is in use gets the height."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.ui import theme
from lrgui.ui.loss.card import LossCard
from lrgui.ui.panels.tabs import Tabs
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.memory import Memory

_LEAST_WIDTH = 330
_READING_SHARE = 0.72  # of the height, for a tab of text and tables, or one that a lesson is about
_SHARE_UNDER_WEIGHTS = 0.48  # whose plot has more curves to tell apart
_COMPARE_PIXELS, _RUN_PIXELS = 164, 20  # that the Compare tab needs for its buttons, and for each run


class SideColumn(QSplitter):
    def __init__(self, workspace: Workspace, actions: Actions, memory: Memory) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        self.loss_card, self.tabs = LossCard(workspace, actions), Tabs(workspace, actions, memory)
        for card in (self.loss_card, self.tabs):
            self.addWidget(card)
        self.setMinimumWidth(theme.scaled(_LEAST_WIDTH))
        self.share = 0.58  # of the height, that the tabs get unless they need more
        self._given = self.sizes()
        self.splitterMoved.connect(self.keep_share)

    def show_frame(self, frame: Frame) -> None:
        for card in (self.loss_card, self.tabs):
            card.show_frame(frame)

    def divide(self, frame: Frame, *, has_loss: bool, has_tabs: bool, is_tab_named: bool) -> None:
        is_open = has_tabs and not self.tabs.is_folded
        self.tabs.setVisible(has_tabs)
        self.loss_card.setVisible(has_loss and not (is_open and frame.view.expanded))
        height, tab = self.height() - self.handleWidth(), frame.view.tab
        wanted = min(self.share, _SHARE_UNDER_WEIGHTS if frame.view.weights else 1) * height
        if tab == "compare" and not frame.checked:
            wanted = theme.scaled(_COMPARE_PIXELS + _RUN_PIXELS * max(1 + len(frame.compared_runs), 3))
        elif (is_tab_named or tab != "landscape") and not frame.view.weights:
            wanted = max(wanted, _READING_SHARE * height)
        if frame.is_live:
            wanted = height
        self._give_tabs(round(wanted) if is_open else 0, height, self.loss_card.isHidden(), has_tabs)

    @on_change()
    def _give_tabs(self, pixels: int, height: int, *in_sight: bool) -> None:
        self.setSizes([max(height - pixels, 1), max(pixels, 1)])
        self._given = self.sizes()

    def keep_share(self) -> None:
        """Takes over the heights that the user has chosen, if any."""
        if self.sizes() != self._given and all(self.sizes()):
            self.share = self.sizes()[1] / sum(self.sizes())
