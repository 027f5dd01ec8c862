"""Reset, Back, Run, Step, the timeline and the speed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.training import pacing
from lrgui.app.workspace import Workspace
from lrgui.ui import theme
from lrgui.ui.translation import tr
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import Choices, Slider, action_button, set_title
from lrgui.ui.widgets.layout import Readout, label, row


class Transport(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        reset, back, step = (action_button(actions[name], "transport") for name in ("reset", "back", "step"))
        back.setIcon(theme.icon("back", theme.current().ink))
        step.setIcon(theme.icon("step", theme.current().ink))
        step.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._run = action_button(actions["run"], "primary")
        self._run.setFixedWidth(theme.scaled(104))
        self._timeline = Slider(tr("Timeline"), tr("Drag to go to any iteration"), workspace.runs.seek, 0, 0)
        self._timeline.setObjectName("timeline")
        self._place = Readout(right=True)
        self._workspace = workspace
        entries = [(_speed_name(speed), speed) for speed in pacing.SPEEDS]
        tip = tr("Iterations a second. Auto plays any run in about six seconds.")
        self._speed = Choices(tr("Speed"), tip, workspace.runs.set_speed, entries)
        self._speed.setObjectName("speed")
        self._speed.setFixedWidth(theme.scaled(92))
        self._speed_label = label(tr("Speed"), "muted")
        speed = row(self._speed_label, self._speed)
        self.setLayout(
            row(reset, back, self._run, step, 10, self._timeline, self._place, 10, speed, grow=self._timeline)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_roomy = self.width() > theme.scaled(860)
        self._speed_label.setVisible(is_roomy)
        self._place.setFixedWidth(theme.scaled(175 if is_roomy else 112))
        self.show_frame(self._workspace.frame)

    @on_change()
    def _show_state(self, is_playing: bool, speed: float) -> None:
        set_title(self._run, tr("Pause") if is_playing else tr("Run"))
        self._run.setIcon(theme.icon("pause" if is_playing else "play", "#ffffff"))
        self._speed.show_value(speed)

    def show_frame(self, frame: Frame) -> None:
        self._show_state(frame.is_playing, frame.speed)
        horizon = max(frame.horizon if frame.recording else frame.settings.iterations, frame.cursor)
        self._timeline.show_value(frame.cursor, horizon)
        place = tr("Iteration {cursor:,} of {horizon:,}", cursor=frame.cursor, horizon=horizon)
        if self._place.fontMetrics().horizontalAdvance(place) > self._place.width():
            place = f"{frame.cursor:,} / {horizon:,}"
        self._place.setText(tr("Live fit") if frame.is_live else place)
        self._timeline.setEnabled(frame.dataset.can_train and not frame.is_live)


def _speed_name(speed: float) -> str:
    if speed in (pacing.AUTO, pacing.MAX):
        return tr("Auto") if speed == pacing.AUTO else tr("Max")
    return tr("{count:,.0f}/s", count=speed)
