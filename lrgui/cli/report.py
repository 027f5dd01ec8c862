"""`lrgui report`: the best fit of a file with its tests, as text, JSON, HTML or PDF."""

import json
from pathlib import Path
from typing import Any

from lrgui.cli.advice import advice
from lrgui.cli.fit import figure_lines, figures_of
from lrgui.cli.streams import progress_line, warn
from lrgui.common.messages import Message
from lrgui.files.request import FileRequest
from lrgui.files.runs import Run, finished_run
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.report import KEYS, Report
from lrgui.model.results.result import Result
from lrgui.model.training.settings import Settings

# These say how a fit is reached, and have no say in which one is best.
_DIRECT = {
    key: getattr(Settings, key) for key in ("solver", "start", "iterations", "early_stop", "tolerance")
}


def main(source: FileRequest, training: dict[str, Any], *, as_json: bool, output: Path | None = None) -> int:
    if output:
        from lrgui.ui.startup.application import start_qt

        source.refuse_overwriting(output)
        start_qt(needs_display=False)
    if any(training.get(key, value) != value for key, value in _DIRECT.items()):
        warn(Message("A report is of the best fit, so the solver's options are not used."))
    run = finished_run(source, training | _DIRECT, progress_line())
    fit = BestFit(run.problem, run.recording.settings)
    report = Report(fit)
    if output:
        _write(output, run)
    if as_json or not output:
        result = Result(run.recording, run.recording.last, run.problem)
        figures = figures_of(run, result, fit.predictor) | {"diagnosis": advice(run, source)}
    if as_json:
        print(json.dumps(figures | {key: getattr(report, key) for key in KEYS}, allow_nan=False))
    elif not output:
        scores = figure_lines(
            {key: value for key, value in figures.items() if "accuracy" in key or "test" in key}
        )
        print(
            *run.notes, *filter(None, [figures["diagnosis"]]), "", report, "", *scores, sep="\n", flush=True
        )
    if as_json or output:
        warn(*run.warnings)
    return 0


def _write(output: Path, run: Run) -> None:
    from lrgui.app.document.source import Source
    from lrgui.app.document.view_state import ViewState, fitted_view
    from lrgui.app.frame import Frame
    from lrgui.ui.figures.figure import completed
    from lrgui.ui.figures.report import Pages, check_name

    check_name(output)
    dataset = run.recording.dataset
    frame = Frame(dataset, Source(""), run.recording.settings, ViewState(**fitted_view(dataset)))
    completed(Pages.of(frame).painted()).write(output)
