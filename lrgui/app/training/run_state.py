"""The user's run, the runs compared with it and the cursor, at one moment."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lrgui.app.training import pacing
from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.training.pending_run import AnyRun
from lrgui.common.arrays import Floats
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings


@dataclass(frozen=True, eq=False)
class RunState:
    main: AnyRun | None = None  # None: begin at the start weights, once there are points to train on
    compared: tuple[AnyRun, ...] = ()
    cursor: int = 0
    speed: float = pacing.AUTO
    is_live: bool = False
    previous_loss: Floats | None = None
    styles: tuple[int, ...] = ()  # see Runs.compared_styles
    checked: CheckedRun | None = None

    @property
    def version(self) -> object:
        """Equal for states whose runs have taken the same steps, wherever the cursor is."""
        compared = [(run.settings, _steps(run)) for run in self.compared]
        return self.is_live, _steps(self.main), compared, self.checked

    @property
    def has_others(self) -> bool:
        """Whether any run stands beside the user's, compared or checked."""
        return bool(self.compared or self.checked)

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been trained or compared."""
        return not self.has_others and _steps(self.main) is None

    def with_points(self, points: Callable[[Settings], Dataset]) -> "RunState":
        """With each run on the points that its settings are given."""
        return replace(
            self,
            main=self.main and self.main.on(points(self.main.settings)),
            compared=tuple(run.on(points(run.settings)) for run in self.compared),
        )


def _steps(run: AnyRun | None) -> object:
    """What tells a run's steps from any others on the same points, or None if it has taken none."""
    if isinstance(run, Recording) and run.last > 0:
        return run.changes, run.weights[0].tobytes(), run.last
    return None
