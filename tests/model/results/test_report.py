import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.special import expit

import lrgui
from lrgui.model.results.inference import chi2_tail
from lrgui.model.results.report.best_fit import BestFit
from lrgui.model.results.report.effects import effect_of
from lrgui.model.results.report.report import KEYS
from tests import oracles
from tests.pupils import PUPILS

BINOMIAL = sm.families.Binomial()
FEATURES = PUPILS[["hours", "school"]]


def glm(formula, table=PUPILS):
    return smf.glm(formula, table, family=BINOMIAL).fit(tol=1e-12)


def best_fit(*points, **options):
    run = lrgui.fit(*points, **options).recording
    return BestFit.shared(run.dataset, run.settings)


def deviance_holding(X, y, place, value):
    """By SciPy's BFGS. X ends in a column of ones."""
    rest, signs = np.delete(X, place, axis=1), 1 - 2 * y

    def deviance(w):
        z = signs * (rest @ w + value * X[:, place])
        return 2 * np.logaddexp(0, z).sum(), 2 * (signs * expit(z)) @ rest

    return optimize.minimize(deviance, np.zeros(rest.shape[1]), jac=True, options={"gtol": 1e-9}).fun


@pytest.mark.parametrize("df", [1, 2, 7, 100, 20_001])
def test_the_tail_of_chi_squared_is_scipys(df):
    for chi2 in (0, 0.01 * df, df, 1.05 * df + 30):
        assert chi2_tail(chi2, df) == pytest.approx(stats.chi2.sf(chi2, df), rel=1e-8)


def test_a_category_is_dropped_whole_and_a_term_inside_an_interaction_stays():
    full = glm("y ~ hours + school")
    tests = lrgui.fit(FEATURES, PUPILS.y).report().term_tests
    smaller = [glm("y ~ school"), glm("y ~ hours")]
    assert (tests["terms"], tests["df"]) == (["hours", "school"], [1, 2])
    assert tests["chi2"] == pytest.approx([each.deviance - full.deviance for each in smaller])
    assert tests["aic"] == pytest.approx([each.aic for each in smaller])
    assert tests["p"] == pytest.approx(stats.chi2.sf(tests["chi2"], [1, 2]))
    tests = lrgui.fit(FEATURES, PUPILS.y, interactions=["hours:school"]).report().term_tests
    assert tests["terms"] == ["hours:school"]
    assert tests["chi2"] == pytest.approx([full.deviance - glm("y ~ hours * school").deviance])


@pytest.mark.parametrize("seed", range(12))
def test_profile_intervals_end_where_the_deviance_has_risen_by_3_84_also_near_separation(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(30, 2)) * [1, 5] + [0, 3]
    y = (X[:, 0] > 0).astype(int)
    y[np.argsort(abs(X[:, 0]))[: 2 + seed]] ^= 1  # the fewer are flipped, the nearer to separation
    X, y = np.vstack([X, X[abs(X[:, 0]).argsort()[:3]]]), np.append(y, 1 - y[abs(X[:, 0]).argsort()[:3]])
    result = lrgui.fit(X, y, standardize=bool(seed % 2))
    columns = np.column_stack([X, np.ones(len(X))])
    for place, ends in enumerate(result.report().profile_intervals):
        rises = [deviance_holding(columns, y, place, end) - result.inference.deviance for end in ends]
        assert ends[0] < ends[1] and rises == pytest.approx([3.8414588] * 2, abs=1e-5)


def test_a_profile_follows_the_refitted_deviance_between_its_points():
    X, y = oracles.clouds(40)
    fit = best_fit(X, y)
    profile, columns = fit.profile(1, 0), np.column_stack([X, np.ones(len(X))])
    values = np.linspace(*profile.values[[0, -1]], 8)
    rises = [deviance_holding(columns, y, 0, value) - fit.inference.deviance for value in values]
    assert profile.rise_at(values) == pytest.approx(rises, abs=0.03)


def test_the_whole_model_and_its_rows_agree_with_statsmodels():
    fit, report = glm("y ~ hours + school"), lrgui.fit(FEATURES, PUPILS.y).report()
    n, cox_snell = len(PUPILS), fit.pseudo_rsquared("cs")
    assert (report.df_residual, report.bic) == (fit.df_resid, pytest.approx(fit.bic_llf))
    assert report.mcfadden_r2 == pytest.approx(fit.pseudo_rsquared("mcf"))
    assert report.nagelkerke_r2 == pytest.approx(cox_snell / (1 - np.exp(2 * fit.llnull / n)))
    influence = fit.get_influence()
    largest = np.argsort(-np.asarray(influence.cooks_distance[0]), kind="stable")[:5]
    for key, values in {
        "cooks_distance": influence.cooks_distance[0],
        "leverage": influence.hat_matrix_diag,
        "residual": fit.resid_deviance,
    }.items():
        assert report.influence[key] == pytest.approx(np.asarray(values)[largest], rel=1e-5)
    groups = PUPILS.assign(p=fit.mu).groupby(pd.qcut(fit.mu.round(12), 10), observed=True)
    seen, due, size = groups.y.sum(), groups.p.sum(), groups.size()
    chi2 = ((seen - due) ** 2 / (due * (1 - due / size))).sum()
    expected = {"test": "hosmer-lemeshow", "chi2": chi2, "df": 8, "p": stats.chi2.sf(chi2, 8)}
    assert report.goodness_of_fit == pytest.approx(expected)


