"""What a student puts in a report: the confusion matrix, the tables of a step, and LaTeX that compiles."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from scipy.special import expit
from sklearn import metrics

import lrgui
from lrgui.model.solvers import SOLVERS
from lrgui.ui.commands.table_exports import TABLES
from tests import oracles
from tests.driver import wait_until
from tests.explain.check import homework
from tests.ui import test_check


def copied(ui, action):
    ui.action(action).trigger()
    ui.settle()
    return QGuiApplication.clipboard().text()


def test_the_confusion_matrix_is_exported_as_a_picture(show, tmp_path):
    X = np.random.default_rng(0).normal(size=(150, 2))
    y = np.array(["ash", "elm", "oak"])[np.digitize(X[:, 0] + np.sin(np.arange(150)), [-0.5, 0.8])]
    ui = show(X, y, solver="newton")
    ui.run_to_end()
    ui.action("export_matrix").trigger()
    ui.name_file(tmp_path / "matrix.svg")
    wait_until((tmp_path / "matrix.svg").exists)
    texts = re.findall(r">([^<>\n]+?) ?</text>", (tmp_path / "matrix.svg").read_text(encoding="utf-8"))
    counts = metrics.confusion_matrix(y, lrgui.fit(X, y).predict(X))
    assert [int(text) for text in texts if text.isdigit()] == counts.ravel().tolist()
    assert texts.count("elm") == 2 and {"actual", "predicted"} <= set(texts)


def test_the_tables_of_a_step_go_to_a_spreadsheet_with_all_their_digits(show):
    X, y = oracles.clouds(20)
    ui = show(X, y, solver="gd", learning_rate=0.3, standardize=False, start="ones")
    lines = [line.split("\t") for line in copied(ui, "copy_table_step_spreadsheet").splitlines()]
    design = np.column_stack([X, np.ones(20)])
    expected = 1 - 0.3 * design.T @ (expit(design.sum(axis=1)) - y) / 20
    after = next(line for line in lines if line[0] == "after")
    assert list(map(float, after[1:4])) == pytest.approx(expected, rel=1e-12)
    assert len(set(map(len, lines))) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize("classes", [2, 3])
def test_all_latex_compiles_whatever_the_names(show, tmp_path, classes):
    rng = np.random.default_rng(1)
    X = pd.DataFrame({"[R&D] 5% $_^~\\{": rng.normal(size=60), "Δ μg/m² ≥ é°": rng.normal(size=60)})
    X["#kind"] = rng.choice(["<a>", "*b|"], 60)
    ui = show(
        X, rng.choice(["*no", "[yes]", "α−β"][:classes], 60), solver="newton", degree=2, test_fraction=0.2
    )
    ui.run_to_end()
    parts = [copied(ui, f"copy_table_{table}_latex") for table in TABLES if table != "check"]
    parts.append(f"${copied(ui, 'copy_latex')}$")
    ui.tab("This step")
    for solver in SOLVERS.values():
        ui.choose("Solver", str(solver.title))
        ui.settle()
        ui.press("Copy as LaTeX")
        parts.append(QGuiApplication.clipboard().text())
    assert len(set(parts[-len(SOLVERS) :])) == len(SOLVERS)
    lines = [r"\documentclass{article}\usepackage{amsmath}\begin{document}", *parts, r"\end{document}"]
    (tmp_path / "report.tex").write_text("\n\n".join(lines), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "report.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1", check=False).stdout
    assert not re.findall(r"^! .*", log, re.MULTILINE)


def test_a_checked_runs_weights_are_copied_beside_the_right_ones(show):
    ui = show(test_check.X, test_check.y)
    assert not ui.action("copy_table_check_spreadsheet").isEnabled()
    test_check.paste(ui, str(np.array(test_check.STALE)))
    _, intercept, *_ = copied(ui, "copy_table_check_spreadsheet").splitlines()
    right = homework.run(test_check.X, test_check.y, **test_check.CHOICES)
    assert list(map(float, intercept.split("\t")[1:])) == pytest.approx(
        [test_check.STALE[2][0], right[2][0]], abs=1e-6
    )
