"""Between a window's state and an Experiment."""

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import saved_view
from lrgui.app.frame import Frame
from lrgui.app.training import pacing
from lrgui.app.workspace import Workspace
from lrgui.files.experiment.saved import Experiment


def experiment_of(frame: Frame) -> Experiment:
    window = {"view": frame.view.to_saved(), "speed": str(frame.speed), "live": frame.is_live}
    if frame.is_live or frame.recording is None:
        return Experiment(frame.dataset, frame.settings, window=window)
    return Experiment(
        frame.dataset, frame.settings, frame.recording, frame.cursor, frame.compared_runs, window
    )


def restore(workspace: Workspace, experiment: Experiment, source: Source, *, unsaved: bool = False) -> None:
    """The points before it stay one undo away."""
    window, runs = experiment.window, workspace.runs
    with workspace.attempt():
        workspace.drop_notice("recipe")
        workspace.document.replace_points(experiment.dataset, source, unsaved=unsaved)
        workspace.update_view(**saved_view(window.get("view"), experiment.dataset))
        workspace.document.set_settings(experiment.settings)
        runs.set_speed(
            next((speed for speed in pacing.SPEEDS if str(speed) == window.get("speed")), pacing.AUTO)
        )
        if experiment.recording:
            runs.restore(experiment.recording, experiment.compared_runs, experiment.cursor)
        else:
            runs.set_live(window.get("live") is True)
