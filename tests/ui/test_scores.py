import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView
from sklearn import metrics

from tests import oracles
from tests.driver import LEFT

X, y = oracles.clouds()


def scores(show, *points, **options):
    ui = show(*points, **options)
    ui.tab("Scores")
    return ui


def cells(ui, name):
    """The text of a table's cells, without the headings."""
    table = ui.control(name, QTableView)
    model = table.model()
    rows = range(model.rowCount() * table.isVisible())
    return [[model.index(row, column).data() for column in range(model.columnCount())] for row in rows]


def counts(ui):
    return [int(text.replace(",", "")) for row in cells(ui, "Confusion matrix") for text in row[1:]]


def table_text(ui):
    rows = cells(ui, "Estimates") + cells(ui, "Odds ratios")
    return " ".join(map(" ".join, rows)).replace("−", "-")


@pytest.mark.parametrize("rows", [80, 12_000])
def test_scores_agree_with_scikit_learn_at_the_threshold(show, rows):
    X, y = oracles.clouds(rows)
    ui = scores(show, X, y, solver="gd", iterations=5, test_fraction=0.3)
    ui.run_to_end()
    slider = ui.control("Threshold")
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() * 4 // 7, 10))
    ui.settle()
    result, threshold = ui.window.result(), ui.frame.view.threshold
    assert 0.52 < threshold < 0.62
    for side, (name, chosen) in enumerate(
        {"Training rows": ~result.is_test, "Test rows": result.is_test}.items()
    ):
        truth, p = y[chosen], result.predict_proba(X[chosen])
        judges = metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score
        expected = [*(judge(truth, p > threshold) for judge in judges), metrics.roc_auc_score(truth, p)]
        assert cells(ui, "Ratios")[side][1:] == [f"{v:.3f}" for v in expected]
        ui.choose("Rows in the matrix", name)
        assert counts(ui) == metrics.confusion_matrix(truth, p > threshold).ravel().tolist()


def test_the_threshold_stays_between_0_and_1(show):
    ui = scores(show, X, y)
    for key, threshold in ((Qt.Key.Key_Home, 0.01), (Qt.Key.Key_End, 0.99)):
        QTest.keyClick(ui.control("Threshold"), key)
        assert ui.frame.view.threshold == threshold
    assert cells(ui, "Ratios")[0][2] == "–"  # nothing is called green


def test_the_table_has_the_digits_of_the_optimum_under_the_files_own_names(show):
    points = pd.DataFrame(X, columns=["<b>size", "age"])
    ui = scores(show, points, np.where(y, "sick", "fit"), solver="gd", tolerance=1e-4)
    assert not table_text(ui) and "Run until it converges" in ui.texts()
    ui.run_to_end()
    fit, text = oracles.statsmodels_fit(X, y), table_text(ui)
    assert "<b>size" in text and "odds of sick" in ui.texts()
    tests = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues])
    odds = np.exp(np.column_stack([fit.params, fit.conf_int()]))
    shown = re.findall(r"-?\d+\.\d+(?:e-?\d+)?", text)
    for cell, value in zip(shown, [*tests.ravel(), *odds.ravel()], strict=True):
        digits = len(re.sub(r"e.*|\D", "", cell).lstrip("0"))
        assert digits >= 3 and float(cell) == float(f"{value:.{digits}g}")
    ui.press("Copy")
    copied = [line.split("\t")[1:] for line in QGuiApplication.clipboard().text().splitlines()[1:]]
    np.testing.assert_allclose(np.array(copied, float), np.hstack([tests, odds]), rtol=1e-6)
    ui.press("Reset")
    ui.settle()
    assert not table_text(ui)
    ui.press("Live fit")
    ui.settle()
    assert table_text(ui) == text


@pytest.mark.parametrize(
    ("points", "options", "advice"),
    [
        ((X, y), {"l2": 1}, "Set L1 and L2 to 0"),
        ((X, X[:, 0] > 3.4), {}, "separable points have no optimum"),
        ((X[:, [0, 0]], y), {}, "redundant term"),
    ],
)
def test_one_line_says_why_there_is_no_table(show, points, options, advice):
    ui = scores(show, *points, solver="newton", **options)
    ui.run_to_end()
    assert advice in ui.texts() and not table_text(ui)
    ui.press("Clear")
    assert advice not in ui.texts() and cells(ui, "Confusion matrix")[0][1] == "–"
