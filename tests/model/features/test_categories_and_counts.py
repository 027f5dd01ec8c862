"""Categories, interactions, gaps and counted rows, against statsmodels and against the expanded rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics

from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature
from lrgui.model.results.predictor import Predictor
from lrgui.model.results.result import Result
from lrgui.model.results.scores import scores_of
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.oracles import weights_of
from tests.runs import train

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame({"dose": RANDOM.normal(5, 2, 150), "site": RANDOM.integers(0, 3, 150)})
FRAME["y"] = (RANDOM.logistic(size=150) < (FRAME.dose - 5) * FRAME.site / 3).astype(int)
FEATURES = Feature("dose"), Feature("site", ("a", "b", "c", "new"), reference=1)
DATA = Dataset(FRAME[["dose", "site"]].to_numpy(float), FRAME.y.to_numpy(), FEATURES)


def fit(data, **options):
    run = train(data, Settings.of(**options))
    return Result(run, run.last)


def test_levels_and_interactions_give_statsmodels_table():
    result = fit(DATA, interactions=["Dose:site"])
    assert result.terms == ("dose", "site[a]", "site[c]", "dose:site[a]", "dose:site[c]")
    peer = smf.logit("y ~ dose * C(site, Treatment(1))", FRAME).fit(disp=0)
    order = [3, 1, 2, 4, 5, 0]
    np.testing.assert_allclose(weights_of(result), peer.params.iloc[order], rtol=1e-6)
    np.testing.assert_allclose(result.standard_errors, peer.bse.iloc[order], rtol=1e-6)
    found = result.inference
    expected = -2 * peer.llf, -2 * peer.llnull, peer.aic, peer.llr_pvalue
    np.testing.assert_allclose((found.deviance, found.null_deviance, found.aic, found.p), expected, rtol=1e-6)


def test_powers_are_of_numbers_only():
    result = fit(DATA, degree=2)
    assert result.terms == ("u(dose)", "site[a]", "site[c]", "u(dose)^2")
    peer = smf.logit("y ~ dose + I(dose**2) + C(site)", FRAME).fit(disp=0)
    np.testing.assert_allclose(
        Predictor.at(result.recording, -1).probabilities(DATA.x), peer.predict(), rtol=1e-6
    )
    assert result.inference.p == pytest.approx(peer.llr_pvalue, rel=1e-5)


def test_a_level_seen_only_in_test_rows_gets_no_prediction_and_no_score():
    x, is_test = DATA.x.copy(), np.arange(150) >= 120
    x[-4:, 1] = 3
    run = train(replace(DATA, x=x, is_test=is_test), Settings())
    predictor = Predictor.at(run, run.last)
    probabilities = predictor.probabilities(x)
    assert np.flatnonzero(np.isnan(probabilities)).tolist() == [146, 147, 148, 149]
    assert run.test_loss[-1] == pytest.approx(metrics.log_loss(DATA.y[120:146], probabilities[120:146]))
    test = scores_of(predictor, run.split)[1]
    assert (test.unpredicted, test.matrix.sum()) == (4, 26)


def test_gaps_are_filled_from_the_training_rows_only():
    x = DATA.x.copy()
    x[::7, 0] = x[::11, 1] = np.nan
    result = fit(replace(DATA, x=x, fills_missing=True), test_fraction=0.4)
    training = pd.DataFrame(x[~result.is_test])
    filled = training.fillna({0: training[0].median(), 1: training[1].mode()[0]}).to_numpy()
    np.testing.assert_allclose(
        weights_of(result), weights_of(fit(Dataset(filled, DATA.y[~result.is_test], FEATURES)))
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options", [{}, {"l2": 3, "degree": 2}, {"l1": 2}, {"solver": "gd", "iterations": 9}]
)
def test_counted_rows_are_the_expanded_rows(classes, options):
    data, counts = oracles.dataset(*oracles.classes(45, 2, classes)), np.arange(45) % 4
    counted = fit(replace(data, counts=counts.astype(float)), **options)
    expanded = fit(data.subset(np.arange(45).repeat(counts)), **options)
    np.testing.assert_allclose(counted.history.weights, expanded.history.weights, rtol=1e-7, atol=1e-9)
    if expanded.inference:
        np.testing.assert_allclose(counted.standard_errors, expanded.standard_errors)
        assert counted.inference.aic == pytest.approx(expanded.inference.aic)
    ours, theirs = (
        scores_of(Predictor.at(each.recording, -1), each.recording.split, with_roc=True)[0]
        for each in (counted, expanded)
    )
    np.testing.assert_array_equal(ours.matrix, theirs.matrix)
    assert ours.rocs[1].area == pytest.approx(theirs.rocs[1].area)


def test_grouped_outcomes_give_rs_deviance():
    dose, events, failures = (
        np.arange(8.0),
        np.array([0, 1, 4, 3, 9, 8, 30, 12]),
        np.array([9, 12, 9, 5, 6, 2, 3, 0]),
    )
    data = Dataset(
        dose.repeat(2)[:, None],
        np.tile([1, 0], 8),
        (Feature("dose"),),
        counts=np.column_stack([events, failures]).ravel().astype(float),
        groups=np.arange(8).repeat(2),
    )
    peer = sm.GLM(np.column_stack([events, failures]), oracles.with_ones(dose), sm.families.Binomial()).fit(
        tol=1e-12
    )
    found = fit(data).inference
    np.testing.assert_allclose(
        (found.deviance, found.null_deviance, found.aic), (peer.deviance, peer.null_deviance, peer.aic)
    )
