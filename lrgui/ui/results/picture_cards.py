"""The cards of the pictures: the effect above, and the tabs below."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal, Slot
from PySide6.QtWidgets import QStackedLayout, QTabBar, QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.effects import NO_FEATURE, Effect
from lrgui.ui.panels.scores.panel import ScoresPanel
from lrgui.ui.results.frames import at_best_fit
from lrgui.ui.results.parts import Part, PartJobs, is_instant, is_small
from lrgui.ui.results.plots.base import FitPlot, Picture
from lrgui.ui.results.plots.calibration import CalibrationPlot
from lrgui.ui.results.plots.effect import EffectPlot
from lrgui.ui.results.plots.profile import ProfilePlot
from lrgui.ui.results.plots.residuals import ResidualPlot
from lrgui.ui.results.style import MARGINS, LinkChoices, note
from lrgui.ui.translation import tr, words
from lrgui.ui.view import on_change, values_at
from lrgui.ui.widgets.copy_menu import offer_actions
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, Card, box, column, label, row

_TABS = ("profile", "roc", "calibration", "residuals")


class Pane(QWidget):
    """A plot with its note under it."""

    shown = Signal(object)  # a Picture

    def __init__(self, plot: FitPlot[Any], part_jobs: PartJobs) -> None:
        super().__init__()
        self._plot, self._note = plot, note()
        self._part: Part[Picture[Any]] = Part(part_jobs, self._show_picture)
        offer_actions(plot, f"(copy|export)_{plot.objectName()}")
        self.setLayout(column(plot, self._note, spacing=2, grow=plot))

    def show_fit(self, frame: Frame, fit: BestFit) -> None:
        self._request(fit, values_at(frame.view, self._plot.view_fields))
        self._show_selection(frame)

    @on_change()
    def _request(self, fit: BestFit, choices: list[str]) -> None:
        work_out, is_soon = self._plot.work_out, is_small(fit.dataset)
        self._part.request(
            lambda: Picture(fit, work_out(fit, choices)), is_soon=is_soon, inline=is_instant(fit)
        )

    @on_change("view.selection")
    def _show_selection(self, frame: Frame) -> None:
        if isinstance(self._plot, ResidualPlot):
            self._plot.selection = frame.view.selection
            self._show_picture(self._plot.picture)

    def _show_picture(self, picture: Picture[Any] | None) -> None:
        self._plot.show_picture(picture)
        self._note.setText(self._plot.note)
        if picture:
            self.shown.emit(picture)


class EffectCard(Card):
    def __init__(self, workspace: Workspace, part_jobs: PartJobs) -> None:
        super().__init__()
        update = workspace.update_view
        self._feature: LinkChoices[str] = LinkChoices(
            tr("Effect of"), tr("The feature along the bottom"), lambda name: update(effect_of=name)
        )
        self._by: LinkChoices[str] = LinkChoices(
            tr("for each"),
            tr("A second feature, with a curve for each level"),
            lambda name: update(effect_by=name),
        )
        self._second = box(row(label(tr("for each"), "heading"), self._by, spacing=2))
        self._pane = Pane(EffectPlot(), part_jobs)
        head = row(label(tr("Effect of"), "heading"), self._feature, self._second, STRETCH, spacing=2)
        self.setLayout(column(head, self._pane, spacing=2, grow=self._pane, margins=MARGINS))
        self._pane.shown.connect(self._show_choices)

    def show_fit(self, frame: Frame, fit: BestFit) -> None:
        self._pane.show_fit(frame, fit)

    @Slot(object)
    def _show_choices(self, picture: Picture[Effect]) -> None:
        """The lists follow the picture, since it chooses the features where the user has not."""
        fit, effect = picture.fit, picture.content
        names = fit.dataset.feature_names
        self._second.setVisible(fit.layout.is_binary and len(names) > 1)
        self._feature.set_entries((words(name), name) for name in names)
        if isinstance(effect, Effect):
            own = names[effect.feature]
            self._by.set_entries(
                [(tr("none"), NO_FEATURE), *((words(name), name) for name in names if name != own)]
            )
            self._feature.show_value(own)
            self._by.show_value(NO_FEATURE if effect.by is None else names[effect.by])


class PictureTabs(Card):
    """Only the tab in sight is built and worked out."""

    def __init__(self, workspace: Workspace, part_jobs: PartJobs) -> None:
        super().__init__()
        self._workspace, self._part_jobs = workspace, part_jobs
        self._built: dict[str, Pane | ScoresPanel] = {}
        self._bar = control(
            QTabBar(expanding=False), tr("Pictures"), tr("How sure the fit is, and whether it fits")
        )
        self._bar.setObjectName("results_tabs")
        self._bar.setUsesScrollButtons(False)
        for title in (tr("How sure"), "ROC", tr("Calibration"), tr("Residuals")):
            self._bar.addTab(title)
        self._bar.currentChanged.connect(lambda index: workspace.update_view(results_tab=_TABS[index]))
        self._stack = QStackedLayout()
        self.setLayout(column(self._bar, self._stack, spacing=4, grow=self._stack, margins=(12, 4, 12, 10)))

    def show_fit(self, frame: Frame, fit: BestFit) -> None:
        name = frame.view.results_tab if frame.view.results_tab in _TABS else _TABS[0]
        if name not in self._built:
            self._built[name] = self._make(name)
            self._stack.addWidget(self._built[name])
        self._stack.setCurrentWidget(tab := self._built[name])
        with QSignalBlocker(self._bar):
            self._bar.setCurrentIndex(_TABS.index(name))
        if isinstance(tab, Pane):
            tab.show_fit(frame, fit)
        else:
            tab.show_frame(at_best_fit(frame, fit))

    def _make(self, name: str) -> Pane | ScoresPanel:
        if name == "roc":
            return ScoresPanel(self._workspace)
        if name == "residuals":
            plot = ResidualPlot(select=lambda rows: self._workspace.update_view(selection=rows))
            return Pane(plot, self._part_jobs)
        return Pane(CalibrationPlot() if name == "calibration" else ProfilePlot(), self._part_jobs)
