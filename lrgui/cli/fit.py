"""`lrgui fit`: train on a file and report."""

import json
from typing import Any

import numpy as np

from lrgui.cli.advice import advice
from lrgui.cli.streams import progress_line, warn
from lrgui.explain.verdicts import verdict
from lrgui.files.request import FileRequest
from lrgui.files.runs import Run, finished_run
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.results.scores import scores_of, unpredicted_notes
from lrgui.model.training.recording import Status


def main(source: FileRequest, training: dict[str, Any], *, as_json: bool) -> int:
    run = finished_run(source, training, progress_line())
    recording = run.recording
    result = Result(recording, recording.last, run.problem)
    predictor = Predictor.at(recording, recording.last)
    report = figures_of(run, result, predictor) | {"diagnosis": advice(run, source)}
    if as_json:
        print(json.dumps(report, allow_nan=False))
        warn(*run.warnings)
    else:
        findings = filter(None, [verdict(recording, recording.last), report["diagnosis"]])
        print(
            *run.notes, "", *findings, "", *figure_lines(report), "", result.summary(), sep="\n", flush=True
        )
    if not (as_json and source.test):  # a test file's own warnings have named them
        warn(*unpredicted_notes(predictor, recording.split))
    return int(report["status"] == Status.DIVERGED)


def figures_of(run: Run, result: Result, predictor: Predictor) -> dict[str, Any]:
    recording = run.recording
    dataset, errors = recording.dataset, result.standard_errors
    sides = scores_of(predictor, recording.split)
    report = {
        "rows": run.rows,
        "skipped_rows": run.skipped_rows,
        "features": dataset.feature_names,
        "label": dataset.label_name,
        "classes": result.classes,
        "solver": recording.settings.solver,
        "status": result.status,
        "iterations": result.iterations,
        "terms": result.terms,
        "intercept": np.asarray(result.intercept).tolist(),
        "coefficients": result.coefficients.tolist(),
        "loss": result.loss,
        "accuracy": sides[0].accuracy,
        "standard_errors": None if errors is None else errors.tolist(),
        **{
            key: result.inference and getattr(result.inference, key)
            for key in ("deviance", "null_deviance", "aic")
        },
    }
    if result.u:
        report.update(center=result.u[0].tolist(), scale=result.u[1].tolist())
    if recording.is_test is not None:
        report.update(
            test_rows=recording.split.test_size,
            test_loss=None if recording.test_loss is None else float(recording.test_loss[-1]),
            test_accuracy=sides[1].accuracy,
        )
    return report


def figure_lines(report: dict[str, Any]) -> list[str]:
    formats = {"solver": "", "status": "", "iterations": ",", "loss": ".9g", "accuracy": ".2%"}
    formats |= {"test_rows": ",", "test_loss": ".9g", "test_accuracy": ".2%"}
    return [
        f"{key.replace('_', ' '):<15}{report[key]:{form}}"
        for key, form in formats.items()
        if report.get(key) is not None
    ]
