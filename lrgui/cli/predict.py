"""`lrgui predict`: apply a file's model to the rows of another."""

from pathlib import Path
from typing import Any

from lrgui.cli.advice import advice
from lrgui.cli.streams import progress_line, warn
from lrgui.explain.verdicts import verdict
from lrgui.files.columns.options import Choice
from lrgui.files.exports.predictions import Model, export_predictions
from lrgui.files.request import FileRequest
from lrgui.files.runs import finished_run
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.recording import Status


def main(
    source: FileRequest, training: dict[str, Any], *, new: Path, output: Path, keep: list[str] | None = None
) -> int:
    source.refuse_overwriting(output)
    run = finished_run(source, training, progress_line(), has_new_rows=True)
    recording = run.recording
    warn(*run.warnings)
    status = recording.status_at(recording.last)
    if status is not Status.CONVERGED:
        warn(verdict(recording, recording.last), advice(run, source))
    if status is Status.DIVERGED:
        return 1
    model = Model(recording.split.training, Predictor.at(recording, recording.last))
    rows = FileRequest(new, Choice(missing=source.missing_in_new_rows), encoding=source.encoding)
    warn(*export_predictions(output, rows, model, keep))
    return 0
