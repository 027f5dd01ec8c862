"""`lrgui predict`: apply a file's model to the rows of another."""

from lrgui.cli.advice import advice
from lrgui.cli.arguments import Command
from lrgui.cli.progress import progress_line
from lrgui.cli.streams import warn
from lrgui.explain.verdicts import verdict
from lrgui.files.exports.predictions import Model, export_predictions
from lrgui.files.request import FileRequest
from lrgui.files.runs import finished_run
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.recording import Status


def run_predict(command: Command) -> int:
    assert command.source is not None and command.new is not None and command.output is not None
    command.source.refuse_overwriting(command.output)
    run = finished_run(command.source, command.training, progress_line(), has_new_rows=True)
    recording = run.recording
    warn(*run.warnings)
    status = recording.status_at(recording.last)
    if status is not Status.CONVERGED:
        warn(verdict(recording, recording.last), advice(run, command.source))
    if status is Status.DIVERGED:
        return 1
    model = Model(recording.dataset, run.origin, Predictor.at(recording, recording.last))
    new = FileRequest(command.new, encoding=command.source.encoding)
    warn(*export_predictions(command.output, new, model))
    return 0
