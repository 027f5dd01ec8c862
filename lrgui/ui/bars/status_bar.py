"""The bottom line: what is going on, any long work with its Cancel, and what is under the pointer."""

import math

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QProgressBar, QStatusBar

from lrgui.app.frame import Frame
from lrgui.app.training.pending_run import PendingRun
from lrgui.app.workspace import Workspace
from lrgui.ui.plots.run_names import status_word
from lrgui.ui.translation import class_text, short_class_text, short_name, tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.layout import Readout, box, label, row

_POINTER_PIXELS = 260


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self._spot: tuple[float, float] | None = None
        self._state, self._pointer = Readout("muted"), Readout("muted", right=True)
        self._pointer.setFixedWidth(_POINTER_PIXELS)
        self._work_title, self._progress = label(), QProgressBar(textVisible=False)
        self._progress.setFixedWidth(140)
        cancel = button(tr("Cancel"), tr("Stop this work"), self._cancel, "link")
        self._work = box(row(self._work_title, self._progress, cancel))
        line = row(8, self._state, self._work, self._pointer, 8, grow=self._state)
        self.addWidget(box(line), 1)
        self.setMinimumHeight(28)
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_work)
        workspace.pointed.connect(self._point_at)
        workspace.jobs.changed.connect(self._show_work)
        self._show_work()

    def show_frame(self, frame: Frame) -> None:
        if self._is_preparing_runs and not self._ticker.isActive():
            self._ticker.start()  # the bar comes with the first tick, so that a short wait shows none
        is_pending = any(isinstance(run, PendingRun) for run in self._workspace.runs.recorder.runs)
        if frame.view.page == "results":
            self._state.setText(tr("Fitted directly, with no run. Choose Train to watch a solver at work."))
        else:
            self._state.setText(f"{_state(frame, is_pending)}   ·   {_help(frame)}")
        if self._spot:
            self._point_at(self._spot)

    @property
    def _is_preparing_runs(self) -> bool:
        """Whether compared runs have yet to begin. For a sweep on large data, that takes long."""
        return any(isinstance(run, PendingRun) for run in self._workspace.runs.recorder.runs[1:])

    @Slot(object)
    def _point_at(self, spot: tuple[float, float] | None) -> None:
        self._spot, frame = spot, self._workspace.frame
        if spot is None or frame.shows_probabilities:
            self._pointer.setFixedWidth(_POINTER_PIXELS)
            self._pointer.setText("")
            return
        text = _pointer_text(frame, spot)
        self._pointer.setText(text)
        needed = self._pointer.fontMetrics().horizontalAdvance(text)
        if needed > self._pointer.width():  # it never shrinks under the pointer, so the line stands still
            self._pointer.setFixedWidth(min(needed + 20, self.width() - 150))

    @Slot()
    def _show_work(self) -> None:
        if tasks := self._workspace.jobs.shown:
            title, fraction = words(tasks[-1].title or ""), tasks[-1].fraction
        elif self._is_preparing_runs:
            title, fraction = tr("Preparing the runs"), self._workspace.runs.recorder.fraction_begun
        else:
            self._work.hide()
            self._ticker.stop()
            return
        self._work_title.setText(title)
        self._progress.setMaximum(100 if fraction else 0)
        self._progress.setValue(round(100 * fraction))
        self._work.show()
        self._ticker.start()

    def _cancel(self) -> None:
        workspace = self._workspace
        if tasks := workspace.jobs.shown:
            tasks[-1].cancel()
        elif self._is_preparing_runs:
            with workspace.attempt(), workspace.document.undo_step():
                workspace.runs.stop_preparing()
        self._show_work()


def _state(frame: Frame, is_pending: bool) -> str:
    if frame.ending_status:
        return status_word(frame.ending_status)
    if is_pending and (frame.predictor is None or frame.is_playing):
        return tr("Preparing…")
    return tr("Live fit") if frame.is_live else tr("Running") if frame.is_playing else tr("Paused")


def _help(frame: Frame) -> str:
    if frame.shows_probabilities or (frame.view.tool == "select" and not frame.is_by_hand):
        return tr("Rest on a point: its numbers  ·  Click: select it  ·  Space: run  ·  →: step")
    if frame.is_by_hand and frame.view.tool in ("select", "point"):
        return tr(
            "Drag a handle  ·  Alt+arrows: move  ·  [ ]: turn  ·  < >: steepness  ·  Space: run from here"
        )
    if frame.view.tool == "erase":
        return tr("Drag over points to erase them  ·  Space: run  ·  →: step")
    classes = {
        "chosen": class_text(frame.dataset, frame.view.adds_label),
        "other": class_text(frame.dataset, frame.other_label),
    }
    if frame.view.tool == "brush":
        return tr("Drag: spray {chosen}  ·  Right-drag: spray {other}  ·  Space: run  ·  →: step", **classes)
    return tr(
        "Click: add {chosen}  ·  Right-click: add {other}  ·  Drag a point: move  ·  Space: run  ·  →: step",
        **classes,
    )


def _pointer_text(frame: Frame, spot: tuple[float, float]) -> str:
    (left, right, bottom, top), plane = frame.view.extent, frame.plane
    x = plane.lift(*np.array(spot)[:, None])
    values = [
        short_name(levels[int(x[0, axis])]) if levels else _coordinate(x[0, axis], span)
        for axis, levels, span in zip(plane.axes, plane.levels, (right - left, top - bottom), strict=False)
    ]
    parts = [f"({', '.join(values)})"]
    if model := frame.predictor:
        pairs = list(zip(model.layout.classes, model.class_probabilities(x)[:, 0].tolist(), strict=True))
        form, letters = ("P({}) = {:.3f}", 12) if len(pairs) <= 4 else ("{}: {:.2f}", 7)
        for each, probability in pairs[model.layout.is_binary :]:
            if not math.isnan(probability):
                parts.append(form.format(short_class_text(frame.dataset, each, letters), probability))
    return "    ".join(parts)


def _coordinate(value: float, span: float) -> str:
    """The value, with the digits that one pixel of an axis of this span can tell apart."""
    decimals = 3 - math.floor(math.log10(span) + 0.3)
    if -4 < decimals < 8:
        return f"{value:.{max(decimals, 0)}f}"
    return f"{value:.{min(3 + len(str(int(abs(value) / span))), 16)}g}"
