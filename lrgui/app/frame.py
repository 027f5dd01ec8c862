"""Everything that the window shows at one moment. Views draw a Frame, and read nothing else."""

from dataclasses import dataclass

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState
from lrgui.app.notice import Notice
from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.plane import Plane
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.recording import Recording, Status
from lrgui.model.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Frame:
    dataset: Dataset
    source: Source
    settings: Settings
    view: ViewState
    recording: Recording | None = None  # None if a color is missing, and briefly after each change
    predictor: Predictor | None = None  # the model on screen; the same object for as long as that is the same
    iteration: int = 0  # of the recording
    cursor: int = 0  # past `iteration` only while longer compared runs play on
    horizon: int = 0  # the end of the timeline
    compared_runs: tuple[Recording, ...] = ()  # the runs compared with the recording
    previous_loss: Floats | None = None  # of the run before this one, which is drawn faintly
    notices: tuple[Notice, ...] = ()
    speed: float = 0.0
    is_playing: bool = False
    is_seeking: bool = False  # the cursor waits for iterations that a step or a seek has asked for
    is_live: bool = False
    can_undo: bool = False
    can_redo: bool = False
    title: Message | str = ""  # the name of the work's file, or else of its source
    is_modified: bool = False  # the work is not saved
    is_untouched: bool = False  # the first screen, before any run or edit

    @property
    def runs(self) -> list[Recording]:
        """The user's own and then the compared ones, or none while there is no recording."""
        return [self.recording, *self.compared_runs] if self.recording else []

    @property
    def plane(self) -> Plane:
        return Plane(self.dataset, self.view.axes)

    @property
    def ending_status(self) -> Status | None:
        """How the run ended, once the cursor is at its end."""
        recording = self.recording
        if recording and recording.is_finished and self.iteration == recording.last and not self.is_live:
            return recording.status_at(self.iteration)
        return None
