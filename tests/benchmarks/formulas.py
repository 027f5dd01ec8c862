"""A formula and a condition through each interface. The peer is statsmodels' formula interface."""

from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import lrgui
from tests.benchmarks.results import seconds
from tests.benchmarks.timing import Row, points, python
from tests.benchmarks.watching import show, timed
from tests.driver import LEFT

FORMULA, WHERE = "y ~ a * g + log(b) + I(c**2)", "a > 0"
IN_STATSMODELS = """
import pandas, statsmodels.formula.api as smf
from numpy import log
smf.logit({FORMULA!r}, pandas.read_csv({path!r}).query({WHERE!r})).fit(disp=0).bse
"""


def rows(sizes, folder):
    for size in sizes:
        X, y = points(size, 3)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        groups = np.random.default_rng(0).choice(["east", "north", "west"], size)
        table = pd.DataFrame({"a": X[:, 0], "b": np.exp(X[:, 1]), "c": X[:, 2], "g": groups, "y": y})
        yield in_python(table)
        table.to_csv(path := folder / "formula.csv", index=False, float_format="%.6g")
        yield command(path, size)
        yield from window(table)


def in_python(table):
    def theirs():
        return smf.logit(FORMULA.replace("log", "np.log"), table.query(WHERE)).fit(disp=0).bse

    def ours():
        return lrgui.fit(table, formula=FORMULA, where=WHERE).standard_errors

    own, peer = (min(seconds(job) for _ in range(3)) for job in (ours, theirs))
    return Row("fit a formula", "Python", len(table), own, "statsmodels", peer)


def command(path, size):
    ours = python("-m", "lrgui", "fit", path, "--formula", FORMULA, "--where", WHERE)
    theirs = python("-c", IN_STATSMODELS.format(FORMULA=FORMULA, WHERE=WHERE, path=str(path)))
    own, peer = (min(seconds(job) for _ in range(2)) for job in (ours, theirs))
    return Row("fit a formula", "command", size, own, "pandas, statsmodels", peer)


def window(table):
    ui = show(table, formula="y ~ .")
    ui.press("Model")
    ticks = ui.find("terms")

    def enter(name, texts):
        ui.find(name).setPlainText(next(texts))
        QTest.keyClick(ui.find(name), Qt.Key.Key_Return)

    spot = ticks.visualItemRect(ticks.item(2)).center()
    actions = {
        "tick a term": partial(QTest.mouseClick, ticks.viewport(), LEFT, pos=spot),
        "enter a formula": partial(enter, "formula", cycle([FORMULA, "y ~ a + b + g"])),
        "enter a condition": partial(enter, "where", cycle([WHERE, "a < 1"])),
        "undo it": ui.action("undo").trigger,
        "switch to Weights": ui.action("weights").trigger,
    }
    for name, action in actions.items():
        ours, stall = timed(ui, action, 4)
        yield Row(name, "window", len(table), ours, stall=stall)
    ui.close()