def test_counted_rows_give_the_figures_of_the_rows_written_out():
    counts = np.random.default_rng(0).integers(0, 4, len(PUPILS))
    long = PUPILS.loc[PUPILS.index.repeat(counts)]
    counted = lrgui.fit(FEATURES, PUPILS.y, counts=counts).report()
    written = lrgui.fit(long[["hours", "school"]], long.y).report()
    for key in ("df_residual", "bic", "mcfadden_r2", "nagelkerke_r2", "goodness_of_fit"):
        assert getattr(counted, key) == pytest.approx(getattr(written, key)), key
    np.testing.assert_allclose(counted.profile_intervals, written.profile_intervals, rtol=1e-6)


def test_three_classes_have_tests_and_bands_of_their_contrasts():
    points, labels = PUPILS[["hours", "y"]].rename(columns={"y": "passed"}), PUPILS.school
    full, smaller = (
        sm.MNLogit(labels, each.assign(one=1)).fit(disp=False) for each in (points, points[["hours"]])
    )
    report = lrgui.fit(points, labels).report()
    assert report.term_tests["df"] == [2, 2] and report.bic == pytest.approx(full.bic)
    assert report.term_tests["chi2"][1] == pytest.approx(2 * (full.llf - smaller.llf))
    assert np.shape(report.profile_intervals) == (2, 3, 2) and "the same model" in str(report)

    def log_odds_of_north(weights):
        z = np.append(0, weights.reshape(2, 3) @ [PUPILS.hours.min(), 0, 1])
        return z[1] - np.logaddexp(z[0], z[2])

    weights = full.params.to_numpy().T.ravel()
    slope = optimize.approx_fprime(weights, log_odds_of_north)
    reach = 1.959964 * np.sqrt(slope @ full.cov_params().to_numpy() @ slope)
    band = effect_of(best_fit(points, labels), 0, None).curves[1].band
    assert [end[0] for end in band] == pytest.approx(
        expit(log_odds_of_north(weights) + np.array([-reach, reach])), 1e-4
    )


def test_an_effect_has_statsmodels_band_for_each_level_and_points_for_a_category():
    fit, oracle = best_fit(FEATURES, PUPILS.y), glm("y ~ hours + school")
    effect = effect_of(fit, 0, 1)
    assert [curve.level for curve in effect.curves] == ["east", "north", "west"]
    for curve in effect.curves:
        rows = pd.DataFrame({"hours": effect.across, "school": curve.level})
        expected = oracle.get_prediction(rows).summary_frame()[["mean", "mean_ci_lower", "mean_ci_upper"]]
        np.testing.assert_allclose([curve.p, *curve.band], expected.T, rtol=1e-6)
    effect = effect_of(fit, 1, None)
    rows = pd.DataFrame({"hours": PUPILS.hours.mean(), "school": effect.names})
    assert list(map(str, effect.held)) == [f"hours = {PUPILS.hours.mean():.3g}"]
    np.testing.assert_allclose(effect.curves[0].p, oracle.predict(rows), rtol=1e-6)


@pytest.mark.parametrize(
    ("points", "options", "reason"),
    [
        ((FEATURES, PUPILS.y), {"l2": 1}, "penalty"),
        ((FEATURES, PUPILS.y), {"l1": 1}, "penalty"),
        ((FEATURES, PUPILS.hours > 5), {}, "separable"),
    ],
)
def test_no_figure_is_given_that_does_not_hold(points, options, reason):
    report = lrgui.fit(*points, **options).report()
    assert [getattr(report, key) for key in KEYS] == [None] * len(KEYS)
    assert reason in str(report) and "hours" in str(report) and "std. error" not in str(report)


def test_a_test_of_fit_needs_enough_groups_of_enough_rows():
    saturated = lrgui.fit(PUPILS.assign(room=PUPILS.index % 11), formula="y ~ factor(room)").report()
    assert saturated.goodness_of_fit is None and "too few distinct groups" in str(saturated)
    small = lrgui.fit(PUPILS[["hours"]][:25], PUPILS.y[:25]).report()
    assert small.goodness_of_fit["p"] is None and "too small" in str(small) and "Hosmer" not in str(small)


def test_the_report_is_of_the_best_fit_wherever_the_run_stopped():
    early = lrgui.fit(FEATURES, PUPILS.y, solver="gd", iterations=2).report()
    assert early.bic == pytest.approx(glm("y ~ hours + school").bic_llf)
