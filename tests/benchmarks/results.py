"""The Results page, Other samples and `lrgui report`. The peer is R, where it is installed."""

import shutil
import subprocess
import time
from functools import partial
from itertools import cycle

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.benchmarks.timing import Row, points, python
from tests.benchmarks.watching import show, timed
from tests.driver import LEFT

IN_R = 'f <- glm(y ~ ., binomial, read.csv("{}")); drop1(f, test = "LRT"); confint(f)'


def rows(sizes, folder):
    for size, features in ((1_000, 19), (50_000, 12), (max(sizes), 5)):
        yield from page(size, features, folder)
    for size in sorted({min(sizes), 10_000}):
        yield other_samples(size)
    for size, features in ((200, 5), (50_000, 12)):
        yield from command(size, features, folder)


def page(size, features, folder):
    ui = show(*points(size, features))
    ours, stall = timed(ui, partial(ui.press, "Results"), 1)
    yield Row(f"open Results, {features} features", "window", size, ours, stall=stall)
    ui.press("Pin this model")
    ticks = ui.find("terms")
    tick = partial(QTest.mouseClick, ticks.viewport(), LEFT, pos=ticks.visualItemRect(ticks.item(1)).center())
    ours, stall = timed(ui, tick, 4)
    yield Row(f"Results after a tick, {features} features", "window", size, ours, stall=stall)

    def save(name):
        ui.action("save_report").trigger()
        ui.name_file(folder / name, settle=False)

    for name in ("report.html", "report.pdf"):
        ours, stall = timed(ui, partial(save, name), 1)
        yield Row(f"save {name}", "window", size, ours, stall=stall)
    ui.close()


def other_samples(size):
    X, y = points(size)
    X[0] = X.max(axis=0)  # a point that stands alone, to drag
    ui = show(X, y)
    for name in ("point", "live", "other_samples"):
        ui.action(name).trigger()
    viewport, spot, shifts = ui.canvas.viewport(), ui.pixel(X[0]), cycle([-20, -40])
    QTest.mousePress(viewport, LEFT, pos=spot)
    ours, stall = timed(ui, lambda: QTest.mouseMove(viewport, spot + QPoint(next(shifts), 20)))
    ui.close()
    return Row("Other samples after a drag", "window", size, ours, stall=stall)


def command(size, features, folder):
    table, header = folder / "wide.csv", ",".join([*(f"x{place}" for place in range(features)), "y"])
    np.savetxt(table, np.column_stack(points(size, features)), "%.6g", ",", header=header, comments="")
    in_r = partial(
        subprocess.run, ["Rscript", "-e", IN_R.format(table.as_posix())], capture_output=True, check=True
    )
    peer = seconds(in_r) if shutil.which("Rscript") else None
    for name, words in (("report", ()), ("report -o, PDF", ("-o", folder / "report.pdf"))):
        ours = min(seconds(python("-m", "lrgui", "report", table, *words)) for _ in range(3))
        yield Row(f"{name}, {features} features", "command", size, ours, "R: glm, drop1, confint", peer)


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
