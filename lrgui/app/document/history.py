"""The undo and redo stacks."""

from dataclasses import dataclass, replace

from lrgui.app.document.work import Work
from lrgui.model.data.dataset import empty_canvas
from lrgui.model.data.edits import Edit, Replace
from lrgui.model.training.settings import Settings

_NO_POINTS = empty_canvas()


@dataclass(frozen=True, eq=False)
class Step:
    """A way back to a whole Work. Its points are kept as an edit, so that a click costs no copy of them."""

    work: Work
    edit: Edit  # gives that work's points from those on screen
    # What was chosen on screen just after the step, to tell what the user has chosen since.
    settings_after: Settings
    is_live_after: bool

    @classmethod
    def back_to(cls, earlier: Work, edit: Edit, now: Work) -> "Step":
        kept = earlier if isinstance(edit, Replace) else earlier.with_dataset(_NO_POINTS)
        return cls(kept, edit, now.settings, now.runs.is_live)


class History:
    def __init__(self) -> None:
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self._group: object = None

    def add(self, step: Step, group: object = None) -> None:
        """Steps of one `group` that follow each other become one, which leads to before the first."""
        if group is not None and group == self._group:
            first = self.undo_steps.pop()
            step = replace(
                step, work=first.work, edit=first.edit if isinstance(first.edit, Replace) else step.edit
            )
        self.undo_steps.append(step)
        self.redo_steps.clear()
        self._group = group

    def end_group(self) -> None:
        self._group = None
