"""Real files from courses and books. They belong to their authors, so they live outside the project.

LRGUI_CORPUS names a folder of them with an expected.json. The folder `coursework` beside it has more.
"""

import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest

from lrgui.cli import main
from lrgui.cli.arguments import parse
from lrgui.model.data.arrays import array_of
from lrgui.ui.launch import launch

CORPUS = os.environ.get("LRGUI_CORPUS")
FOLDERS = [Path(CORPUS), Path(CORPUS).with_name("coursework")] if CORPUS else []
CASES = [
    {"folder": folder, **case}
    for folder in filter(Path.is_dir, FOLDERS)
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8"))
]
pytestmark = pytest.mark.skipif(not CORPUS, reason="LRGUI_CORPUS names no folder")


def cases(*topics):
    chosen = [case for case in CASES if case["topic"] in topics]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: " ".join([case["file"], *case["args"]]))


def assert_matches(found, case):
    if "or_status" in case and found["status"] == case["or_status"]:
        return
    for key in found.keys() & case["expect"].keys():
        expected = case["expect"][key]
        if isinstance(expected, dict):
            assert found[key].keys() >= expected.keys()
            assert_matches(found[key], {"expect": expected})
        elif np.asarray(expected).dtype.kind in "if":
            np.testing.assert_allclose(found[key], expected, rtol=1e-4, err_msg=key)
        else:
            assert np.asarray(found[key]).tolist() == expected, key


def assert_predicted(path, expected):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    first = expected["first_probabilities"]
    assert len(rows) == expected["rows"] and expected["keeps"] in rows[0]
    assert [float(row["probability"]) for row in rows[: len(first)]] == pytest.approx(first, rel=1e-4)


@cases("report", "recipes", "files", "models", "status", "columns", "classes", "reading", "formulas")
def test_command_line(case, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(case["folder"])
    if "predict" in case:
        status = main(
            ["predict", case["file"], case["predict"], *case["args"], "-o", str(tmp_path / "out.csv")]
        )
    else:
        status = main(
            ["report" if case["topic"] == "report" else "fit", case["file"], *case["args"], "--json"]
        )
    printed = capsys.readouterr()
    if status == 2 or "refusal_names" in case:
        words = case.get("refusal_names") or case.get("or_refusal_names")
        assert status == 2 and words and all(word in printed.err for word in words), printed.err
        return
    if "predict" in case:
        assert_predicted(tmp_path / "out.csv", case["expect"])
        return
    report = json.loads(printed.out)
    assert report.keys() >= case["expect"].keys()
    assert_matches(report, case)
    assert all(word in f"{printed.err} {report.get('diagnosis')}" for word in case.get("says", ()))


@cases("files", "models", "status", "columns", "classes", "reading", "formulas")
def test_window(case, show, monkeypatch, tmp_path):
    monkeypatch.chdir(case["folder"])
    command = parse([case["file"], *case["args"], "--solver", "newton"])
    ui = show.adopt(launch(command.source, command.training, block=False))
    said = ui.texts()
    if dialog := ui.find("import"):
        if (
            "refusal_names" in case and "predict" not in case
        ):  # the window asks with its controls, not by naming options
            assert all(word.lstrip("-") in said for word in case["refusal_names"])
            return
        said += ui.find("notes").toPlainText()
        dialog.accept()
        ui.settle()
    assert "refusal_names" not in case or "predict" in case
    if (
        case.get("expect", {}).get("status") == "separable"
    ):  # the notes name every feature, so only the verdict counts
        said = ""
        ui.workspace.drop_notice("news")
    ui.run_to_end()
    if "predict" in case:
        ui.action("predict_file").trigger()
        ui.name_file(Path(case["predict"]).absolute())
        ui.name_file(tmp_path / "out.csv")
        if (tmp_path / "out.csv").exists():
            assert_predicted(tmp_path / "out.csv", case["expect"])
        else:
            assert all(word in ui.texts() for word in case.get("refusal_names") or case["or_refusal_names"])
        return
    assert_matches(figures_of(ui), case)
    assert all(word in said + ui.texts() for word in case.get("says", ()))


@cases("check")
def test_a_checked_run(case, capsys, monkeypatch):
    monkeypatch.chdir(case["folder"])
    status = main(["check", case["file"], case["check"], *case["args"], "--json"])
    found = json.loads(capsys.readouterr().out)
    assert status == (found["verdict"] != "matches")
    if found["verdict"] != case.get("or_verdict"):
        assert_matches(found, case)


def figures_of(ui):
    result, split = ui.window.result(), ui.frame.recording.split
    names = "status intercept coefficients loss terms features classes standard_errors"
    figures = {name: getattr(result, name) for name in names.split()}
    figures |= {name: getattr(result.inference, name) for name in ("deviance", "aic") if result.inference}

    def accuracy(points):
        probabilities = result.predict_proba(array_of(points))
        is_right = (
            probabilities > 0.5 if probabilities.ndim == 1 else probabilities.argmax(axis=1)
        ) == points.y
        return np.average(is_right, weights=points.counts)

    figures |= {"rows": ui.frame.dataset.row_count, "accuracy": accuracy(split.training)}
    if split.test:
        figures |= {"test_rows": len(split.test), "test_loss": result.history.test_loss[-1]}
        figures |= {"test_accuracy": accuracy(split.test)}
    return figures
