"""A status is true: against high-precision arithmetic, a linear program and statsmodels."""

import numpy as np
import pytest

import lrgui
from lrgui.explain.diagnosis import diagnose
from lrgui.explain.verdicts import verdict
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.result import Result
from lrgui.model.solvers.fallback import RobustObjective
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.oracles import weights_of
from tests.runs import train


def skewed(seed, features=1, rows=40):
    random = np.random.default_rng(seed)
    X = np.exp(random.normal(size=(rows, features)))
    return X, random.logistic(size=rows) < np.log(X[:, 0]) / 2


def coded(seed, code, rows):
    X, y = oracles.clouds(40, 1, seed)
    X[:rows] = code
    return X, y


HARD = [
    *((*skewed(seed), 6) for seed in range(4)),
    (*coded(0, 1e11, 1), 1),
    (*coded(1, -1e11, 1), 1),
    (*coded(2, 1e9, 4), 1),
    (*coded(3, 999, 1), 3),
    (*coded(4, 999, 3), 4),
]


@pytest.mark.parametrize(("X", "y", "degree"), HARD)
def test_far_values_and_skewed_powers_reach_the_exact_optimum(X, y, degree):
    best = oracles.exact_optimum(X, y, degree)
    for standardize in (True, False):
        result = lrgui.fit(X, y, degree=degree, standardize=standardize)
        assert (result.status, result.loss) == ("converged", pytest.approx(best, abs=1e-6))


@pytest.mark.parametrize(("seed", "best"), [(13, 0.5688577031), (19, 0.5558903062)])
def test_two_skewed_columns_at_degree_8(seed, best):
    """The best losses are from `oracles.exact_optimum`, which takes a minute on these."""
    random = np.random.default_rng(seed)
    result = lrgui.fit(np.exp(random.normal(size=(300, 2))), random.random(300) < 0.5, degree=8)
    assert (result.status, result.loss) == ("converged", pytest.approx(best, abs=1e-6))


def test_imprecise_is_rare_on_skewed_data_and_absent_on_ordinary_data():
    statuses = [lrgui.fit(*skewed(seed, 2, 150), degree=5).status for seed in range(20)]
    assert statuses.count("imprecise") <= 1 and statuses.count("converged") >= 15
    for generator in GENERATORS.values():
        for degree in (1, 2, 4, 8):
            assert (
                train(generator.make(), Settings(degree=degree, iterations=0)).optimum.outcome != "imprecise"
            )


@pytest.mark.parametrize("code", [1e17, 1e30, 1e99])
def test_a_value_too_far_for_float64_is_named_and_is_never_separable(code):
    X, y = oracles.clouds()
    X[7, 1] = code
    result = lrgui.fit(X, y)
    assert (result.status, result.standard_errors) == ("imprecise", None)
    words = str(diagnose(result.recording, result.iterations).message)
    assert all(word in words for word in ("x2", "row 8", "remove"))


def test_raw_powers_of_years_are_imprecise_and_the_fix_works():
    X, y = oracles.clouds()
    run = lrgui.fit(X + 1e6, y, degree=3, standardize=False).recording
    diagnosis = diagnose(run, run.last)
    assert (diagnosis.kind, diagnosis.fix.changes) == ("imprecise", {"standardize": True})
    assert lrgui.fit(X + 1e6, y, degree=3).status == "converged"


