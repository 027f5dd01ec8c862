"""`lrgui fit`: train on a file and report."""

import json
import math
import sys
from typing import Any

import numpy as np

from lrgui.cli.advice import advice
from lrgui.cli.arguments import Command
from lrgui.cli.progress import progress_line
from lrgui.explain.verdicts import verdict
from lrgui.files.runs import Run, finished_run
from lrgui.model.results.inference import Estimate
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.results.scores import scores_of
from lrgui.model.training.recording import Recording, Status


def run_fit(command: Command) -> int:
    assert command.source is not None
    run = finished_run(command.source, command.training, progress_line())
    recording = run.recording
    result = Result(recording, recording.last)
    report = _report(run, result) | {"diagnosis": advice(run, command.source)}
    if command.json:
        print(json.dumps(report, allow_nan=False))
        for warning in run.warnings:
            print(warning, file=sys.stderr)
    else:
        print(
            *run.notes,
            "",
            verdict(recording, recording.last),
            *filter(None, [report["diagnosis"]]),
            "",
            *_figures(report),
            "",
            *_weights(recording, result),
            sep="\n",
            flush=True,
        )
    return int(report["status"] == Status.DIVERGED)


def _report(run: Run, result: Result) -> dict[str, Any]:
    recording = run.recording
    dataset, errors = recording.dataset, result.standard_errors
    sides = scores_of(Predictor.at(recording, recording.last), recording.split)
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
    if recording.test_loss is not None and recording.is_test is not None:
        report.update(
            test_rows=dataset.subset(recording.is_test).row_count,
            test_loss=float(recording.test_loss[-1]),
            test_accuracy=sides[1].accuracy,
        )
    return report


def _figures(report: dict[str, Any]) -> list[str]:
    formats = {"solver": "", "status": "", "iterations": ",", "loss": ".9g", "accuracy": ".2%"}
    formats |= {"test_rows": ",", "test_loss": ".9g", "test_accuracy": ".2%"}
    return [
        f"{key.replace('_', ' '):<15}{report[key]:{form}}" for key, form in formats.items() if key in report
    ]


def _weights(recording: Recording, result: Result) -> list[str]:
    """Names come last, where their width cannot upset the columns."""
    weights = np.append(result.coefficients, result.intercept)
    rows = [["estimate"], *([f"{weight:.9g}"] for weight in weights)]
    if result.inference:
        table = next(iter(result.inference.contrasts.values()))
        # Descent stops a little short of the optimum, which is what the rest of the table is about.
        is_short = any(row[0] != f"{each.estimate:.9g}" for row, each in zip(rows[1:], table, strict=True))
        rows[0] += ["optimum"] * is_short + ["std. error", "z", "p", "odds ratio", "95% from", "to"]
        for row, estimate in zip(rows[1:], table, strict=True):
            row += [f"{estimate.estimate:.9g}"] * is_short + _inference_cells(estimate)
    widths = [2 + max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "".join(map(str.rjust, row, widths)) + (name and f"  {name}")
        for row, name in zip(rows, ["", *result.terms, "intercept"], strict=True)
    ]
    if result.u:
        scalings = zip(result.features, *result.u, strict=True)
        lines += [
            "",
            *(f"u({name}) = ({name} - {center:.12g}) / {scale:.12g}" for name, center, scale in scalings),
        ]
    return lines


def _inference_cells(estimate: Estimate) -> list[str]:
    """An odds ratio near 1 gets more digits, since what it tells is its distance from 1."""
    _, error, z, p, *odds = estimate
    distance = max(abs(estimate.estimate), error, 1e-12)
    digits = max(4, 4 - math.floor(math.log10(distance)))
    return [*(f"{value:.4g}" for value in (error, z, p)), *(f"{value:.{digits}g}" for value in odds)]
