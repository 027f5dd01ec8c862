"""The weights over the iterations, and the run before in the loss plot."""

import numpy as np
from PySide6.QtCore import QRect
from sklearn.linear_model import LogisticRegression

from lrgui.cli import main
from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.ui.test_views import RAW, Shot, X, descent, plot_area, y

COLORS = [LIGHT.weight_pen(index).color() for index in range(3)]


def weights_plot(ui):
    ui.press("Weights")
    ui.settle()
    return ui.find("weights_plot")


def has_level(shot, color, value, last):
    return (
        sum(shot.count(color, (share * last, value), 1, 110) > 0 for share in np.linspace(0.3, 0.9, 13)) > 5
    )


def test_each_weight_follows_descent_under_its_optimum_and_the_dots_follow_the_cursor(show):
    ui = show(X, y, learning_rate=0.1, iterations=40, start=(-1, 1, 2), **RAW)
    plot, path = weights_plot(ui), descent((-1, 1, 2), 0.1, 40)
    ui.run_to_end()
    shot = Shot(ui, plot)
    for color, weights, best in zip(COLORS, path.T, oracles.statsmodels_fit(X, y).params, strict=True):
        assert all(shot.count(color, (step, weights[step])) >= 3 for step in (5, 20, 35))
        assert has_level(shot, color, best, 40) or color is COLORS[0]  # which the second's covers
    ui.click((20, 0), plot=plot)
    shot = Shot(ui, plot)
    assert ui.frame.iteration == 20 and shot.count(COLORS[2], (20, path[20, 2]), 3) > 25
    assert shot.count(COLORS[2], (35, path[35, 2])) == 0  # it is still to come


def test_l1_pins_a_weight_at_zero_and_separable_points_have_no_optimum_to_mark(show):
    noisy = np.column_stack([X[:, 0], np.random.default_rng(1).normal(size=len(y))])
    rare = y * (np.arange(len(y)) % 3 > 0)  # so that the intercept's curve lies elsewhere
    peer = LogisticRegression(C=1 / 5, l1_ratio=1, solver="saga", tol=1e-8, max_iter=10_000)
    first, second = peer.fit(oracles.standardized(noisy), rare).coef_[0]
    ui = show(noisy, rare, solver="gd", l1=5, start="ones", iterations=100, early_stop=False)
    plot = weights_plot(ui)
    ui.run_to_end()
    shot = Shot(ui, plot)
    assert second == 0 and shot.count(COLORS[1], (80, 0)) >= 5 and shot.count(COLORS[0], (80, first)) >= 5
    above = QRect(0, 0, plot.width(), plot_area(plot).top())
    assert shot.has_ink(above)  # the legend of the optimum's marks
    ui.choose("Data", "Separable")
    ui.run_to_end()
    assert plot_area(plot).top() < above.height()


def test_it_says_how_a_standardized_weight_becomes_the_equations(show):
    ui = show(X, y, solver="newton")
    weights_plot(ui)
    ui.run_to_end()
    seen, written = (oracles.statsmodels_fit(each, y).params[0] for each in (oracles.standardized(X), X))
    assert f"{seen:#.4g} ÷ scale {X[:, 0].std():#.4g} = {written:#.4g}" in ui.find("conversion").text()


def test_the_command_line_draws_it(qapp, tmp_path):
    np.savetxt(
        table := tmp_path / "a.csv", np.column_stack([X, y]), delimiter=",", header="size,age,y", comments=""
    )
    assert main(["render", str(table), "--view", "weights", "-o", str(tmp_path / "a.svg")]) == 0
    assert all(
        name in (tmp_path / "a.svg").read_text("utf-8") for name in ("size", "intercept", "at the optimum")
    )


def test_the_last_run_is_drawn_whole_with_its_name_or_not_at_all(show):
    ui = show(X, y, learning_rate=0.02, iterations=30, **RAW)
    plot = ui.find("loss_plot")

    def has_name():
        right = plot_area(plot).right() + 20
        return Shot(ui, plot).has_ink(QRect(right, 0, plot.width() - right + 1, plot_area(plot).bottom()))

    ui.run_to_end()
    ui.press("Reset")
    loss = oracles.loss(X, y, descent((0, 0, 0), 0.02, 30)[25])
    assert Shot(ui, plot).count(LIGHT.faint, (25, loss), 2, 60) > 0 and has_name()
    ui.type("Learning rate", "100")
    ui.run_to_end()
    ui.press("Reset")
    ui.settle()
    assert plot.width() - plot_area(plot).right() < 25  # it blew up, so it has no name in the margin