@pytest.mark.parametrize("seed", range(6))
def test_separable_means_what_a_linear_program_says_with_ties_in_decimals_and_more_classes(seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        classes, rows, width = random.integers(2, 5), random.integers(5, 25), random.integers(1, 4)
        whole, y = random.integers(0, 4, (rows, width)), np.arange(rows) % classes
        data = oracles.dataset(whole * 0.1 + random.choice([0, 0.7, 2000]), y)
        run = train(data, Settings(standardize=random.random() < 0.5))
        assert run.status_at(run.last) == ("separable" if oracles.is_separable(whole, y) else "converged")


@pytest.mark.parametrize("solver", ["gd", "momentum", "adam", "lbfgs"])
@pytest.mark.parametrize("seed", range(3))
def test_converged_means_that_each_weight_is_right_to_four_digits(solver, seed):
    X, y = oracles.clouds(100, 3, seed)
    X = X * [1, 1e4, 0.01] + [2000, 0, 0]
    result = lrgui.fit(X, y, solver=solver)
    assert result.status == "converged"
    np.testing.assert_allclose(weights_of(result), oracles.statsmodels_fit(X, y).params, rtol=1e-4)


def test_a_weight_whose_best_value_is_zero_does_not_hold_descent_up():
    X = [[x, height] for x in (1, 2, 3, 4, 2, 3) for height in (-1, 1)]
    result = lrgui.fit(X, np.repeat([0, 0, 1, 1, 1, 0], 2), solver="gd", start="ones")
    assert result.status == "converged" and abs(result.coefficients[1]) < 1e-4 * abs(result.intercept)


def test_a_tolerance_judges_by_the_loss_whether_or_not_the_run_stops():
    X, y = oracles.clouds()
    best = -oracles.statsmodels_fit(X, y).llf / len(y)
    stopped = lrgui.fit(X, y, solver="gd", tolerance=1e-3)
    assert stopped.history.loss[-1] <= best + 1e-3 < stopped.history.loss[-2]
    options = {"solver": "gd", "iterations": stopped.iterations + 5}
    unstopped = lrgui.fit(X, y, tolerance=1e-3, early_stop=False, **options)
    assert (unstopped.status, unstopped.iterations) == ("converged", stopped.iterations + 5)
    assert lrgui.fit(X, y, tolerance=0, **options).status == "iteration-limit"


def test_sgd_says_calmly_how_near_it_hovers():
    X, y = oracles.clouds()
    result = lrgui.fit(X, y, solver="sgd", iterations=600)
    gap = result.loss + oracles.statsmodels_fit(X, y).llf / len(y)
    words = str(verdict(result.recording, 600))
    assert result.status == "iteration-limit" and "hovers" in words and f"{gap:.2g}" in words


@pytest.mark.parametrize("l1", [0, 1])
def test_a_tiny_penalized_feature_does_not_stall_the_others(l1):
    """Its weight would have to be 1e9 to matter, so the fit is that of the other feature alone."""
    X, y = oracles.clouds()
    options = {"degree": 3, "l2": 1, "l1": l1, "standardize": False}
    alone, beside = (lrgui.fit(each, y, **options) for each in (X[:, :1], X * [1, 1e-9]))
    assert (beside.status, beside.loss) == ("converged", pytest.approx(alone.loss, abs=1e-9))


def test_an_offset_does_not_change_a_raw_fit_with_l1():
    X, y = oracles.clouds()
    near, far = (lrgui.fit(each, y, l1=2, standardize=False) for each in (X, X + 1e8))
    assert far.status == "converged"
    np.testing.assert_allclose(far.coefficients, near.coefficients, rtol=1e-5)


@pytest.mark.parametrize("standardize", [True, False])
def test_a_start_that_is_already_certain_of_a_separated_point_is_no_optimum(standardize):
    result = lrgui.fit(
        [1, 1, 2, 0], [0, 1, 1, 0], start=(1000, 0 if standardize else -1000), standardize=standardize
    )
    assert result.status == "separable"


def test_a_witness_is_sought_among_weights_with_no_idle_part():
    """What all classes share, or what a repeated term cancels, would only add rounding to each margin."""
    X, y = oracles.classes(30, 1, 3)
    X = np.hstack([X, X])
    problem = Problem(oracles.dataset(X, y), Settings())
    robust = RobustObjective(problem.objective)
    shared, cancelling = np.tile([5.0, 6, 7], 3), np.kron([1, 2, 4], [1, -1, 0])
    intercepts = np.kron([0, 1, 3], [0, 0, 1])
    np.testing.assert_allclose(robust.reduced(shared + cancelling + intercepts), [0, 1, 0, 3], atol=1e-12)


@pytest.mark.parametrize("tenths", [100, 1000])
def test_classes_that_differ_only_by_the_rounding_of_a_sum_are_not_separable(tenths):
    """The column is a constant, which was typed for one class and added up for the other."""
    X, y = oracles.clouds(30, 1)
    constant = np.where(y, np.cumsum([0.1] * tenths)[-1], tenths / 10)
    assert np.ptp(constant) > 0 and not oracles.is_separable(X, y)
    assert lrgui.fit(np.column_stack([X, constant]), y).status == "imprecise"


@pytest.mark.parametrize("seed", [1, 19, 37])
def test_very_unequal_counts_have_no_say_in_what_is_separable(seed):
    random = np.random.default_rng(seed)
    X, y = np.exp(random.normal(size=(60, 2))), np.minimum(random.integers(0, 12, 60), 2)
    result = lrgui.fit(X, y, degree=2, counts=np.floor(10 ** random.uniform(0, 7, 60)))
    assert len(set(y)) == 3 and oracles.is_separable(np.column_stack([X, X**2, X.prod(axis=1)]), y)
    assert result.status == "separable" and result.iterations <= 100


def test_l1_finds_the_weight_of_a_level_that_hardly_shows_in_the_loss():
    """A raw dummy's optimum is where the events expected at its level are l1 more than those seen."""
    counts = [1e11, 1e11, 50, 1]
    result = lrgui.fit([0, 0, 1, 1], [0, 1, 0, 1], counts=counts, l1=0.5, standardize=False)
    assert result.status == "converged"
    assert result.coefficients[0] == pytest.approx(np.log(1.5 / 49.5), rel=1e-4)


@pytest.mark.parametrize("solver", ["gd", "newton"])
def test_each_way_in_which_l1_can_split_a_weight_between_equal_terms_has_converged(solver):
    X, y = oracles.clouds(80, 1)
    settings = Settings(solver, l1=1, start=(2, 0.5, 0), iterations=1000)
    problem = Problem(oracles.dataset(np.hstack([X, X]), y), settings)
    problem.optimum()  # as in the window, which finds it from zeros
    run = Trainer.starting(problem, settings).finish()
    both = Result(run, run.last)
    assert both.status == "converged"
    assert both.coefficients.sum() == pytest.approx(lrgui.fit(X, y, l1=1).coefficients[0], rel=1e-5)


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_rounding_that_moves_all_classes_alike_is_not_imprecise(seed):
    """Only the penalty holds those moves back, and on such large terms it is very weak."""
    X, y = oracles.classes(200, 2, 3, seed)
    X = (X - 3) * [1000, 1] + [0, 50]
    assert lrgui.fit(X, y, degree=3, l2=1, standardize=False).status == "converged"
