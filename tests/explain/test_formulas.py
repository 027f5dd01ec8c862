"""This step, the landscape and the diagnoses, on models with functions and with divided counts."""

import numpy as np
import pandas as pd
import pytest

import lrgui
from lrgui.explain.diagnosis import diagnose
from lrgui.explain.landscape.surface import LossSlice
from lrgui.explain.landscape.weight_plane import plane_for
from lrgui.model.training.problem import Problem
from tests import oracles
from tests.explain.sheets import Sheet, close

random = np.random.default_rng(0)
a, b, g = random.uniform(1, 3, 60), random.normal(size=60), np.arange(60) % 2
TABLE = pd.DataFrame({"a": a, "b": b, "g": np.where(g, "v", "u"), "y": random.logistic(size=60) < b})
MODELS = {
    "y ~ log(a) * g + I(b^2)": np.column_stack([np.log(a), g, b**2, np.log(a) * g]),
    "y ~ a:b": (a * b)[:, None],
}


@pytest.mark.parametrize("formula", MODELS)
def test_the_sums_the_landscape_and_the_labels_are_those_of_the_formulas_terms(formula):
    result, X, y = lrgui.fit(TABLE, formula=formula, standardize=False), MODELS[formula], TABLE.y.to_numpy()
    run = result.recording
    sheet = Sheet(run, 1, digits=12)
    close(sheet["g"], oracles.gradient(X, y, run.weights[1]))
    close(sheet.points("(p - y) a1")[0, :-1] / sheet.points("(p - y) a1")[0, -1], X[0])
    problem = Problem(run.dataset, run.settings)
    plane, spot = plane_for(problem, (0, 1), run.settings, run.weights[0]), np.array([0.3, -0.2])
    close(LossSlice(problem, plane).loss(spot[None]), oracles.loss(X, y, plane.weights_at(spot)))
    assert (result.predict(TABLE) == (oracles.statsmodels_fit(X, y).predict() > 0.5)).all()
    assert diagnose(run, run.last) is None


def test_this_step_defines_each_function_and_gives_its_values():
    sheet = Sheet(lrgui.fit(TABLE, formula="y ~ b + log(a)", degree=2).recording, 0, digits=12)
    assert "x3 = log(a)" in sheet.text
    close(sheet.points("x3")[:, 2], np.log(a[:5]))


def test_this_step_sums_only_the_training_part_of_a_divided_count():
    run = lrgui.fit(b[:8], g[:8], counts=[20] * 8, test_fraction=0.3, standardize=False).recording
    counts, sheet = run.split.training.counts.astype(int), Sheet(run, 1, digits=12)
    assert counts.max() < 20
    close(sheet.points("ni")[:, -1], counts)
    expected = oracles.gradient(b[:8, None].repeat(counts, axis=0), g[:8].repeat(counts), run.weights[1])
    close(sheet.points("ni (p - y) x1").sum(axis=0) / counts.sum(), expected)
    close(run.on(run.dataset).split.training.counts, counts)


@pytest.mark.parametrize(
    ("columns", "formula", "words"),
    [
        ({"y": a > 2}, "y ~ log(a) + b", "log(a) gives away y"),
        ({"y": b > 0}, "y ~ a:b", "A boundary splits these rows"),
        ({}, "y ~ log(a) + log2(a)", "log2(a) repeats"),
        ({"a": [*a[1:], 70]}, "y ~ b + exp(a)", "exp(a) has values far"),
    ],
)
def test_a_diagnosis_blames_only_what_is_a_term_of_the_model(columns, formula, words):
    run = lrgui.fit(TABLE.assign(**columns), formula=formula).recording
    assert words in str(diagnose(run, run.last).message)
