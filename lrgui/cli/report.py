"""`lrgui report`: the best fit of a file with its tests, as text, JSON, HTML or PDF."""

import json
from pathlib import Path
from typing import Any

from lrgui.cli.advice import advice
from lrgui.cli.fit import figure_lines, figures_of
from lrgui.cli.streams import progress_line, warn
from lrgui.common.messages import Message
from lrgui.files.experiment.saved import is_experiment, load
from lrgui.files.exports.report import check_report_name
from lrgui.files.request import FileRequest
from lrgui.files.runs import Run, finished_run
from lrgui.model.results.report import comparison
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.report import KEYS, Report
from lrgui.model.results.result import Result
from lrgui.model.training.settings import Settings

# These say how a fit is reached, and have no say in which one is best.
_DIRECT = {
    key: getattr(Settings, key) for key in ("solver", "start", "iterations", "early_stop", "tolerance")
}


def main(
    source: FileRequest,
    training: dict[str, Any],
    *,
    as_json: bool,
    against: str | None = None,
    output: Path | None = None,
) -> int:
    if output:
        check_report_name(output)
        source.refuse_overwriting(output)
    if any(training.get(key, value) != value for key, value in _DIRECT.items()):
        warn(Message("A report is of the best fit, so the solver's options are not used."))
    run = finished_run(source, training | _DIRECT, progress_line())
    fit = BestFit(run.problem, run.recording.settings)
    others = [] if against is None else [comparison.against(fit, against)]
    if output:
        _write(output, source, run, others)
    if as_json or not output:
        _print(fit, others, source, run, as_json=as_json)
    if as_json or output:
        warn(*run.warnings)
    return 0


def _print(fit: BestFit, others: list[BestFit], source: FileRequest, run: Run, *, as_json: bool) -> None:
    report = Report(fit, comparison.compare(fit, others) if others else None)
    result = Result(run.recording, run.recording.last, run.problem)
    figures = figures_of(run, result, fit.predictor) | {"diagnosis": advice(run, source)}
    if as_json:
        print(json.dumps(figures | {key: getattr(report, key) for key in KEYS}, allow_nan=False))
        return
    scores = figure_lines({key: figures.get(key) for key in ("accuracy", "test_rows", "test_accuracy")})
    print(*run.notes, *filter(None, [figures["diagnosis"]]), "", report, "", *scores, sep="\n", flush=True)


def _write(output: Path, source: FileRequest, run: Run, others: list[BestFit]) -> None:
    """An experiment brings its pinned models, its threshold and its choice of pictures."""
    from lrgui.ui.startup.application import start_qt

    start_qt(needs_display=False)

    from lrgui.app.document.source import Source
    from lrgui.app.document.view_state import ViewState, saved_view
    from lrgui.app.frame import Frame
    from lrgui.explain.plane import Extent
    from lrgui.ui.figures.figure import completed
    from lrgui.ui.figures.report import Pages

    dataset, saved = run.recording.dataset, load(source.path) if is_experiment(source.path) else None
    no_canvas: dict[str, Any] = {"axes": (), "extent": Extent(0, 1, 0, 1)}
    view = ViewState(**no_canvas | saved_view(saved and saved.window.get("view"), dataset))
    pinned = tuple(each.recording for each in others) or (saved.compared_runs if saved else ())
    frame = Frame(
        dataset, Source(source.path.name, request=source), run.recording.settings, view, pinned_models=pinned
    )
    completed(Pages.of(frame, run.warnings).painted()).write(output)
