"""`lrgui render`: train on a file and draw, with no display."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrgui.cli.streams import progress_line, warn
from lrgui.common.messages import InputError
from lrgui.explain.verdicts import verdict
from lrgui.files.experiment.saved import is_experiment, load
from lrgui.files.request import FileRequest
from lrgui.files.runs import finished_run, refuse_data_options
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.recording import Recording, Status
from lrgui.ui.startup.application import start_qt

if TYPE_CHECKING:
    from lrgui.app.frame import Frame

_SUFFIXES = (".png", ".svg", ".pdf", ".gif")


def main(source: FileRequest, training: dict[str, Any], *, output: Path, view: str) -> int:
    suffix = output.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError("A picture's name must end in {suffixes}.", suffixes=", ".join(_SUFFIXES))
    source.refuse_overwriting(output)
    start_qt(needs_display=False)

    from lrgui.ui.figures import animation, stills
    from lrgui.ui.figures.figure import Figure, completed

    frame = _frame(source, training, is_still=suffix != ".gif")
    view = "run" if (suffix, view) == (".gif", "all") else view
    if suffix == ".gif":
        frame = animation.played_out(frame)
    with closing(Figure(view, frame)) as figure:
        if suffix == ".gif":
            animation.write(output, animation.images(figure), frame)
        else:
            stills.write(output, completed(stills.drawn(figure, suffix)))
    if frame.recording and frame.ending_status is Status.DIVERGED:
        warn(verdict(frame.recording, frame.iteration))
        return 1
    return 0


def _frame(source: FileRequest, training: dict[str, Any], *, is_still: bool) -> "Frame":
    """An experiment is drawn as it was saved, unless options ask for another run.

    Live fit has no run to play, so an animation of it shows a new one.
    """
    from lrgui.app.document.source import Source
    from lrgui.app.document.view_state import ViewState, fitted_view, saved_view
    from lrgui.app.frame import Frame
    from lrgui.app.training.pending_run import PendingRun

    compared_runs: tuple[Recording, ...]
    saved = load(source.path) if is_experiment(source.path) else None
    is_live = saved is not None and saved.window.get("live") is True and is_still and not training
    if saved and is_live:
        refuse_data_options(source)
        recording, cursor, compared_runs = PendingRun(saved.dataset, saved.settings, live=True).begin(), 0, ()
    elif saved and saved.recording and not training:
        refuse_data_options(source)
        recording, cursor, compared_runs = saved.recording, saved.cursor, saved.compared_runs
    else:
        run = finished_run(source, training, progress_line())
        recording, cursor, compared_runs = run.recording, run.recording.last, ()
        warn(*run.warnings)
    dataset, iteration = recording.dataset, min(cursor, recording.last)
    view = ViewState(**fitted_view(dataset) | saved_view(saved and saved.window.get("view"), dataset))
    predictor = Predictor.at(recording, iteration)
    return Frame(
        dataset,
        Source(""),
        recording.settings,
        view,
        recording,
        predictor,
        iteration,
        cursor,
        compared_runs=compared_runs,
        is_live=is_live,
    )
