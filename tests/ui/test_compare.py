"""The Compare tab, the diagnosis line and the loss curves."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import lrgui
from lrgui.model.solvers import SOLVERS
from lrgui.ui.plots.downsampling import Downsampler, by_column
from tests import oracles
from tests.driver import wait_until

X, y = oracles.clouds()


@pytest.fixture
def compare(show):
    def open_tab(**options):
        ui = show(X, y, **{"iterations": 40, **options})
        ui.choose("Speed", "Max")
        ui.tab("Compare")
        return ui

    return open_tab


def press(ui, *names):
    for name in names:
        ui.press(name)
        ui.settle()


def rows(ui):
    """Name, iterations, time, loss and status."""
    table = ui.find("runs_table")
    shown = [row for row in range(table.rowCount()) if not table.isRowHidden(row)]
    return [[table.item(row, column).text() for column in (0, 1, 2, 3, 5)] for row in shown]


def runs(ui):
    return [ui.frame.recording, *ui.frame.compared_runs]


def test_a_race_agrees_with_fit_and_the_table_follows_the_cursor(compare):
    ui = compare()
    press(ui, "Race solvers")
    for (name, solver), run, row in zip(SOLVERS.items(), runs(ui), rows(ui), strict=True):
        expected = lrgui.fit(X, y, solver=name, iterations=40)
        np.testing.assert_array_equal(run.loss, expected.history.loss)
        assert row[:2] == [str(solver.title), str(expected.iterations)]
        assert float(row[3]) == pytest.approx(expected.loss, rel=1e-3)
        assert row[4] == expected.status.replace("iteration-limit", "at limit")
    press(ui, "Reset", "Step", "Step", "Back")
    assert {(row[1], row[4]) for row in rows(ui)} == {("1", "paused")}
    ui.run_to_end()
    press(ui, "Step")
    assert ui.frame.cursor == 40


def test_solvers_that_cannot_take_l1_say_so(compare):
    ui = compare(l1=1)
    press(ui, "Race solvers")
    assert [row[0] for row in rows(ui)] == ["Gradient descent", "Mini-batch SGD", "Newton"]
    assert "cannot take an L1 penalty: Momentum; Adam" in ui.texts()


def test_a_sweep_and_removing(compare):
    ui = compare(standardize=False, learning_rate=0.1)
    press(ui, "Sweep rates")
    for run, row in zip(runs(ui), rows(ui), strict=True):
        rate = float(row[0].removeprefix("rate "))
        np.testing.assert_allclose(run.weights[1], -rate * oracles.gradient(X, y, np.zeros(3)), atol=1e-12)
    before = rows(ui)
    press(ui, "Remove run 3")
    assert len(before) == 7 and rows(ui) == before[:2] + before[3:]
    press(ui, "Remove all")
    ui.choose("Solver", "Newton")
    ui.settle()
    assert len(rows(ui)) == 1 and not ui.control("Sweep rates").isEnabled()


def test_pin_then_turn_a_knob_compares_from_the_start(compare):
    ui = compare()
    ui.run_to_end()
    press(ui, "Pin this run")
    assert not ui.control("Pin this run").isEnabled()
    ui.type("Learning rate", "0.05")
    ui.run_to_end()
    ui.type("Iterations", "60")
    assert ui.frame.cursor == 40
    ui.run_to_end()
    assert [row[0] for row in rows(ui)] == ["rate 0.05", "rate 0.5"]
    for run, rate in zip(runs(ui), (0.05, 0.5), strict=True):
        expected = lrgui.fit(X, y, solver="gd", learning_rate=rate, iterations=60)
        np.testing.assert_array_equal(run.loss, expected.history.loss)


def test_rivals_follow_edits_wait_for_live_fit_and_leave_with_the_data(compare):
    ui = compare()
    press(ui, "Race solvers")
    ui.click((2, 2))
    ui.settle()
    assert [(len(run.dataset), run.last) for run in runs(ui)] == [(len(y) + 1, 0)] * 8
    press(ui, "Live fit")
    ui.click((3, 2))
    ui.settle()
    assert not ui.frame.compared_runs
    ui.run_to_end()
    assert [run.dataset for run in runs(ui)] == [ui.frame.dataset] * 8
    ui.choose("Data", "Moons")
    ui.settle()
    assert len(rows(ui)) == 1


def test_a_click_on_the_time_axis_goes_to_that_moment(compare):
    ui = compare()
    press(ui, "Sweep rates", "Plot by compute time")
    ui.action("log_iterations").trigger()
    run, plot = ui.frame.recording, ui.find("loss_plot")
    ui.click((1000 * run.seconds[20], run.loss[20]), plot=plot)
    ui.settle()
    pixel = plot.area.extent.right / plot.area.width
    assert 1000 * run.seconds[ui.frame.cursor - 1] - pixel <= 1000 * run.seconds[20]
    assert 1000 * run.seconds[ui.frame.cursor] + pixel >= 1000 * run.seconds[20]


def test_one_click_fixes_a_run_and_the_canvas_stays_put(show):
    ui = show(X, y, learning_rate=1e4, iterations=100)
    size = ui.canvas.size()
    ui.run_to_end()
    assert "Diverged. The learning rate is too high" in ui.texts() and ui.canvas.size() == size
    assert ui.find("verdict").width() >= ui.find("verdict").sizeHint().width()
    press(ui, ui.find("fix").text())
    result = ui.window.result()
    assert result.loss == pytest.approx(-oracles.statsmodels_fit(X, y).llf / len(y), abs=2e-6)
    assert not result.history.weights[0].any() and "Converged" in ui.texts()
    assert not ui.find("fix").isVisible() and ui.canvas.size() == size


def test_trouble_is_named_when_paused_or_playing_and_not_on_other_data(show):
    ui = show(X, y, learning_rate=1e4, iterations=1_000_000)
    for _ in range(6):
        ui.key(Qt.Key.Key_Right)
    ui.settle()
    assert "too high" in ui.texts()
    press(ui, "Reset")
    assert "too high" not in ui.texts()
    ui.press("Run")
    wait_until(lambda: "too high" in ui.texts())
    assert ui.frame.is_playing
    ui.choose("Data", "Moons")
    assert "too high" not in ui.texts()


def test_one_spike_in_a_million_survives_growth_and_drawing():
    loss = 1 + np.random.default_rng(0).random(1_000_001)
    loss[[777, 654_321]] = 9, 0
    downsampler, run = Downsampler(), object()
    for count in (1, 500, 654_322, len(loss)):
        kept = downsampler.of(loss[:count], run)
    drawn = by_column(np.column_stack([kept / 3000, loss[kept]]))
    assert len(kept) < 5000 and len(drawn) < 400 and {0, 9} <= set(drawn[:, 1])
    assert downsampler.of(loss[:10], run).tolist() == list(range(10))


@pytest.mark.parametrize("button", ["Remove all", "Sweep rates"])
def test_undo_brings_back_a_pinned_run(show, button):
    ui = show(iterations=20)
    ui.run_to_end()
    ui.tab("Compare")
    ui.press("Pin this run")
    pinned = ui.frame.compared_runs
    ui.press(button)
    ui.settle()
    assert pinned[0] not in ui.frame.compared_runs
    ui.press("Undo")
    ui.settle()
    assert ui.frame.compared_runs == pinned


@pytest.mark.parametrize(
    ("sweep", "option", "values"),
    [("Sweep penalties", "l2", [0, 0.01, 0.1, 1, 10, 100, 1000]), ("Sweep degrees", "degree", range(1, 9))],
)
def test_sweeps_show_accuracy_and_test_scores(compare, sweep, option, values):
    ui = compare(test_fraction=0.3, iterations=10)
    press(ui, sweep)
    heads, *lines = ui.find("runs_table").lines
    for value, line in zip(values, lines, strict=True):
        fit = lrgui.fit(X, y, solver="gd", iterations=10, test_fraction=0.3, **{option: value})
        is_right, shown = (fit.predict_proba(X) > 0.5) == y, dict(zip(heads, line, strict=True))
        expected = (
            is_right[~fit.is_test].mean(),
            min(fit.history.test_loss[-1], 9),
            is_right[fit.is_test].mean(),
        )
        found = [min(float(shown[head]), 9) for head in ("Acc.", "Test loss", "Test acc.")]
        assert found == pytest.approx(expected, abs=6e-4)


def test_removing_a_run_recolors_no_other(compare):
    def swatches():
        table = ui.find("runs_table")
        return [table.item(row, 0).icon().pixmap(22, 8).toImage() for row in range(table.rowCount())]

    ui = compare(iterations=3)
    press(ui, "Sweep rates")
    before = swatches()
    press(ui, "Remove run 2")
    assert swatches() == [before[0], *before[2:]]
    press(ui, "Undo")
    assert swatches() == before
