"""Warnings are errors in this suite, so each case also shows that none is raised."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lrgui
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.oracles import weights_of

X, y = oracles.clouds()
BEST = oracles.statsmodels_fit(X, y)
BEST_LOSS = -BEST.llf / len(y)
both_scalings = pytest.mark.parametrize("standardize", [True, False])


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [([], [], "no points"), ([[1, 2]], [1], "one class"), ([[1, 2], [3, 4]], [0, 0], "one class")],
)
def test_nothing_to_learn(X, y, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(X, y)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("tolerance", [0, 1e-6])
def test_the_same_spot_with_both_labels(solver, tolerance):
    result = lrgui.fit([[2, 3], [2, 3]], [0, 1], solver=solver, tolerance=tolerance, iterations=5)
    assert (result.status, result.standard_errors) == ("converged", None)
    assert result.loss == pytest.approx(math.log(2))


@both_scalings
@pytest.mark.parametrize("second", [lambda x: 0.3 * x - 7, lambda x: 0 * x + 0.1, lambda x: 0 * x + 1e9])
def test_points_on_one_line_or_a_constant_feature(second, standardize):
    points = np.column_stack([X[:, 0], second(X[:, 0])])
    result = lrgui.fit(points, y, standardize=standardize)
    assert (result.status, result.standard_errors) == ("converged", None)
    np.testing.assert_allclose(
        result.predict_proba(points), oracles.statsmodels_fit(X[:, :1], y).predict(), rtol=1e-7
    )


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("tolerance", [0, 1e-6])
@pytest.mark.parametrize("ties", [[], [[1, 1], [1, 1]]])
def test_separable_points_with_and_without_ties(solver, tolerance, ties):
    points = [[0, 0], [2, 2], [0, 1], [3, 1], [0.5, -1], [2, 3], *ties]
    result = lrgui.fit(points, np.arange(len(points)) % 2, solver=solver, tolerance=tolerance, iterations=300)
    assert result.status == "separable"
    assert np.isfinite(result.history.weights).all()
    assert (result.iterations < 300) == (SOLVERS[solver].comes_to_rest and tolerance > 0)


def test_a_vertical_boundary():
    result = lrgui.fit([[x, height] for x in (1, 2, 3, 4) for height in (-1, 1)], [0, 0, 1, 1, 0, 0, 1, 1])
    assert result.coefficients[1] == pytest.approx(0, abs=1e-12)
    assert -result.intercept / result.coefficients[0] == pytest.approx(2.5)


@both_scalings
@pytest.mark.parametrize(
    ("scale", "offset"), [(1e9, 0), (1e-9, 0), (1, 1e9), ([1e9, 1e-9], 0), ([4, 2e4], [2000, 5e4])]
)
def test_extreme_units(scale, offset, standardize):
    result = lrgui.fit(X * scale + offset, y, standardize=standardize)
    assert result.status == "converged"
    np.testing.assert_allclose(result.coefficients * scale, BEST.params[:2], rtol=1e-6)
    np.testing.assert_allclose(result.standard_errors[:2] * scale, BEST.bse[:2], rtol=1e-5)


@pytest.mark.parametrize(("scale", "rate"), [(1e-9, 0.5), (1, 1e-12)])
def test_a_slow_crawl_is_not_convergence(scale, rate):
    result = lrgui.fit(X * scale, y, solver="gd", learning_rate=rate, standardize=False, iterations=500)
    assert result.status == "iteration-limit"


@pytest.mark.parametrize("solver", ["gd", "sgd", "momentum", "adam"])
@pytest.mark.parametrize("l2", [0, 1])
def test_a_huge_learning_rate(solver, l2):
    result = lrgui.fit(X, y, solver=solver, learning_rate=1e6, l2=l2, iterations=100)
    assert result.status == "diverged"
    assert np.isfinite(result.history.loss).all()


def test_newton_from_ones_on_raw_features():
    options = {"start": "ones", "standardize": False}
    assert lrgui.fit(X * 20, y, solver="newton-plain", **options).status == "diverged"
    np.testing.assert_allclose(
        weights_of(lrgui.fit(X * 20, y, **options)) * [20, 20, 1], BEST.params, rtol=1e-7
    )


@pytest.mark.parametrize("names", [(-1, 1), (1, 2), (False, True), ("no", "yes"), ("否", "是"), (0.0, 1.0)])
def test_any_two_labels(names):
    np.testing.assert_allclose(
        weights_of(lrgui.fit(X, [names[label] for label in y])), BEST.params, rtol=1e-7
    )


@pytest.mark.parametrize("weight", [1e-3, 40.0, 600.0, -40.0, -900.0, -1e30])
def test_the_loss_is_exact_at_any_z(weight):
    result = lrgui.fit([-1, 1], [0, 1], solver="gd", start=[weight, 0], iterations=0, standardize=False)
    assert result.loss == pytest.approx(
        float(mpmath.log1p(mpmath.exp(-mpmath.mpf(weight)))), rel=1e-14, abs=0
    )


@pytest.mark.parametrize("size", [0.1, 3, 12, 40, 400])
@pytest.mark.parametrize("rows", [2_003, 120_001])
def test_the_loss_is_exact_on_many_rows(size, rows):
    X = oracles.clouds(rows)[0] - 3.4
    for labels in (X[:, 0] > 0, X[:, 1] > 0):
        objective = Problem(oracles.dataset(X, labels.astype(int)), Settings(standardize=False)).objective
        loss = objective.evaluate(np.array([size, 0.0, 0.0])).loss
        assert loss == pytest.approx(oracles.loss(X, labels, [size, 0, 0]), rel=1e-14, abs=0)


@given(
    st.integers(1, 3).flatmap(
        lambda width: st.lists(
            st.lists(st.integers(0, 3), min_size=width, max_size=width), min_size=2, max_size=14
        )
    ),
    st.sampled_from(["newton", "gd"]),
    st.booleans(),
)
def test_separable_means_what_a_linear_program_says(points, solver, standardize):
    labels = np.arange(len(points)) % 2
    result = lrgui.fit(
        points, labels, solver=solver, learning_rate=0.1, iterations=80, standardize=standardize
    )
    assert (result.status == "separable") == oracles.is_separable(np.array(points), labels)
    if result.status == "converged":
        assert np.abs(oracles.gradient(np.array(points), labels, weights_of(result))).max() < 1e-2


@pytest.mark.parametrize(
    ("X", "y", "options", "words"),
    [
        ([[1, np.nan], [2, 3]], [0, 1], {}, "Row 1 of x2"),
        ([[1j], [2j]], [0, 1], {}, "real numbers"),
        ([[1], [2]], [0, 1, 1], {}, "one value for each"),
        (range(11), range(11), {}, "limit for classes"),
        ([[1], [2], [3]], [0, 1, np.nan], {}, "row 3 is missing"),
        (np.eye(2, 1000), [0, 1], {}, "limit is 1,000"),
        (np.eye(2, 50), [0, 1], {"degree": 2}, "limit is 1,000"),
        (X, y, {"solver": "magic"}, "no solver"),
        (X, y, {"learning_rate": -1}, "above 0"),
        (X, y, {"iterations": 1_000_001}, "1,000,000"),
        (X, y, {"iterations": 2.5}, "whole number"),
        (X, y, {"start": [1, 2]}, "3 are needed"),
        (X, y, {"solver": "lbfgs", "l1": 1}, "smooth loss"),
    ],
)
def test_bad_input_is_named(X, y, options, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(X, y, **options)


@pytest.mark.parametrize("start", ["ones", (1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 3)])
@pytest.mark.parametrize("penalty", [{}, {"l1": 0.1, "l2": 1}])
def test_what_all_classes_share_of_a_start_takes_no_digits_from_raw_powers(start, penalty):
    X, y = oracles.classes(150, 1, 3)
    income, options = np.exp(X / 2 + 9).round(), {"degree": 3, "standardize": False, **penalty}
    result = lrgui.fit(income, y, start=start, iterations=40, **options)
    assert result.status == "converged" and result.iterations < 40
    assert result.loss == pytest.approx(lrgui.fit(income, y, **options).loss, abs=1e-12)
