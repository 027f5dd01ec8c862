"""Everything that the user has made, as one value. Save, Undo, lessons and the spare copies all keep this."""

from dataclasses import dataclass, field, replace
from uuid import uuid4

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState
from lrgui.app.training.run_state import RunState
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Work:
    dataset: Dataset
    source: Source
    settings: Settings
    view: ViewState
    runs: RunState = field(default_factory=RunState)
    is_edited: bool = False  # the source can no longer give these points
    revision: object = field(default_factory=object)  # a new object whenever the points change
    id: str = field(default_factory=lambda: uuid4().hex)  # stays through edits, but not with other data

    @property
    def version(self) -> object:
        """Equal for two states of one work if they differ only in how they are viewed."""
        return self.revision, self.settings, self.runs.version

    @property
    def is_handmade(self) -> bool:
        """Whether it would take more to make again than choosing the data and pressing Run."""
        has_own_points = self.is_edited and len(self.dataset) > 0
        has_compared = bool(self.runs.compared) and not self.source.is_lesson
        return has_own_points or has_compared or self.runs.checked is not None

    def with_dataset(self, dataset: Dataset) -> "Work":
        """The same work, with its runs too pointing at `dataset`."""
        if dataset is self.dataset:
            return self
        return replace(self, dataset=dataset, runs=self.runs.with_dataset(dataset))
