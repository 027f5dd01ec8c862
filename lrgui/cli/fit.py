"""`lrgui fit`: train on a file and report."""

import json
import sys
from typing import Any

from lrgui.cli.arguments import Command
from lrgui.files.choice import select
from lrgui.model.recording import Recording, Status
from lrgui.model.result import Result
from lrgui.model.settings import Settings
from lrgui.model.training import train
from lrgui.model.verdicts import verdict


def run_fit(command: Command) -> int:
    assert command.source is not None
    settings = Settings(**command.training)
    selection = select(command.source.read(), command.source.choice)
    recording = train(selection.dataset, settings, _show_progress if sys.stderr.isatty() else None)
    report = _report(recording, selection.skipped_rows)
    if command.json:
        print(json.dumps(report, allow_nan=False))
    else:
        print(*selection.notes, "", verdict(recording, recording.last), "", _summary(report), sep="\n")
    return int(report["status"] == Status.DIVERGED)


def _show_progress(recording: Recording) -> None:
    line = f"iteration {recording.last:,} of {recording.settings.iterations:,} (Ctrl+C stops)"
    print("\r\033[K" + ("" if recording.is_finished else line), end="", file=sys.stderr, flush=True)


def _report(recording: Recording, skipped_rows: int) -> dict[str, Any]:
    dataset, result = recording.dataset, Result(recording, recording.last)
    errors = result.standard_errors
    return {
        "rows": len(dataset),
        "skipped_rows": skipped_rows,
        "features": dataset.feature_names,
        "label": dataset.label_name,
        "classes": dataset.class_names,
        "solver": recording.settings.solver,
        "status": result.status,
        "iterations": result.iterations,
        "intercept": result.intercept,
        "coefficients": result.coefficients.tolist(),
        "loss": result.loss,
        "accuracy": result.predictor.accuracy(dataset),
        "standard_errors": None if errors is None else errors.tolist(),
    }


def _summary(report: dict[str, Any]) -> str:
    lines = [f"{key:<12}{report[key]}" for key in ("solver", "status", "iterations")]
    lines += [f"{'loss':<12}{report['loss']:.9g}", f"{'accuracy':<12}{report['accuracy']:.2%}", ""]
    names, weights = [*report["features"], "intercept"], [*report["coefficients"], report["intercept"]]
    return "\n".join(
        lines + [f"{weight:>16.9g}  {name}" for name, weight in zip(names, weights, strict=True)]
    )
