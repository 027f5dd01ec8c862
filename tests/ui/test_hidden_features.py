"""The flat picture of data with more than two features."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import lrgui


def regions(is_telling):
    """The outcome depends on a hidden category. The first number gives that away, or else nothing does."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, 600, p=[0.4, 0.3, 0.3])
    X = pd.DataFrame({"a": 4 * kind * is_telling + rng.normal(size=600), "b": rng.normal(size=600)})
    y = rng.random(600) < expit(X["b"] + np.array([-3, 3, -3])[kind])
    return X.assign(kind=np.array(["p", "q", "r"])[kind]), y


def test_a_hidden_category_stays_at_one_level_which_is_named_and_puts_no_kink_in_the_boundary(show):
    X, y = regions(is_telling=True)
    ui = show(X, y, solver="newton")
    ui.action("points_view").trigger()
    ui.run_to_end()
    across, up = np.array([0.0, 0.7, 4, 4.4, 8, 9]), np.array([-1.0, 0, 0.3, 1.5])
    spots = pd.DataFrame({"a": np.tile(across, 4), "b": up.repeat(6), "kind": "p"})
    z = ui.frame.plane.scores(ui.frame.predictor, across, up)
    assert expit(z).ravel() == pytest.approx(lrgui.fit(X, y).predict_proba(spots), abs=1e-5)
    assert "is for kind = p, and so disagrees" in ui.canvas.accessibleDescription()


def test_a_category_that_the_axes_do_not_give_away_leaves_the_boundary_straight(show):
    ui = show(*regions(is_telling=False), solver="newton")
    ui.action("points_view").trigger()
    ui.run_to_end()
    assert set(ui.frame.plane.lift(np.linspace(-3, 3, 9), np.linspace(3, -3, 9))[:, 2]) == {0}
    assert ui.frame.can_fit_by_hand
