"""Turns the user's work into an Experiment, which is what a file holds, and back."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lrgui.app.document.source import Source
from lrgui.app.document.view_state import ViewState, fitted_view, saved_view
from lrgui.app.document.work import Work
from lrgui.app.training import pacing
from lrgui.app.training.checked_run import CheckedRun
from lrgui.app.training.pending_run import AnyRun, PendingRun
from lrgui.app.training.run_state import RunState
from lrgui.common.messages import InputError, Message
from lrgui.files.experiment.saved import Experiment, source_tables
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.comparisons import MAX_COMPARED_RUNS
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings


def experiment_of(work: Work) -> Experiment:
    """Live fit's run is left out, since the points and the settings give it again."""
    runs = work.runs
    window = {
        "view": work.view.to_saved(),
        "speed": str(runs.speed),
        "live": runs.is_live,
        "pending_runs": [asdict(run.settings) for run in runs.compared if isinstance(run, PendingRun)],
        "styles": list(runs.styles),
        "checked": runs.checked and runs.checked.saved,
        "tables": [str(path) for path in work.source.tables],
    }
    main = runs.main if isinstance(runs.main, Recording) and not runs.is_live else None
    compared = tuple(run for run in runs.compared if isinstance(run, Recording))
    return Experiment(work.dataset, work.settings, main, runs.cursor if main else 0, compared, window)


def work_from(saved: Experiment, title: Message | str, folder: Path) -> Work:
    """`folder` is where the file lies. Parts of `saved.window` that make no sense are passed over."""
    dataset, window = saved.dataset, saved.window
    compared: list[AnyRun] = [*saved.compared_runs, *_pending_runs(window, dataset)]
    styles = _list_of(int, window.get("styles"))
    runs = RunState(
        saved.recording,
        tuple(compared[:MAX_COMPARED_RUNS]),
        saved.cursor if saved.recording else 0,
        next((speed for speed in pacing.SPEEDS if str(speed) == window.get("speed")), pacing.AUTO),
        is_live=window.get("live") is True and saved.recording is None,
        styles=tuple(dict.fromkeys(each for each in styles if 0 <= each < MAX_COMPARED_RUNS)),
        checked=CheckedRun.from_saved(window.get("checked"), dataset),
    )
    source = Source(title, earlier_tables=source_tables(window, folder))
    view = ViewState(**fitted_view(dataset) | saved_view(window.get("view"), dataset))
    return Work(dataset, source, saved.settings, view, runs, is_edited=True)


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """It changes whenever the file is written, and begins with that time. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _pending_runs(window: dict[str, Any], dataset: Dataset) -> list[AnyRun]:
    runs: list[AnyRun] = []
    for choices in _list_of(dict, window.get("pending_runs")):
        with suppress(InputError, TypeError):
            settings = Settings(**choices)
            settings.check_fits(dataset)
            runs.append(PendingRun(settings.points(dataset.table), settings))
    return runs


def _list_of(kind: type, values: Any) -> list[Any]:
    return [value for value in values if isinstance(value, kind)] if isinstance(values, list) else []
