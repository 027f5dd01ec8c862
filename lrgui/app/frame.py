"""Everything that the window shows at one moment. Views draw a Frame, and read nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState
from lrgui.app.notice import Notice
from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.training.pending_run import AnyRun
from lrgui.common.arrays import Floats
from lrgui.common.messages import Message
from lrgui.explain.plane import Plane
from lrgui.model.data.dataset import Dataset
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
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
    pinned_models: tuple[AnyRun, ...] = ()  # the same runs, also before they begin and during Live fit
    compared_styles: Sequence[int] = range(MAX_COMPARED_RUNS)  # for `theme.compared_pen`, by place
    checked: CheckedRun | None = None  # a run that the user's own code made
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

    @cached_property
    def positions(self) -> list[tuple[object, ...]]:
        """Which runs are shown, and at which iteration. It stays equal while they grow past the cursor."""
        return [(run.dataset, run.changes, min(self.cursor, run.last), run.is_finished) for run in self.runs]

    @cached_property
    def plane(self) -> Plane:
        fill = self.predictor.transform.terms.fill if self.predictor else None
        return Plane(self.dataset, self.view.axes, fill)

    @cached_property
    def classes(self) -> tuple[int, ...]:
        """The labels that the model on screen tells apart, or that it will."""
        present = tuple(label for label, count in enumerate(self.dataset.class_counts) if count)
        return self.predictor.layout.classes if self.predictor else present if present[1:] else (0, 1)

    @property
    def offered_classes(self) -> int:
        """How many classes a click can add to. The last may be waiting for their first points."""
        return max(self.view.offered_classes, self.view.adds_label + 1, len(self.dataset.class_names))

    @property
    def other_label(self) -> int:
        """The class that a right-click adds."""
        return int(self.view.adds_label == 0)

    @property
    def shows_probabilities(self) -> bool:
        return self.view.probability_view and self.dataset.can_train

    @cached_property
    def can_fit_by_hand(self) -> bool:
        """It takes two classes and a straight boundary."""
        model = self.predictor
        is_straight = model is not None and model.transform.terms.order == self.settings.degree == 1
        return is_straight and len(self.classes) == 2 and not any(self.plane.levels)

    @property
    def is_by_hand(self) -> bool:
        """Whether the line on screen is the one that the user is placing."""
        is_at_start = self.cursor == 0 and not (self.is_playing or self.is_live)
        return self.view.by_hand and is_at_start and self.can_fit_by_hand

    @property
    def ending_status(self) -> Status | None:
        """How the run ended, once the cursor is at its end."""
        recording = self.recording
        if recording and recording.is_finished and self.iteration == recording.last and not self.is_live:
            return recording.status_at(self.iteration)
        return None
