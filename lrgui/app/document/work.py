"""Everything that the user has made, as one value. Save, Undo, lessons and the spare copies all keep this."""

from dataclasses import dataclass, field, replace
from uuid import uuid4

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState
from lrgui.app.training.run_state import RunState
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.table import Table
from lrgui.model.training.settings import Settings

_NO_POINTS = empty_canvas()


@dataclass(frozen=True, eq=False)
class Work:
    dataset: Dataset  # the points that `settings` select from its `table`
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
        return self.revision, self.settings, self.view.threshold, self.runs.version

    @property
    def is_handmade(self) -> bool:
        """Whether it would take more to make again than choosing the data and pressing Run."""
        has_own_points = self.is_edited and len(self.dataset) > 0
        has_compared = bool(self.runs.compared) and not self.source.is_lesson
        return has_own_points or has_compared or self.runs.checked is not None

    def without_points(self) -> "Work":
        """To keep in the history, until `with_table` gives them back."""
        return replace(self, dataset=_NO_POINTS, runs=self.runs.with_points(lambda _: _NO_POINTS))

    def with_table(self, table: Table) -> "Work":
        runs = self.runs.with_points(lambda settings: settings.points(table))
        return replace(self, dataset=self.settings.points(table), runs=runs)
