"""The left column, which scrolls when the window is short."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.ui.sidebar.data import DataSection
from lrgui.ui.sidebar.folds import SplitFold, StartFold
from lrgui.ui.sidebar.model import ModelFold
from lrgui.ui.sidebar.pages import PageSwitch
from lrgui.ui.sidebar.training import TrainingSection
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.layout import STRETCH, Fold, Scroller, column


class Sidebar(Scroller):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions, footer: QWidget) -> None:
        super().__init__()
        self._pages, self._data = PageSwitch(actions), DataSection(workspace, opening, actions)
        self._training, self._model = TrainingSection(workspace), ModelFold(workspace)
        self._start, self._split = StartFold(workspace), SplitFold(workspace, opening)
        self._was_model_open: bool | None = None  # on the Train page, while Results shows
        self._settings = self._training, self._model, self._start, self._split
        self._folds = {  # any other setting is under Training
            **dict.fromkeys(("degree", "l2", "l1", "interactions", "formula"), self._model),
            **dict.fromkeys(("start", "seed"), self._start),
            **dict.fromkeys(("test_fraction", "where", "test_where"), self._split),
        }
        for section in (self._data, self._training):
            section.setContentsMargins(0, 6, 0, 0)
        self.fill(
            column(self._pages, self._data, *self._settings, STRETCH, footer, spacing=4, margins=(6, 0, 6, 0))
        )
        self.setObjectName("sidebar")
        self.setFixedWidth(250)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_frame(self, frame: Frame) -> None:
        self._data.show_frame(frame)
        self._show_settings(frame)

    @on_change()
    def show_sections(self, page: str, only: tuple[str, ...] | None) -> None:
        """Those of this page or, in a lesson, those that hold these settings."""
        for section in (self._pages, self._data, *self._settings):
            is_on_page = page == "train" or section not in (self._training, self._start)
            is_asked_for = only is None or any(
                section is self._folds.get(name, self._training) for name in only
            )
            section.setVisible(is_on_page and is_asked_for)
        self._open_model(page == "results")

    @on_change()
    def _open_model(self, is_results: bool) -> None:
        """Results is about the model, so its fold is open there. Train gets it back as it was."""
        if is_results and self._was_model_open is None:
            self._was_model_open = self._model.is_open
            self._model.set_open(True)
        elif not is_results and self._was_model_open is not None:
            self._model.set_open(self._was_model_open)
            self._was_model_open = None

    @on_change()
    def reveal(self, names: tuple[str, ...]) -> None:
        """Unfolds the controls of these settings, and scrolls to them."""
        for control in filter(
            None, (self.findChild(QWidget, name) or self._folds.get(name) for name in names)
        ):
            for fold in self.findChildren(Fold):
                if fold.isAncestorOf(control):
                    fold.set_open(True)
            QTimer.singleShot(0, control, partial(self._scroll_to, control))

    # A notice may mean that a choice was refused, and then its control has to go back.
    @on_change("settings", "notices", "dataset", "classes")
    def _show_settings(self, frame: Frame) -> None:
        for view in self._settings:
            view.show_frame(frame)

    def _scroll_to(self, control: QWidget) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # its fold has just opened
        self.ensureWidgetVisible(control, 0, 40)
