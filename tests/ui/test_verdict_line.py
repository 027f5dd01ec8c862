"""A column that gives away the label, in the window and on the command line."""

import json
import shlex

import numpy as np
import pytest

from lrgui.cli import main
from tests import oracles

X, y = oracles.clouds()
BEST = oracles.statsmodels_fit(X, y).params


@pytest.fixture
def births(tmp_path):
    """One weight is missing, so that row comes back once the column is left out."""
    weights = ["", *(3000 - 1000 * int(low) + row for row, low in enumerate(y[1:]))]
    rows = [f"{a},{weight},{b},{int(low)}" for (a, b), weight, low in zip(X, weights, y, strict=True)]
    (path := tmp_path / "births.csv").write_text(
        "\n".join(["age,birth weight,visits,low", *rows]), encoding="utf-8"
    )
    return path


@pytest.mark.parametrize("is_live", [False, True])
def test_one_click_leaves_the_column_out_and_one_undo_brings_it_back(ui, births, is_live):
    ui.drop(births)
    if dialog := ui.find("import"):
        dialog.accept()
        ui.settle()
    ui.choose("Speed", "Max")
    ui.press("Live fit") if is_live else ui.run_to_end()
    ui.settle()
    assert "birth weight gives away low" in ui.texts() and "Good news" not in ui.texts()
    ui.press("Leave out birth weight")
    ui.settle()
    assert ui.frame.dataset.feature_names == ("age", "visits")
    assert ui.frame.predictor.written() == pytest.approx(BEST, rel=1e-3)
    ui.action("undo").trigger()
    assert ui.frame.dataset.feature_count == 3


def test_points_with_no_table_lose_the_column_and_keep_their_model(show):
    ui = show(np.column_stack([y, X]), y, solver="newton", interactions=["x1:x2", "x2:x3"])
    ui.run_to_end()
    ui.press("Leave out x1")
    ui.settle()
    assert ui.window.result().terms == ("x2", "x3", "x2:x3") and (ui.frame.dataset.x == X).all()


def test_the_command_line_names_an_option_that_works(births, capsys):
    main(["fit", str(births)])
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "gives away" in line)
    main(["fit", str(births), "--json", *shlex.split(line.rpartition(": ")[2])])
    report = json.loads(capsys.readouterr().out)
    assert report["diagnosis"] is None and report["coefficients"] == pytest.approx(BEST[:2])
