"""One quiet line about the run."""

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.model.messages import Message
from lrgui.model.verdicts import verdict
from lrgui.ui.translation import words
from lrgui.ui.view import Watch
from lrgui.ui.widgets.layout import label, row


class VerdictLine(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._text = label(role="muted", wrap=True)
        self._text.setObjectName("verdict")
        self.setLayout(row(self._text))
        self._changed = Watch()

    def show_frame(self, frame: Frame) -> None:
        recording = frame.recording
        if recording is None and frame.is_live:
            return
        if self._changed(frame.ending_status and recording, frame.is_live and recording):
            said = _said(frame)
            self._text.setText(words(said) if said else "")


def _said(frame: Frame) -> Message | None:
    recording = frame.recording
    if recording and frame.is_live and recording.optimum and recording.optimum.separable:
        return Message("These points are separable, so there is no best fit. This one is lightly penalized.")
    return verdict(recording, frame.iteration) if recording and frame.ending_status else None
