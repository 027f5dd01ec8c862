"""`lrgui fit`: train on a file and report."""

import json
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from lrgui.cli.arguments import Command
from lrgui.files.choice import select
from lrgui.model.inference import estimates
from lrgui.model.recording import Recording, Status
from lrgui.model.result import Result
from lrgui.model.scores import Confusion, scores_by_side
from lrgui.model.settings import Settings
from lrgui.model.training import train
from lrgui.model.verdicts import verdict


def run_fit(command: Command) -> int:
    assert command.source is not None
    settings = Settings.of(**command.training)
    selection = select(command.source.read(), command.source.choice)
    recording = train(selection.dataset, settings, _show_progress if sys.stderr.isatty() else None)
    result = Result(recording, recording.last)
    report = _report(recording, result, selection.skipped_rows)
    if command.json:
        print(json.dumps(report, allow_nan=False))
        for warning in selection.warnings:
            print(warning, file=sys.stderr)
    else:
        print(
            *selection.notes,
            "",
            verdict(recording, recording.last),
            "",
            *_figures(report),
            "",
            *_weights(result),
            sep="\n",
        )
    return int(report["status"] == Status.DIVERGED)


def _show_progress(recording: Recording) -> None:
    line = f"iteration {recording.last:,} of {recording.settings.iterations:,} (Ctrl+C stops)"
    print("\r\033[K" + ("" if recording.is_finished else line), end="", file=sys.stderr, flush=True)


def _report(recording: Recording, result: Result, skipped_rows: int) -> dict[str, Any]:
    dataset, errors = recording.dataset, result.standard_errors
    sides = scores_by_side(recording.predictor_at(recording.last), dataset, recording.is_test)
    report = {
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
        "accuracy": Confusion.of(*sides[0]).accuracy,
        "standard_errors": None if errors is None else errors.tolist(),
    }
    if recording.transform.degree > 1:
        report["terms"] = result.terms
    if result.u:
        report.update(center=result.u[0].tolist(), scale=result.u[1].tolist())
    if recording.test_loss is not None:
        report.update(
            test_rows=len(sides[1][1]),
            test_loss=float(recording.test_loss[-1]),
            test_accuracy=Confusion.of(*sides[1]).accuracy,
        )
    return report


def _figures(report: dict[str, Any]) -> list[str]:
    formats = {"solver": "", "status": "", "iterations": ",", "loss": ".9g", "accuracy": ".2%"}
    formats |= {"test_rows": ",", "test_loss": ".9g", "test_accuracy": ".2%"}
    return [
        f"{key.replace('_', ' '):<15}{report[key]:{form}}" for key, form in formats.items() if key in report
    ]


def _weights(result: Result) -> list[str]:
    """Names come last, where their width cannot upset the columns."""
    weights = np.append(result.coefficients, result.intercept)
    heads = ["estimate"]
    rows: Sequence[Sequence[float]] = weights[:, None].tolist()
    if result.standard_errors is not None:
        heads += ["std. error", "z", "p", "odds ratio", "95% from", "to"]
        rows = estimates(weights, result.standard_errors)
    lines = [f"{heads[0]:>15}" + "".join(f"{head:>11}" for head in heads[1:])]
    for (weight, *rest), name in zip(rows, [*result.terms, "intercept"], strict=True):
        lines.append(f"{weight:>15.9g}" + "".join(f"{value:>11.4g}" for value in rest) + f"  {name}")
    if result.u:
        scalings = zip(result.features, *result.u, strict=True)
        lines += [
            "",
            *(f"u({name}) = ({name} - {center:.12g}) / {scale:.12g}" for name, center, scale in scalings),
        ]
    return lines
