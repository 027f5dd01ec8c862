"""The This step tab: the arithmetic of the step that leaves the iteration on screen."""

from collections.abc import Callable
from functools import partial
from time import thread_time
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from lrgui.app.background.jobs import Latest
from lrgui.app.document.view_state import NO_ROWS
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.explain.worksheet import worksheet
from lrgui.explain.worksheet.writing import Words, as_latex, as_text
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.notation import Element, Heading
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Ending
from lrgui.ui.panels.step.page import WorksheetView
from lrgui.ui.translation import tr, words
from lrgui.ui.view import Throttle, forget_inputs, on_change
from lrgui.ui.widgets.controls import CheckBox, button
from lrgui.ui.widgets.layout import STRETCH, Readout, column, row
from lrgui.ui.widgets.memory import keep

_STALE_MILLISECONDS = 400  # the old numbers stay this long after an edit, so that nothing flickers
_DRAG_MILLISECONDS = 120  # between worksheets while a point is dragged, so that the drag stays smooth
_PLAYING_SHARE = 0.04  # of the GUI thread's time, so a long one is renewed less often during a run
_WORKING = Message("Working it out…")


class _Worksheet(NamedTuple):
    frame: Frame
    problem: Problem  # held, so that the next worksheet finds it
    blocks: list[Element]


def _worked_out(frame: Frame) -> _Worksheet:
    assert frame.recording is not None
    problem = Problem.shared(frame.recording.dataset, frame.recording.settings)
    blocks = worksheet(problem, frame.recording, frame.iteration, frame.view.selection)
    return _Worksheet(frame, problem, blocks)


class StepPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._latest = Latest(workspace.jobs, self, self._take)
        self._worksheet: _Worksheet | None = None
        self._title = Readout()
        self._title.setObjectName("step_title")
        self._title.setStyleSheet("font-weight: bold")
        self._page = WorksheetView(self._select)
        tip = tr("Show twelve significant digits, not six")
        self._more = keep(CheckBox(tr("12 digits"), tip, lambda _: self._show()), "digits", "checked")
        self._copies = (
            button(
                tr("Copy as text"), tr("Copy this step as plain text"), lambda: self._copy(as_text), "link"
            ),
            button(tr("Copy as LaTeX"), tr("Copy this step as LaTeX"), lambda: self._copy(as_latex), "link"),
        )
        foot = row(self._more, STRETCH, *self._copies, spacing=0)
        self.setLayout(column(self._title, self._page, foot, spacing=2, grow=self._page))
        self._stale_timer = QTimer(self, singleShot=True, interval=_STALE_MILLISECONDS)
        self._stale_timer.timeout.connect(lambda: self._say(_WORKING))
        self._throttle = Throttle(self, self._show_latest)
        self._layout_milliseconds = 0.0  # that the last worksheet took to show
        self._revealed = NO_ROWS  # the selection that the page has scrolled to
        self._say(_WORKING)

    def show_frame(self, frame: Frame) -> None:
        self._drop_outdated(frame)
        self._throttle.request(self._pause(frame))

    @on_change("dataset", "settings", "is_live")
    def _drop_outdated(self, frame: Frame) -> None:
        self._latest.cancel()
        forget_inputs(self)
        if not frame.dataset.can_train:
            self._say(Message("Add points of two classes to see the arithmetic of a step."))
        elif not self._stale_timer.isActive():
            self._stale_timer.start()

    def _pause(self, frame: Frame) -> int:
        """Milliseconds between worksheets."""
        if self._worksheet and self._worksheet.frame.dataset is not frame.dataset:
            return _DRAG_MILLISECONDS
        return round(self._layout_milliseconds / _PLAYING_SHARE) if frame.is_playing else 0

    def _show_latest(self) -> None:
        self._request(frame := self._workspace.frame, _is_over(frame))

    @on_change("predictor", "iteration", "recording.changes", "view.selection")
    def _request(self, frame: Frame, is_over: bool) -> None:
        if frame.recording:
            self._latest.request(partial(_worked_out, frame))

    def _take(self, shown: _Worksheet) -> None:
        now, then = self._workspace.frame, shown.frame
        if then.dataset is not now.dataset or then.settings != now.settings:
            forget_inputs(self)  # the tab was out of sight when they changed
            return
        self._stale_timer.stop()
        self._worksheet, began = shown, thread_time()
        self._show()
        self._layout_milliseconds = 1000 * (thread_time() - began)
        if (selection := then.view.selection) is not self._revealed and len(selection):
            self._page.reveal(int(selection[0]))
        self._revealed = selection

    def _show(self) -> None:
        if self._worksheet:
            frame = self._worksheet.frame
            self._title.setText(words(_title(frame)))
            self._page.show_blocks(_with_remarks(self._worksheet), frame.view.selection, self._digits)
        for widget in self._copies:
            widget.setEnabled(self._worksheet is not None)

    @property
    def _digits(self) -> int:
        return 12 if self._more.isChecked() else 6

    def _say(self, message: Message) -> None:
        self._stale_timer.stop()
        self._worksheet = None
        self._title.setText("")
        self._page.show_blocks([message])
        self._show()

    def _select(self, point: int, keys: Qt.KeyboardModifier) -> None:
        if self._worksheet and self._worksheet.frame.dataset is self._workspace.frame.dataset:
            rows, toggles = np.array([point], dtype=np.intp), keys & Qt.KeyboardModifier.ControlModifier
            selection = np.setxor1d(self._workspace.view.selection, rows) if toggles else rows
            self._revealed = selection  # it is under the pointer, so nothing should scroll
            self._workspace.update_view(selection=selection)

    def _copy(self, write: Callable[[list[Element], Words, int], str]) -> None:
        if self._worksheet:
            blocks = [Heading(_title(self._worksheet.frame)), *_with_remarks(self._worksheet)]
            QGuiApplication.clipboard().setText(write(blocks, words, self._digits))


def _title(frame: Frame) -> Message:
    solver, now = SOLVERS[frame.settings.solver].title, frame.iteration
    if frame.is_live:
        return Message("From the live fit: {solver}", solver=solver)
    return Message("{now:,} → {next:,}: {solver}", now=now, next=now + 1, solver=solver)


def _with_remarks(shown: _Worksheet) -> list[Element]:
    if shown.frame.is_live:
        remark = Message("Live fit takes no steps. This is the one that the solver would take from its fit.")
    elif _is_over(shown.frame):
        remark = Message("The run ends here. This is the step that would come next.")
    else:
        return shown.blocks
    return [remark, *shown.blocks]


def _is_over(frame: Frame) -> bool:
    run = frame.recording
    return bool(run and run.is_finished and frame.iteration == run.last and run.ending is not Ending.STUCK)
