"""The left column, which scrolls when the window is short."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from lrgui.app.frame import Frame
from lrgui.app.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.ui.actions import Actions
from lrgui.ui.sidebar.data import DataSection
from lrgui.ui.sidebar.folds import ModelFold, SplitFold, StartFold
from lrgui.ui.sidebar.training import TrainingSection
from lrgui.ui.view import View
from lrgui.ui.widgets.layout import STRETCH, box, column


class Sidebar(QScrollArea):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        data, training = DataSection(workspace, opening, actions), TrainingSection(workspace)
        folds = ModelFold(workspace), StartFold(workspace), SplitFold(workspace)
        self._sections: tuple[View, ...] = (data, training, *folds)
        layout = column(data, 8, training, 6, *folds, STRETCH, spacing=4)
        layout.setContentsMargins(6, 6, 6, 0)
        body = box(layout)
        body.setObjectName("sidebar_body")
        self.setWidget(body)
        self.setObjectName("sidebar")
        self.setFixedWidth(250)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_frame(self, frame: Frame) -> None:
        for section in self._sections:
            section.show_frame(frame)
