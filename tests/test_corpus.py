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
    if found["status"] == case.get("or_status"):
        return
    for key in found.keys() & case["expect"].keys():
        expected = case["expect"][key]
        if np.asarray(expected).dtype.kind in "if":
            np.testing.assert_allclose(found[key], expected, rtol=1e-4, err_msg=key)
        else:
            assert np.asarray(found[key]).tolist() == expected, key


def assert_predicted(path, expected):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    first = expected["first_probabilities"]
    assert len(rows) == expected["rows"] and expected["keeps"] in rows[0]
    assert [float(row["probability"]) for row in rows[: len(first)]] == pytest.approx(first, rel=1e-4)


@cases("recipes", "files", "models", "status", "columns", "classes")
def test_command_line(case, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(case["folder"])
    if "predict" in case:
        assert not main(
            ["predict", case["file"], case["predict"], *case["args"], "-o", str(tmp_path / "out.csv")]
        )
        assert_predicted(tmp_path / "out.csv", case["expect"])
        return
    status = main(["fit", case["file"], *case["args"], "--json"])
    printed = capsys.readouterr()
    if status == 2 or "refusal_names" in case:
        words = case.get("refusal_names") or case.get("or_refusal_names")
        assert status == 2 and words and all(word in printed.err for word in words), printed.err
        return
    report = json.loads(printed.out)
    assert report.keys() >= case["expect"].keys()
    assert_matches(report, case)
    assert all(word in f"{printed.err} {report.get('diagnosis')}" for word in case.get("says", ()))


@cases("files", "models", "status", "columns", "classes")
def test_window(case, show, monkeypatch, tmp_path):
    monkeypatch.chdir(case["folder"])
    command = parse([case["file"], *case["args"], "--solver", "newton"])
    ui = show.adopt(launch(command.source, command.training, block=False))
    said = ui.texts()
    if dialog := ui.find("import"):
        if "refusal_names" in case:  # the window asks with its controls, not by naming options
            assert all(word.lstrip("-") in said for word in case["refusal_names"])
            return
        said += ui.find("notes").toPlainText()
        dialog.accept()
        ui.settle()
    assert "refusal_names" not in case
    if (
        case["expect"].get("status") == "separable"
    ):  # the notes name every feature, so only the verdict counts
        said = ""
        ui.workspace.drop_notice("news")
    ui.run_to_end()
    if "predict" in case:
        ui.action("predict_file").trigger()
        ui.name_file(Path(case["predict"]).absolute())
        ui.name_file(tmp_path / "out.csv")
        assert_predicted(tmp_path / "out.csv", case["expect"])
        return
    assert_matches(figures_of(ui), case)
    assert all(word in said + ui.texts() for word in case.get("says", ()))


def figures_of(ui):
    result, (points, labels), dataset = ui.window.result(), ui.window.data(), ui.frame.dataset
    probabilities = result.predict_proba(points)
    is_right = (probabilities > 0.5 if probabilities.ndim == 1 else probabilities.argmax(axis=1)) == labels
    is_test = np.zeros(len(labels), bool) if result.is_test is None else result.is_test
    counts = np.ones(len(labels)) if dataset.counts is None else dataset.counts
    names = "status intercept coefficients loss terms features classes standard_errors"
    figures = {name: getattr(result, name) for name in names.split()}
    figures |= {"rows": len(labels), "accuracy": np.average(is_right, weights=counts * ~is_test)}
    if is_test.any():
        figures |= {"test_rows": is_test.sum(), "test_loss": result.history.test_loss[-1]}
        figures |= {"test_accuracy": is_right[is_test].mean()}
    return figures
