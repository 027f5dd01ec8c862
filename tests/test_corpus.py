"""Real files from courses and books. They belong to their authors, so they live outside the project."""

import json
import os
from pathlib import Path

import pytest

from lrgui.cli import main
from lrgui.cli.arguments import parse
from lrgui.ui.launch import launch

CORPUS = os.environ.get("LRGUI_CORPUS")
CASES = json.loads(Path(CORPUS, "expected.json").read_text(encoding="utf-8")) if CORPUS else []
pytestmark = pytest.mark.skipif(not CORPUS, reason="LRGUI_CORPUS names no folder")


def cases(*topics):
    chosen = [case for case in CASES if case["topic"] in topics]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: " ".join([case["file"], *case["args"]]))


@cases("recipes", "files", "models")
def test_command_line(case, capsys, monkeypatch):
    monkeypatch.chdir(CORPUS)
    status = main(["fit", case["file"], *case["args"], "--json"])
    printed = capsys.readouterr()
    if "refusal_names" in case:
        assert status == 2
        assert all(word in printed.err for word in case["refusal_names"])
    else:
        report = json.loads(printed.out)
        for key, value in case["expect"].items():
            is_text = key in ("status", "features")
            assert report[key] == (value if is_text else pytest.approx(value, rel=1e-4)), key


@cases("files", "models")
def test_window(case, show, monkeypatch):
    monkeypatch.chdir(CORPUS)
    command = parse([case["file"], *case["args"], "--solver", "newton"])
    ui = show.adopt(launch(command.source, command.training, block=False))
    if dialog := ui.find("import"):
        if "refusal_names" in case:
            assert all(word in ui.texts() for word in case["refusal_names"])
            return
        dialog.accept()
    assert "refusal_names" not in case
    ui.run_to_end()
    result, (points, labels) = ui.window.result(), ui.window.data()
    accuracy = ((result.predict_proba(points) > 0.5) == labels).mean()
    for key in {"intercept", "coefficients", "loss", "rows", "accuracy"} & set(case["expect"]):
        found = {"rows": len(labels), "accuracy": accuracy, **vars(result)}[key]
        assert found == pytest.approx(case["expect"][key], rel=1e-4), key
    assert result.status == case["expect"]["status"]
