"""One quiet line about the run: how to begin, a diagnosis with its fix, or else how the run ended."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from lrgui.app.background.jobs import Latest, Task
from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.explain.diagnosis import Diagnosis, Trials, diagnose, diagnose_data
from lrgui.explain.verdicts import is_hovering, verdict
from lrgui.model.training.recording import Recording, Status
from lrgui.ui import appearance, theme
from lrgui.ui.translation import shortened, tr, without_mnemonic, words
from lrgui.ui.view import Changed, Throttle
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import as_tip
from lrgui.ui.widgets.layout import STRETCH, Readout, row

_MILLISECONDS = 400  # between diagnoses while a run plays


class _Answer(NamedTuple):
    recording: Recording
    diagnosis: Diagnosis | None


class VerdictLine(QWidget):
    def __init__(self, workspace: Workspace, opening: Opening) -> None:
        super().__init__()
        self.diagnosis: Diagnosis | None = None  # the one on screen
        self._workspace, self._opening = workspace, opening
        self._text = Readout("muted", hugs=True)
        self._text.setObjectName("verdict")
        self._fix = button(
            tr("Fix"), tr("Make this change and run again from the start"), self._apply, "link"
        )
        self._fix.setObjectName("fix")
        self._fix.hide()
        self.setLayout(row(self._text, self._fix, STRETCH))
        self.setFixedHeight(round(22 * theme.current().scale))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._diagnosing = Latest(workspace.jobs, self, self._take)
        self._trials: Trials | None = None
        self._answer: _Answer | None = None
        self._throttle = Throttle(self, self._ask)
        self._run_changed, self._place_changed, self._words_changed = Changed(), Changed(), Changed()

    def show_frame(self, frame: Frame) -> None:
        recording = frame.recording
        if self._run_changed(recording and recording.dataset, recording and recording.changes, frame.is_live):
            self._diagnosing.cancel()
            self._answer = None
        self._throttle.request(_MILLISECONDS if frame.is_playing and not frame.ending_status else 0)
        if recording or not frame.is_live:
            self._say(frame)

    def _ask(self) -> None:
        frame = self._workspace.frame
        recording, iteration = frame.recording, frame.iteration
        if not (recording and recording.optimum and self._place_changed(recording, iteration, frame.is_live)):
            return
        if self._trials is None or not self._trials.serves(recording):
            self._trials = Trials(recording)
        if iteration or recording.is_finished or frame.is_live:
            self._diagnosing.request(
                partial(_answer, recording, None if frame.is_live else iteration, self._trials)
            )
        else:
            self._diagnosing.cancel()
            self._answer = None

    def _take(self, answer: _Answer) -> None:
        frame = self._workspace.frame
        if frame.recording and frame.recording.changes is answer.recording.changes:
            self._answer = answer
            self._say(frame)

    def _say(self, frame: Frame) -> None:
        is_checked = frame.checked and frame.checked.settings == frame.settings
        self.diagnosis = diagnosis = self._answer.diagnosis if self._answer and not is_checked else None
        text, title = (
            _sentence(frame, diagnosis),
            words(diagnosis.fix.title) if diagnosis and diagnosis.fix else "",
        )
        if self._words_changed(text, title):
            self._text.setText(text)
            self._text.setToolTip(text and as_tip(text))  # it may be cut short
            self._fix.setText(without_mnemonic(shortened(title, 48)))
            self._fix.setAccessibleName(title or tr("Fix"))
            self._fix.setVisible(bool(title))

    def _apply(self) -> None:
        workspace, fix = self._workspace, self.diagnosis and self.diagnosis.fix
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


def _answer(recording: Recording, iteration: int | None, trials: Trials, task: Task) -> _Answer:
    """Live fit has no iteration."""
    found = diagnose_data(recording, trials) if iteration is None else diagnose(recording, iteration, trials)
    return _Answer(recording, found)


def _sentence(frame: Frame, diagnosis: Diagnosis | None) -> str:
    recording, status = frame.recording, frame.ending_status
    if frame.checked and frame.checked.settings == frame.settings:
        report = frame.checked.report
        return words(report.advice if report.verdict == "differs" else report.headline)
    if (
        frame.is_untouched
        and frame.dataset.can_train
        and not (frame.is_by_hand or appearance.current().is_presenting)
    ):
        return tr("Press Run to watch the line learn.")
    if diagnosis and frame.is_live:
        return words(diagnosis.message)
    if recording and frame.is_live and recording.optimum and recording.optimum.separable:
        return tr("These points are separable, so there is no best fit. This one is lightly penalized.")
    if recording and frame.is_live and recording.status_at(0) is Status.IMPRECISE:
        return words(verdict(recording, 0))
    if (
        diagnosis is None
        and recording
        and status is Status.ITERATION_LIMIT
        and not is_hovering(recording, frame.iteration)
    ):
        return tr("{verdict} Raise Iterations to go on.", verdict=verdict(recording, frame.iteration))
    if diagnosis is None:
        return words(verdict(recording, frame.iteration)) if recording and status else ""
    if status is Status.DIVERGED:
        return tr("Diverged. {diagnosis}", diagnosis=diagnosis.message)
    if status is Status.CONVERGED:
        return tr("Converged. {diagnosis}", diagnosis=diagnosis.message)
    return words(diagnosis.message)
