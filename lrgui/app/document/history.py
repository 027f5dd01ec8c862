"""The undo and redo stacks."""

from dataclasses import dataclass, replace

from lrgui.app.document.work import Work
from lrgui.model.data.edits import Splice
from lrgui.model.training.settings import Settings


@dataclass(frozen=True, eq=False)
class UndoStep:
    """A way back to a whole Work. An edit keeps only the rows that it changed, so a click costs no copy."""

    work: Work
    splice: Splice | None  # gives that work's table from the one on screen; None if it has its own
    # What was chosen on screen just after the step, to tell what the user has chosen since.
    settings_after: Settings
    is_live_after: bool

    @classmethod
    def back_to(cls, earlier: Work, splice: Splice | None, now: Work) -> "UndoStep":
        return cls(earlier.without_points() if splice else earlier, splice, now.settings, now.runs.is_live)


class UndoHistory:
    def __init__(self) -> None:
        self.undo_steps: list[UndoStep] = []
        self.redo_steps: list[UndoStep] = []
        self._group: object = None

    def add(self, step: UndoStep, group: object = None) -> None:
        """Steps of one `group` that follow each other become one, which leads to before the first."""
        if group is not None and group == self._group:
            first = self.undo_steps.pop()
            step = replace(step, work=first.work, splice=first.splice and step.splice)
        self.undo_steps.append(step)
        self.redo_steps.clear()
        self._group = group

    def end_group(self) -> None:
        self._group = None
