"""Real files from courses and books. They belong to their authors, so they live outside the project."""

import json
import os
from pathlib import Path

import pytest

from lrgui.cli import main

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
