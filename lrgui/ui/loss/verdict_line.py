"""One quiet line about the run: how to begin, a diagnosis with its fix, or else how the run ended."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.explain.diagnosis import Diagnosis, Trials, diagnose, diagnose_data
from lrgui.explain.verdicts import is_hovering, verdict
from lrgui.model.training.recording import Status
from lrgui.ui import appearance, theme
from lrgui.ui.translation import short_name, tr, without_mnemonic, words
from lrgui.ui.view import Throttle, on_change
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.layout import STRETCH, Readout, row

_MILLISECONDS = 400  # between diagnoses while a run plays


class VerdictLine(QWidget):
    def __init__(self, workspace: Workspace, opening: Opening) -> None:
        super().__init__()
        self._diagnosis: Diagnosis | None = None
        self._workspace, self._opening = workspace, opening
        self._text = Readout("muted", fits_text=True)
        self._text.setObjectName("verdict")
        tip = tr("Make this change and run again from the start")
        self._fix = button(tr("Fix"), tip, self._apply, "link")
        self._fix.setObjectName("fix")
        self._fix.hide()
        self.setLayout(row(self._text, self._fix, STRETCH))
        self.setFixedHeight(theme.scaled(22))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._diagnosing = Latest(workspace.jobs, self, self._take)
        self._trials: Trials | None = None
        self._throttle = Throttle(self, lambda: self._ask(workspace.frame))

    def show_frame(self, frame: Frame) -> None:
        self._forget_other_run(frame)
        self._throttle.request(_MILLISECONDS if frame.is_playing and not frame.ending_status else 0)
        if frame.recording or not frame.is_live:
            self._say(frame)

    @on_change("recording.dataset", "recording.changes", "is_live")
    def _forget_other_run(self, frame: Frame) -> None:
        self._forget()

    @on_change("recording", "iteration", "is_live")
    def _ask(self, frame: Frame) -> None:
        recording, iteration = frame.recording, frame.iteration
        if not (recording and recording.optimum):
            return
        if self._trials is None or not self._trials.serves(recording):
            self._trials = Trials(recording)
        trials = self._trials
        if frame.is_live:
            self._diagnosing.request(lambda: diagnose_data(recording, trials))
        elif iteration or recording.is_finished:
            self._diagnosing.request(lambda: diagnose(recording, iteration, trials))
        else:
            self._forget()

    def _forget(self) -> None:
        self._diagnosing.cancel()
        self._diagnosis = None

    def _take(self, diagnosis: Diagnosis | None) -> None:
        self._diagnosis = diagnosis
        self._say(self._workspace.frame)

    def _say(self, frame: Frame) -> None:
        if frame.checked and frame.checked.settings == frame.settings:
            report = frame.checked.report
            text, fix = words(report.advice if report.verdict == "differs" else report.headline), None
        else:
            text, fix = _sentence(frame, self._diagnosis), self._diagnosis and self._diagnosis.fix
        self._show_words(text, words(fix.title) if fix else "")

    @on_change()
    def _show_words(self, text: str, fix: str) -> None:
        self._text.setText(text)
        self._text.setToolTip(text and as_tip(text))  # it may be cut short
        self._fix.setText(without_mnemonic(short_name(fix, 48)))
        self._fix.setAccessibleName(fix or tr("Fix"))
        self._fix.setVisible(bool(fix))

    def _apply(self) -> None:
        workspace, fix = self._workspace, self._diagnosis and self._diagnosis.fix
        if fix and fix.unused_feature is not None:
            self._opening.leave_out(fix.unused_feature, self._run_again)
        elif fix:
            with workspace.attempt():
                workspace.document.update_settings(**fix.changes)
                self._run_again()

    def _run_again(self) -> None:
        if not (runs := self._workspace.runs).is_live:
            runs.reset()
            runs.run()


def _sentence(frame: Frame, diagnosis: Diagnosis | None) -> str:
    recording, status = frame.recording, frame.ending_status
    is_first_sight = frame.is_untouched and not (frame.is_by_hand or appearance.current().is_presenting)
    if is_first_sight and frame.dataset.can_train:
        return tr("Press Run to watch the line learn.")
    if diagnosis and status is Status.DIVERGED:
        return tr("Diverged. {diagnosis}", diagnosis=diagnosis.message)
    if diagnosis and status is Status.CONVERGED:
        return tr("Converged. {diagnosis}", diagnosis=diagnosis.message)
    if diagnosis:
        return words(diagnosis.message)
    if recording and frame.is_live:
        if recording.optimum and recording.optimum.separable:
            return tr("These points are separable, so there is no best fit. This one is lightly penalized.")
        return words(verdict(recording, 0)) if recording.status_at(0) is Status.IMPRECISE else ""
    if recording and status is Status.ITERATION_LIMIT and not is_hovering(recording, frame.iteration):
        return tr("{verdict} Raise Iterations to go on.", verdict=verdict(recording, frame.iteration))
    return words(verdict(recording, frame.iteration)) if recording and status else ""
