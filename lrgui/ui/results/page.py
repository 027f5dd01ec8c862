"""Arranges the cards, and has each of them follow the best fit of the frame's points and model."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QStackedLayout, QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.model.results.report.best_fit import BestFit
from lrgui.ui.results.fit_card import FitCard, FitTests
from lrgui.ui.results.models_card import Models, ModelsCard
from lrgui.ui.results.parts import Part, PartJobs, is_instant, is_small
from lrgui.ui.results.picture_cards import EffectCard, Pane, PictureTabs
from lrgui.ui.results.style import Sizes
from lrgui.ui.results.table import PageTable
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Actions, forget_inputs, on_change
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import STRETCH, Card, Scroller, box, column, label, row


class ResultsPage(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("results")
        self._workspace = workspace
        self._fit: BestFit | None = None  # of the present frame, once it is found
        part_jobs = self._part_jobs = PartJobs(self, workspace.jobs)
        self._fit_card, self._models = FitCard(workspace, actions), ModelsCard(workspace)
        self._pictures = EffectCard(workspace, part_jobs), PictureTabs(workspace, part_jobs)
        self._fitting = Part(part_jobs, self._take_fit)
        self._testing = Part(part_jobs, self._fit_card.show_tests)
        self._comparing = Part(part_jobs, self._models.show_models)

        tables_side = Scroller()
        tables_side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        tables_side.fill(column(self._fit_card, self._models, spacing=10, grow=self._models))
        pictures = _splitter(Qt.Orientation.Vertical, dict.fromkeys(self._pictures, 1))
        self._cards = _splitter(Qt.Orientation.Horizontal, {tables_side: 63, pictures: 37})
        self._reason, self._blank = label("", "muted", wrap=True), Card()
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._blank.fill(column(self._reason))
        self._stack = QStackedLayout()
        resume = button(tr("Resume"), tr("Work out the rest of the results"), self._resume, "link")
        self._stopped = box(row(label(tr("Cancelled before all was worked out."), "muted"), resume, STRETCH))
        self._stopped.hide()
        self.setLayout(column(self._stopped, self._stack, grow=self._stack))
        for widget in (self._blank, self._cards):  # in a layout with no parent, one would show as a window
            self._stack.addWidget(widget)
        part_jobs.stopped.connect(self._stopped.show)

    def show_frame(self, frame: Frame) -> None:
        self._request_fit(frame)
        self._models.show_frame(frame)
        if fit := self._fit:
            self._show_fit(fit)
            self._fit_card.show_selected(fit, frame.view.selected_weight)
            for card in self._pictures:
                card.show_fit(frame, fit)
            pinned = [(run.dataset, run.settings.model) for run in frame.pinned_models]
            self._request_models(frame, fit, pinned)

    def show_only(self, pictures: tuple[str, ...] | None) -> None:
        """For a lesson's step: the coefficients and these pictures, "effect" or "checks". None shows all."""
        self._models.setVisible(pictures is None)
        self._fit_card.set_brief(pictures is not None)
        for name, card in zip(("effect", "checks"), self._pictures, strict=True):
            card.setVisible(pictures is None or name in pictures)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The page holds the focus only until its table is ready."""
        if self._fit:
            self._fit_card.table.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_sizes(Sizes.of(self.size()))

    @on_change()
    def _set_sizes(self, sizes: Sizes) -> None:
        self.setStyleSheet(sizes.style_sheet())
        for table in self.findChildren(PageTable):
            table.set_sizes(sizes)

    @on_change("dataset", "settings.model", "settings.reference")
    def _request_fit(self, frame: Frame) -> None:
        self._fit = None
        self._part_jobs.cancel_all()
        self._stopped.hide()
        for view in (self, *self.findChildren(Pane)):  # what was cancelled is asked for again
            forget_inputs(view)
        if frame.dataset.can_train:
            self._fitting.request(lambda: _best_fit(frame), is_soon=is_small(frame.dataset))
        else:
            self._take_fit(
                Message("Results come once there are points of two classes. Choose Train to add some.")
            )

    def _take_fit(self, fit: BestFit | Message | None) -> None:
        if isinstance(fit, BestFit):
            self._fit = fit
            self._cards.setEnabled(True)
            self._stack.setCurrentWidget(self._cards)
            self.show_frame(self._workspace.frame)
            if self.hasFocus():
                self._fit_card.table.setFocus()
        elif fit is None:  # what is there is of other points or another model
            if self._fit_card.table.hasFocus():
                self.setFocus()  # or Qt would move it on to the sidebar
            self._cards.setEnabled(False)
            self._reason.setText(tr("Working out the results"))
        else:
            self._reason.setText(words(fit))
            self._stack.setCurrentWidget(self._blank)

    @on_change()
    def _show_fit(self, fit: BestFit) -> None:
        self._fit_card.show_fit(fit)
        self._testing.request(lambda: FitTests.of(fit), is_soon=is_small(fit.dataset), inline=is_instant(fit))

    @on_change("compared_styles")
    def _request_models(self, frame: Frame, fit: BestFit, pinned: object) -> None:
        self._comparing.request(lambda: Models.of(frame), is_soon=is_small(fit.dataset), inline=not pinned)

    @Slot()
    def _resume(self) -> None:
        forget_inputs(self)
        self.show_frame(self._workspace.frame)


def _best_fit(frame: Frame) -> BestFit | Message:
    try:
        return BestFit.shared(frame.dataset, frame.settings)
    except InputError as error:
        return error.message


def _splitter(orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for share in shares.values()])
    return splitter
