"""The left column, which scrolls when the window is short."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.ui.sidebar.data import DataSection
from lrgui.ui.sidebar.folds import ModelFold, SplitFold, StartFold
from lrgui.ui.sidebar.training import TrainingSection
from lrgui.ui.view import Actions, View
from lrgui.ui.widgets.layout import STRETCH, Fold, box, column


class Sidebar(QScrollArea):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions) -> None:
        super().__init__(widgetResizable=True)
        data, training = DataSection(workspace, opening, actions), TrainingSection(workspace)
        folds = ModelFold(workspace), StartFold(workspace), SplitFold(workspace, opening)
        self._sections: tuple[View, ...] = (data, training, *folds)
        self._homes: dict[str, QWidget] = {
            **dict.fromkeys(("degree", "l2", "l1"), folds[0]),
            **dict.fromkeys(("start", "seed"), folds[1]),
            "test_fraction": folds[2],
        }
        self.training = training
        self._layout = layout = column(data, 8, training, 6, *folds, STRETCH, spacing=4)
        layout.setContentsMargins(6, 6, 6, 0)
        body = box(layout)
        body.setObjectName("sidebar_body")
        self.setWidget(body)
        self.setObjectName("sidebar")
        self.setFixedWidth(250)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def add_footer(self, widget: QWidget) -> None:
        self._layout.addWidget(widget)

    def reveal(self, settings: tuple[str, ...]) -> None:
        """Unfolds the controls of these settings, and scrolls to them."""
        for name in settings:
            home = self._homes.get(name, self.training)
            for fold in home.findChildren(Fold):
                fold.set_open(True)
            QTimer.singleShot(0, self, partial(self._scroll_to, home))

    def _scroll_to(self, section: QWidget) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # its fold has just opened
        self.ensureWidgetVisible(section, 0, 0)

    def show_frame(self, frame: Frame) -> None:
        for section in self._sections:
            section.show_frame(frame)
