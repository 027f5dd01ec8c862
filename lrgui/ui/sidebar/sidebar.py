"""The left column, which scrolls when the window is short."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.ui.sidebar.data import DataSection
from lrgui.ui.sidebar.folds import ModelFold, SplitFold, StartFold
from lrgui.ui.sidebar.training import TrainingSection
from lrgui.ui.view import Actions, View, on_change
from lrgui.ui.widgets.layout import STRETCH, Scroller, column


class Sidebar(Scroller):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions, footer: QWidget) -> None:
        super().__init__()
        self._data, self.training = DataSection(workspace, opening, actions), TrainingSection(workspace)
        model, start, split = folds = (
            ModelFold(workspace),
            StartFold(workspace),
            SplitFold(workspace, opening),
        )
        self._setting_views: tuple[View, ...] = (self.training, *folds)
        self._folds = {
            "degree": model,
            "l2": model,
            "l1": model,
            "start": start,
            "seed": start,
            "test_fraction": split,
        }
        self.fill(
            column(self._data, 8, self.training, 6, *folds, STRETCH, footer, spacing=4, margins=(6, 6, 6, 0))
        )
        self.setObjectName("sidebar")
        self.setFixedWidth(250)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_frame(self, frame: Frame) -> None:
        self._data.show_frame(frame)
        self._show_settings(frame, frame.dataset.from_test_file is None)

    # A notice may mean that a choice was refused, and then its control has to go back.
    @on_change("settings", "notices", "dataset.features", "classes")
    def _show_settings(self, frame: Frame, has_no_test_file: bool) -> None:
        for view in self._setting_views:
            view.show_frame(frame)

    def reveal(self, settings: tuple[str, ...]) -> None:
        """Unfolds the controls of these settings, and scrolls to them."""
        for name in settings:
            if fold := self._folds.get(name):
                fold.set_open(True)
            QTimer.singleShot(0, self, partial(self._scroll_to, fold or self.training))

    def _scroll_to(self, section: QWidget) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # its fold has just opened
        self.ensureWidgetVisible(section, 0, 0)
