"""The left column, which scrolls when the window is short."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from lrgui.app.frame import Frame
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.ui.sidebar.data import DataSection
from lrgui.ui.sidebar.folds import SplitFold, StartFold
from lrgui.ui.sidebar.model import ModelFold
from lrgui.ui.sidebar.training import TrainingSection
from lrgui.ui.translation import tr
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import action_button, button
from lrgui.ui.widgets.layout import STRETCH, Fold, Scroller, box, column, label, row


class Sidebar(Scroller):
    def __init__(
        self, workspace: Workspace, opening: Opening, actions: Actions, player: LessonPlayer
    ) -> None:
        super().__init__()
        self._pages, self._data = page_switch(actions), DataSection(workspace, opening, actions)
        self._training, self._model = TrainingSection(workspace), ModelFold(workspace)
        self._start, self._split = StartFold(workspace), SplitFold(workspace, opening)
        self._player, self._offer = player, _lesson_offer(player, actions)
        self._was_model_open: bool | None = None  # on the Train page, while Results shows
        self._settings = self._training, self._model, self._start, self._split
        self._folds = {  # any other setting is under Training
            **dict.fromkeys(("degree", "l2", "l1", "interactions", "formula"), self._model),
            **dict.fromkeys(("start", "seed"), self._start),
            **dict.fromkeys(("test_fraction", "where", "test_where"), self._split),
        }
        for section in (self._data, self._training):
            section.setContentsMargins(0, 6, 0, 0)
        parts = self._pages, self._data, *self._settings, STRETCH, self._offer
        self.fill(column(*parts, spacing=4, margins=(6, 0, 6, 0)))
        self.setObjectName("sidebar")
        self.setFixedWidth(250)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_frame(self, frame: Frame) -> None:
        self._offer.setVisible(self._player.is_offering)
        self._data.show_frame(frame)
        self._show_settings(frame)

    @on_change()
    def show_sections(self, page: str, only: tuple[str, ...] | None) -> None:
        """Those of this page or, in a lesson, those that hold these settings."""
        asked_for = [self._folds.get(name, self._training) for name in only or ()]
        for section in (self._pages, self._data, *self._settings):
            is_on_page = page == "train" or section not in (self._training, self._start)
            section.setVisible(is_on_page and (only is None or section in asked_for))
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
        controls = (self.findChild(QWidget, name) or self._folds.get(name) for name in names)
        for control in filter(None, controls):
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


def page_switch(actions: Actions) -> QWidget:
    """The buttons for the Train page and the Results page."""
    return box(
        row(*(action_button(actions[name], name) for name in ("train_page", "results_page")), spacing=0)
    )


def _lesson_offer(player: LessonPlayer, actions: Actions) -> QFrame:
    """The first launch's invitation to lesson 1."""
    offer, first = QFrame(), actions["lesson_1"]
    offer.setObjectName("lesson_offer")
    start = button(tr("Try lesson 1"), first.whatsThis(), first.trigger, "link")
    tip = tr("The lessons stay in the Lessons menu")
    decline = button(tr("No, thanks"), tip, lambda: player.offer(False), "quiet", icon="close")
    offer.setLayout(row(label(tr("New here?"), "muted"), start, STRETCH, decline, spacing=2))
    offer.hide()
    return offer
