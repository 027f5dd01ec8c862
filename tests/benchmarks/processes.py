"""Whole processes: the command line, the launch, and the window's memory."""

import compileall
import sys

from tests.benchmarks import features
from tests.benchmarks.timing import Row, best_of, python, write_table

READ = "import sys, numpy as np; table = np.loadtxt(sys.argv[1], delimiter=',', skiprows=1)\n"
FIT = READ + (
    "from sklearn.linear_model import LogisticRegression\n"
    "LogisticRegression(C=np.inf, solver='newton-cholesky').fit(table[:, :2], table[:, 2])\n"
)
PLOT = FIT + (
    "import matplotlib; matplotlib.use('Agg'); import matplotlib.pyplot as plt\n"
    "for side in 0, 1: plt.plot(*table[table[:, 2] == side, :2].T, '.', rasterized=len(table) > 2000)\n"
    "plt.savefig(sys.argv[2])\n"
)
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
class Painted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
painted = Painted()
canvas.viewport().installEventFilter(painted)
from PySide6.QtWidgets import QApplication
QApplication.instance().exec()
"""
BARE = """
import pyqtgraph as pg
pg.mkQApp(); canvas = pg.PlotWidget(); canvas.plot([1, 2]); canvas.resize(1440, 900); canvas.show()
"""
OURS = "import lrgui.cli, lrgui; canvas = lrgui.show(block=False).screen_area.canvas_card.canvas"
MEMORY = """
import os, sys, lrgui
from tests.driver import drive
ui = drive(lrgui.show(block=False))
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
ui.press("Clear"); ui.settle()
empty = peak()
ui.drop(sys.argv[1]); ui.run_to_end(); ui.click((0, 0)); ui.run_to_end(); ui.press("Undo"); ui.settle()
print(peak() - empty, flush=True)
os._exit(0)
"""


def rows(sizes, folder):
    compileall.compile_dir("lrgui", quiet=1)  # as installing does, and has done for the peers
    ours, bare = best_of(python("-c", OURS + UNTIL_PAINTED), python("-c", BARE + UNTIL_PAINTED), budget=5)
    yield Row("launch", "window", 100, ours, "bare pyqtgraph window", bare)
    for size in sorted({min(sizes), max(sizes)}):
        yield from features.rows(size, folder)
        table = write_table(folder / "points.csv", size)
        ours, peer = best_of(python("-m", "lrgui", "fit", table), python("-c", FIT, table))
        yield Row("open and fit", "command", size, ours, "loadtxt, scikit-learn", peer)
        for suffix in ("png", "svg", "pdf", "gif"):
            figure = folder / f"figure.{suffix}"
            still = figure.with_suffix(".png") if suffix == "gif" else figure
            ours, peer = best_of(
                python("-m", "lrgui", "render", table, "-o", figure), python("-c", PLOT, table, still)
            )
            yield Row(
                f"render {suffix}", "command", size, ours, f"the same, matplotlib {still.suffix[1:]}", peer
            )
        for view in ("sigmoid", "step", "roc"):
            render = python("-m", "lrgui", "render", table, "--view", view, "-o", folder / "figure.png")
            yield Row(f"render --view {view}", "command", size, *best_of(render, budget=0))
        if size == 1_000_000 and sys.platform == "linux":
            yield Row(
                "memory above empty",
                "window",
                size,
                int(python("-c", MEMORY, table)()),
                "budget",
                250e6,
                unit="MB",
            )
