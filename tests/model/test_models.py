"""Polynomials, penalties, the test split and the scores, against scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

import lrgui
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.scores import scores_of
from lrgui.model.solvers import SOLVERS
from tests import oracles
from tests.oracles import standardized, weights_of

MOONS = GENERATORS["moons"].make(200, noise=0.9)
X, y = oracles.clouds()


def expanded(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)


@pytest.mark.parametrize("degree", [1, 3, 8])
@pytest.mark.parametrize("standardize", [True, False])
def test_l2_agrees_with_scikit_learn(degree, standardize):
    X = MOONS.x / 5 - 1
    terms = standardized(expanded(standardized(X), degree)) if standardize else expanded(X, degree)
    peer = LogisticRegression(C=2, solver="newton-cholesky", tol=1e-12).fit(terms, MOONS.y)
    result = lrgui.fit(X, MOONS.y, degree=degree, l2=0.5, standardize=standardize)
    assert result.status == "converged"
    np.testing.assert_allclose(result.predict_proba(X), peer.predict_proba(terms)[:, 1], atol=1e-7)
    inputs = X if result.u is None else (X - result.u[0]) / result.u[1]
    np.testing.assert_allclose(
        expanded(inputs, degree) @ result.coefficients + result.intercept,
        peer.decision_function(terms),
        atol=1e-5,
    )


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "newton-normalized"])
def test_l2_works_with_every_solver(solver):
    peer = LogisticRegression(C=0.1, tol=1e-10).fit(standardized(X), y)
    result = lrgui.fit(X, y, solver=solver, l2=10, batch_size=len(y))
    np.testing.assert_allclose(result.predict_proba(X), peer.predict_proba(standardized(X))[:, 1], atol=5e-3)


@pytest.mark.parametrize(("solver", "standardize"), [("newton", True), ("newton", False), ("gd", True)])
@pytest.mark.parametrize("l2", [0, 2])
def test_l1_gives_scikit_learns_exact_zeros(solver, standardize, l2):
    X, y = oracles.clouds(100, 8, seed=3)
    X = X - 3
    terms = standardized(X) if standardize else X
    peer = LogisticRegression(
        C=1 / (8 + l2), l1_ratio=8 / (8 + l2), solver="saga", tol=1e-12, max_iter=10**5, random_state=0
    )
    peer.fit(terms, y)
    result = lrgui.fit(
        X, y, solver=solver, l1=8, l2=l2, standardize=standardize, tolerance=1e-13, start="ones"
    )
    assert 0 < np.count_nonzero(result.coefficients) < 8
    assert ((result.coefficients == 0) == (peer.coef_[0] == 0)).all()
    np.testing.assert_allclose(result.predict_proba(X), peer.predict_proba(terms)[:, 1], atol=1e-5)


def test_a_polynomial_on_years_keeps_its_digits():
    expected = oracles.statsmodels_fit(expanded(standardized(MOONS.x), 3), MOONS.y)
    result = lrgui.fit(MOONS.x + 2000, MOONS.y, degree=3)
    np.testing.assert_allclose(weights_of(result), expected.params, rtol=1e-6)
    np.testing.assert_allclose(result.standard_errors, expected.bse, rtol=1e-6)


def test_nothing_is_learned_from_test_rows():
    result = lrgui.fit(X, y, test_fraction=0.25, solver="gd", l2=1)
    test = result.is_test
    assert [test[y == label].sum() for label in (0, 1)] == [10, 10]
    np.testing.assert_array_equal(
        result.history.weights, lrgui.fit(X[~test], y[~test], solver="gd", l2=1).history.weights
    )
    assert result.history.test_loss[-1] == pytest.approx(
        metrics.log_loss(y[test], result.predict_proba(X[test]))
    )
    assert (lrgui.fit(X, y, test_fraction=0.25, seed=1).is_test != test).any()


@pytest.mark.parametrize("fraction", [0.1, 0.3, 0.9])
def test_no_point_changes_side_when_another_is_added(fraction):
    everyone = lrgui.fit(X, y, test_fraction=fraction, iterations=0).is_test
    for count in range(30, len(y)):
        assert (
            lrgui.fit(X[:count], y[:count], test_fraction=fraction, iterations=0).is_test == everyone[:count]
        ).all()


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.7])
def test_scores_agree_with_scikit_learn(threshold):
    run = lrgui.fit(np.round(X, 0), y).recording  # with ties
    predictor = Predictor.at(run, run.last)
    scores, p = (
        scores_of(predictor, run.split, threshold, with_roc=True)[0],
        predictor.probabilities(np.round(X, 0)),
    )
    assert list(scores.confusion(1)) == metrics.confusion_matrix(y, p > threshold).ravel().tolist()
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(y, p > threshold))
    for name in ("precision", "recall", "f1"):
        assert getattr(scores.confusion(1), name) == pytest.approx(
            getattr(metrics, f"{name}_score")(y, p > threshold)
        )
    assert scores.rocs[1].area == pytest.approx(metrics.roc_auc_score(y, p))
    np.testing.assert_allclose(
        scores.rocs[1][:2], metrics.roc_curve(y, p, drop_intermediate=False)[:2], atol=1e-12
    )


def test_the_coefficient_table_agrees_with_statsmodels():
    result, peer = lrgui.fit(X, y), oracles.statsmodels_fit(X, y)
    expected = np.column_stack(
        [peer.params, peer.bse, peer.tvalues, peer.pvalues, np.exp(peer.params), np.exp(peer.conf_int())]
    )
    np.testing.assert_allclose(result.inference.contrasts[1], expected, rtol=1e-6)
    assert lrgui.fit(X, y, l2=1).standard_errors is None
    assert lrgui.fit(X, y, iterations=1).standard_errors is None


def test_a_data_frame_is_read_by_its_column_names():
    frame = pd.DataFrame(X, columns=["age", "pay"])
    result = lrgui.fit(frame, pd.Series(np.where(y, "Yes ", "no")))
    assert (result.features, result.classes) == (("age", "pay"), ("no", "Yes"))
    np.testing.assert_allclose(
        result.predict_proba(frame[["pay", "age"]]), oracles.statsmodels_fit(X, y).predict()
    )
