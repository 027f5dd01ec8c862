"""The canvas, the compared runs and the lessons with formulas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import logit

from lrgui.ui.theme import LIGHT
from tests.pupils import PUPILS
from tests.ui.test_lessons import opened
from tests.ui.test_views import Shot

_random = np.random.default_rng(0)
TABLE = pd.DataFrame({"a": _random.uniform(0.05, 10, 150), "b": _random.uniform(0, 10, 150)})
TABLE["y"] = (2 * np.log(TABLE.a) + TABLE.b - 7 + _random.logistic(size=150) > 0).astype(int)


def test_a_log_bends_the_boundary_and_has_no_shade_or_prediction_outside_its_domain(show):
    ui = show(TABLE, formula="y ~ log(a) + b", solver="newton")
    ui.run_to_end()
    ui.workspace.update_view(extent=ui.frame.view.extent._replace(left=-5.0), rings=False)
    intercept, log_a, b = smf.logit("y ~ np.log(a) + b", TABLE).fit(disp=0).params
    shot = Shot(ui, ui.canvas)
    assert all(
        shot.count(LIGHT.ink, (a, -(intercept + log_a * np.log(a)) / b), 4) >= 4 for a in (0.6, 2, 5, 9)
    )
    assert shot.around((-3, 2), 8).min() > 250 and shot.hue((1, 1)) < -20
    ui.tab("Points")
    ui.type("Predict", "-1, 2")
    assert "has no value there" in ui.texts()


def test_a_pinned_run_of_fewer_features_is_drawn_and_named_and_one_of_more_is_left_out(show):
    ui = show(TABLE, formula="y ~ b", solver="newton")
    ui.run_to_end()
    ui.tab("Compare")
    ui.press("Pin this run")
    ui.workspace.update_settings(formula="y ~ a + b")
    ui.run_to_end()
    intercept, b = smf.logit("y ~ b", TABLE).fit(disp=0).params
    shot, color = Shot(ui, ui.canvas), LIGHT.compared_pen(0).color()
    assert all(shot.count(color, (a, -intercept / b), 10) >= 3 for a in (1, 9))
    assert [line[0] for line in ui.find("runs_table").lines[1:]] == ["a + b", "b"]
    ui.press("Pin this run")
    ui.workspace.update_settings(formula="y ~ a", where="b > 1")
    ui.run_to_end()
    shot = Shot(ui, ui.canvas)
    assert not any(
        shot.count(LIGHT.compared_pen(each).color(), ui.canvas.rect(), tolerance=10) for each in (0, 1)
    )
    assert ui.find("runs_table").lines[1][0] == "a, b > 1"


@pytest.mark.parametrize("typed", ["y ~ b + log(a)", None])
def test_a_lesson_sets_a_formula_and_asks_for_another_in_any_spelling(ui, tmp_path, typed):
    TABLE.to_csv(tmp_path / "t.csv", index=False)
    scene = "points = { file = 't.csv', label = 'y' }\nsettings = { formula = 'y ~ b', where = 'a > 1' }"
    player = opened(
        ui, tmp_path, f"{scene}\ndone = {{ settings = {{ formula = 'y~log(a)+b' }} }}\nthen = 'So.'"
    )
    assert ui.frame.dataset.feature_names == ("b",) and len(ui.frame.dataset) == (TABLE.a > 1).sum()
    assert ui.control("Formula").isVisible() and not player.is_done
    if typed:
        ui.workspace.update_settings(formula="y ~ a + b")
        assert not player.is_done and "no longer hold" not in ui.texts()
        ui.workspace.update_settings(formula=typed)
    else:
        ui.press("Set it for me")
    assert player.is_done


def test_a_model_of_only_an_intercept_has_no_landscape_and_nothing_to_convert(show):
    ui = show(PUPILS, formula="y ~ school", where='school == "north"', solver="newton")
    ui.run_to_end()
    ui.action("copy_landscape").trigger()
    ui.action("weights").trigger()
    ui.settle()
    assert not [notice for notice in ui.frame.notices if notice.details]
    assert ui.window.result().intercept == pytest.approx(logit(PUPILS.y[PUPILS.school == "north"].mean()))
    assert ui.find("landscape").sample is None


def test_a_reference_class_goes_with_its_label(show):
    ui = show(PUPILS.assign(year=PUPILS.index % 3), formula="school ~ hours", reference="west")
    ui.workspace.update_settings(formula="school ~ hours + y")
    assert ui.frame.settings.reference == "west"
    ui.workspace.update_settings(formula="factor(year) ~ hours")
    ui.run_to_end()
    assert ui.window.result().classes == ("0", "1", "2")
