"""The Compare tab: pin a run, race the solvers or sweep a setting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from lrgui.app import editing
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.comparisons import (
    MAX_COMPARED_RUNS,
    other_degrees,
    other_penalties,
    other_rates,
    other_solvers,
)
from lrgui.model.training.settings import Settings
from lrgui.ui.dialogs.check import CheckDialog
from lrgui.ui.panels.compare.check_report import CheckReport
from lrgui.ui.panels.compare.table import RunTable
from lrgui.ui.translation import tr, words
from lrgui.ui.view import on_change
from lrgui.ui.widgets.controls import CheckBox, button
from lrgui.ui.widgets.focus_policy import set_tip
from lrgui.ui.widgets.layout import STRETCH, box, column, label, row


class ComparePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        remove = partial(editing.remove_compared, workspace)
        self._pin = button(tr("Pin this run"), "", partial(editing.pin, workspace))
        self._race = button(tr("Race solvers"), "", lambda: self._start(other_solvers))
        self._pin.setObjectName("pin")
        self._race.setObjectName("race")
        self._check = button(tr("Check my run…"), "", lambda: CheckDialog(self, workspace).open())
        self._report = CheckReport(workspace)
        self._rates = self._sweep(tr("rates"), tr("Sweep rates"), other_rates)
        self._rates.setObjectName("sweep_rates")
        self._penalties = self._sweep(tr("penalties"), tr("Sweep penalties"), other_penalties)
        self._degrees = self._sweep(
            tr("degrees"), tr("Sweep degrees"), lambda own: other_degrees(own, workspace.document.dataset)
        )
        self._table = RunTable(workspace.jobs, remove)
        self._note = label(role="muted", wrap=True)
        tip = tr("Draw the loss against the time spent computing, not the iteration")
        self._by_time = CheckBox(
            tr("Plot by compute time"), tip, lambda is_on: workspace.update_view(by_time=is_on)
        )
        clear = button(tr("Remove all"), tr("Keep only your own run"), remove, "link")
        self._footer = box(row(self._by_time, STRETCH, clear))
        sweeps = row(label(tr("Sweep"), "muted"), self._rates, self._penalties, self._degrees, STRETCH)
        buttons = column(row(self._pin, self._race, self._check, STRETCH), sweeps, spacing=4)
        self.setLayout(
            column(buttons, self._report, self._table, self._note, self._footer, spacing=4, grow=self._table)
        )

    def show_frame(self, frame: Frame) -> None:
        if frame.recording is None and frame.predictor and self._table.rowCount():
            return  # the next recording is a moment away
        self._table.show_frame(frame)
        self._by_time.show_value(frame.view.by_time)
        self._show_state(frame, len(frame.compared_runs), self._workspace.runs.is_pinned)

    @on_change("settings", "is_live", "checked", "dataset.can_train", "dataset.features")
    def _show_state(self, frame: Frame, compared_runs: int, is_pinned: bool) -> None:
        self._show_buttons(frame, is_pinned)
        self._note.setText(_note(frame, is_pinned))
        self._note.setVisible(bool(self._note.text()))
        self._footer.setVisible(bool(compared_runs))
        self._table.setVisible(bool(compared_runs) or not frame.checked)
        self._report.setVisible(bool(frame.checked))
        if frame.checked:
            self._report.show_report(frame.checked.report)

    def _sweep(self, text: str, name: str, settings_of: Callable[[Settings], list[Settings]]) -> QPushButton:
        widget = button(text, "", lambda: self._start(settings_of))
        widget.setAccessibleName(name)
        return widget

    def _start(self, settings_of: Callable[[Settings], list[Settings]]) -> None:
        workspace = self._workspace
        with workspace.attempt():
            workspace.update_view(log_iterations=True)  # some finish in 6 steps, and some in 1,000
            editing.race(workspace, settings_of(workspace.document.settings))

    def _show_buttons(self, frame: Frame, is_pinned: bool) -> None:
        solver = SOLVERS[frame.settings.solver]
        no_points = "" if frame.dataset.can_train else tr("Add points of two classes first")
        no_rate = "" if solver.default_rate else tr("{solver} has no learning rate", solver=solver.title)
        no_pin = ""
        if is_pinned:
            no_pin = tr("This run is pinned already")
        elif len(frame.compared_runs) >= MAX_COMPARED_RUNS:
            no_pin = tr("Eight runs are the most; remove one first")
        _enable(self._pin, tr("Keep this run beside the ones that follow"), no_points or no_pin)
        _enable(
            self._check, tr("Compare the weights that your own code printed with the right run"), no_points
        )
        _enable(self._race, tr("Run every solver from the same start"), no_points)
        _enable(
            self._rates, tr("Run lower and higher learning rates from the same start"), no_points or no_rate
        )
        has_numbers = not all(feature.is_category for feature in frame.dataset.features)
        no_powers = "" if has_numbers else tr("Categories have no powers")
        _enable(self._penalties, tr("Run weaker and stronger penalties from the same start"), no_points)
        _enable(self._degrees, tr("Run the other degrees from the same start"), no_points or no_powers)


def _enable(widget: QPushButton, tip: str, refusal: str) -> None:
    """Enables the button, unless there is a `refusal`, which is then its tooltip."""
    widget.setEnabled(not refusal)
    set_tip(widget, refusal or tip)


def _note(frame: Frame, is_pinned: bool) -> str:
    if frame.is_live:
        return tr("Compared runs wait while Live fit is on.")
    if not (frame.compared_runs or frame.checked):
        return tr("Pin this run and change a setting, or start a race. Up to eight runs play together.")
    if frame.settings.l1 and len({compared.settings.solver for compared in frame.compared_runs}) > 1:
        absent = tr("; ").join(words(solver.title) for solver in SOLVERS.values() if solver.why_no_l1)
        return tr("These cannot take an L1 penalty: {solvers}.", solvers=absent)
    return tr("Now change a setting and press Run.") if is_pinned and len(frame.compared_runs) == 1 else ""
