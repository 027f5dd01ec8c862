"""Three or more classes, against scikit-learn and statsmodels."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import MNLogit

from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.results.scores import scores_of
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.runs import train

X, y = oracles.classes(90, 2, 3)


def fit(X, y, **options):
    run = train(oracles.dataset(X, y), Settings.of(**options))
    return Result(run, run.last)


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "newton-normalized"])
def test_each_solver_reaches_scikit_learns_weights(solver):
    Z = oracles.standardized(X)
    peer = LogisticRegression(C=0.5, tol=1e-12, solver="newton-cholesky").fit(Z, y)
    result = fit(Z, y, solver=solver, l2=2, batch_size=len(y))
    assert result.status == "converged"
    np.testing.assert_allclose(result.coefficients, peer.coef_, rtol=2e-4)
    np.testing.assert_allclose(result.intercept, peer.intercept_, rtol=2e-4)


@pytest.mark.parametrize("classes", [3, 4])
def test_l1_reaches_scikit_learns_loss(classes):
    X, y = oracles.classes(80, 5, classes)
    Z = oracles.standardized(X)
    peer = LogisticRegression(
        C=0.25, l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**4, random_state=0
    ).fit(Z, y)
    result = fit(Z, y, l1=4)
    assert result.status == "converged" and (result.coefficients == 0).any()
    assert result.loss == pytest.approx(
        metrics.log_loss(y, peer.predict_proba(Z)) + 4 * abs(peer.coef_).sum() / 80
    )


@pytest.mark.parametrize("reference", [0, 2])
@pytest.mark.parametrize("offset", [0, 1e7])
def test_contrasts_are_those_of_statsmodels(reference, offset):
    others = [label for label in range(3) if label != reference]
    peer = MNLogit(np.argsort([reference, *others])[y], oracles.with_ones(X)).fit(disp=0, tol=1e-12)
    result = fit(X + offset, y, reference=reference, standardize=False)
    contrasts = np.array([[each.estimate for each in result.inference.contrasts[label]] for label in others])
    np.testing.assert_allclose(contrasts[:, :2], peer.params.T[:, :2], rtol=1e-5)
    np.testing.assert_allclose(result.standard_errors[:, :2], peer.bse.T[:, :2], rtol=1e-5)
    assert (result.inference.aic, result.inference.p) == pytest.approx((peer.aic, peer.llr_pvalue), rel=1e-4)


def test_scores_agree_with_scikit_learn():
    run = fit(X, y).recording
    predictor = Predictor.at(run, run.last)
    scores, probabilities = scores_of(predictor, run.split, with_roc=True)[0], predictor.probabilities(X)
    np.testing.assert_array_equal(scores.matrix, metrics.confusion_matrix(y, probabilities.argmax(axis=1)))
    for label in range(3):
        assert scores.rocs[label].area == pytest.approx(
            metrics.roc_auc_score(y == label, probabilities[:, label])
        )


def test_a_class_of_two_rows_stays_in_training():
    labels = np.append(np.arange(88) % 2, [2, 2])
    assert not any(fit(X, labels, test_fraction=0.9, seed=seed, l2=1).is_test[-2:].any() for seed in range(5))


def test_a_new_class_keeps_the_boundary_and_so_does_losing_it():
    data = oracles.dataset(X, y)
    two = train(data.subset(y != 1), Settings())
    before, three = Predictor.at(two, two.last), Problem(data, Settings())
    after = Predictor(three.transform, three.layout, before.weights_under(three.transform, three.layout))
    np.testing.assert_array_equal(after.predicted(after.scores(X)), before.predicted(before.scores(X)))
    np.testing.assert_allclose(after.weights_under(two.transform, two.layout), before.weights)


def raw_columns(seed, classes):
    """An income and a mass in their own units, whose cubes differ from 1 by fourteen orders."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.lognormal(10.5, 0.7, 200), random.normal(4200, 800, 200)]).round()
    scores = oracles.standardized(X) @ random.normal(size=(2, classes))
    return X, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def test_raw_powers_reach_the_loss_of_standardized_ones():
    for seed in range(40, 70):
        X, y = raw_columns(seed, 4)
        raw, standard = (
            fit(X[:, :1], y, degree=3, standardize=each, iterations=60) for each in (False, True)
        )
        assert raw.status == "converged" and raw.loss == pytest.approx(standard.loss, abs=1e-10)


def test_l2_on_raw_powers_finds_the_optimum():
    for seed in range(6):
        X, y = raw_columns(seed, 3)
        X = np.column_stack([X, 1990 + np.arange(len(y)) % 30])
        result = fit(X, y, degree=3, standardize=False, l2=0.1, iterations=60)
        assert result.status == "converged" and result.loss > fit(X, y, degree=3).loss
