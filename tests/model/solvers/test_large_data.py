"""Newton's shortcuts on large data cost no digit, and are the same wherever the run is made."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_info, threadpool_limits

import lrgui
from lrgui.common.parallel import CORES, map_in_parallel, one_blas_thread
from lrgui.model.results.result import Result
from lrgui.model.solvers.direction import NewtonState
from lrgui.model.solvers.newton import newton_direction
from lrgui.model.training.loop import Trainer, state_at, take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.oracles import weights_of
from tests.runs import train

X, y = oracles.clouds(6000, 24)


def replayed_direction(run, iteration):
    """That of the step from this iteration, which must land where the run did."""
    problem = Problem(run.dataset, run.settings)
    with problem.computing():
        candidate, state = take_step(
            problem.objective, *state_at(problem.objective, run, iteration), run.settings
        )
    np.testing.assert_array_equal(candidate.weights, run.weights[iteration + 1])
    return state.direction


@pytest.mark.parametrize("standardize", [True, False])
def test_weights_and_standard_errors_keep_their_digits(standardize):
    result, peer = lrgui.fit(X, y, standardize=standardize), oracles.statsmodels_fit(X, y)
    np.testing.assert_allclose(weights_of(result), peer.params, rtol=1e-7, atol=1e-8)
    np.testing.assert_allclose(result.standard_errors, peer.bse, rtol=1e-8)


@pytest.mark.parametrize(("rows", "features", "l2"), [(6000, 24, 0), (120_000, 2, 0), (600, 90, 1)])
def test_each_step_replays_and_the_run_is_hardly_longer_than_with_the_exact_h(rows, features, l2):
    X, y = oracles.clouds(rows, features)
    quick, exact = (lrgui.fit(X, y, l2=l2, solver=solver) for solver in ("newton", "newton-plain"))
    assert all(replayed_direction(quick.recording, step).shortcut for step in range(quick.iterations))
    assert quick.iterations <= exact.iterations + 4
    np.testing.assert_allclose(weights_of(quick), weights_of(exact), rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize(("rows", "solver"), [(1000, "newton"), (6000, "newton-plain")])
def test_smaller_data_and_plain_newton_take_the_steps_of_a_hand_calculation(rows, solver):
    path = lrgui.fit(X[:rows], y[:rows], solver=solver, standardize=False, iterations=3).history.weights
    for w, following in pairwise(path):
        d = np.linalg.solve(oracles.hessian(X[:rows], w), oracles.gradient(X[:rows], y[:rows], w))
        np.testing.assert_allclose(following, w - d, rtol=1e-8)


def test_a_far_point_that_the_sample_misses_costs_few_steps():
    X, y = oracles.clouds(60_000, 6)
    X[1, 0] = -1e4
    result = lrgui.fit(X, y)
    assert result.iterations < 25
    np.testing.assert_allclose(weights_of(result), oracles.statsmodels_fit(X, y).params, atol=1e-8)


def test_skewed_powers_that_no_sample_stands_for_agree_with_scikit_learn():
    X, y = oracles.clouds(5000)
    Z = oracles.standardized(PolynomialFeatures(5, include_bias=False).fit_transform(np.exp(X - 3)))
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-13).fit(Z, y)
    np.testing.assert_allclose(lrgui.fit(Z, y, l2=1).coefficients, peer.coef_[0], atol=1e-7)


@pytest.mark.parametrize(("features", "classes"), [(90, 2), (20, 6)])
@pytest.mark.parametrize("is_correlated", [False, True])
def test_many_weights_with_l2_keep_their_digits(features, classes, is_correlated):
    X, y = oracles.classes(600, features, classes)
    Z, counts = oracles.standardized(X.cumsum(axis=1) if is_correlated else X), 1 + np.arange(600) % 3
    Z /= np.sqrt(np.cov(Z.T, fweights=counts, ddof=0).diagonal())
    peer = LogisticRegression(C=2, solver="newton-cholesky", tol=1e-13).fit(Z, y, counts)
    result = lrgui.fit(Z, y, counts=counts, l2=0.5, start="random")
    np.testing.assert_allclose(np.atleast_2d(result.coefficients), peer.coef_, atol=1e-7)


@pytest.mark.parametrize("l2", [1e9, 1e12])
def test_a_strong_penalty_costs_the_intercepts_no_digit(l2):
    """With the terms' weights all but 0, the probabilities are the classes' shares."""
    X, y = oracles.classes(200, 30, 5)
    y = np.maximum(y, np.arange(200) % 4)
    result = lrgui.fit(X, y, l2=l2)
    np.testing.assert_allclose(result.predict_proba(X).mean(axis=0), np.bincount(y) / 200, rtol=1e-8)


@pytest.mark.parametrize("seed", [0, 2])
def test_many_equal_points_do_not_stall_the_last_steps(seed):
    """Their losses round alike, so the sum is off by more than the last steps gain."""
    random = np.random.default_rng(seed)
    X = 1.0 * (random.random((40_000, 6)) < 0.1)
    y = random.random(40_000) < 1 / (1 + np.exp(1 - X @ random.normal(size=6)))
    result = lrgui.fit(X, y, iterations=15)
    assert result.iterations < 15
    np.testing.assert_allclose(weights_of(result), oracles.statsmodels_fit(X, y).params, atol=1e-8)


def test_terms_too_alike_for_conjugate_gradients_keep_their_digits():
    X, y = oracles.clouds(300, 6)
    Z = oracles.standardized(np.hstack([X**power for power in range(1, 13)]))
    peer = LogisticRegression(C=1e3, solver="newton-cholesky", tol=1e-13).fit(Z, y)
    result = lrgui.fit(Z, y, l2=1e-3)
    np.testing.assert_allclose(result.coefficients, peer.coef_[0], atol=1e-6)


@pytest.mark.parametrize(("rows", "features", "l2"), [(200_000, 9, 0), (4000, 130, 1)])
def test_one_thread_step_by_step_takes_the_same_steps_as_many_at_once(rows, features, l2):
    data, settings = oracles.dataset(*oracles.clouds(rows, features)), Settings(l2=l2)
    problem = Problem(data, settings)
    run = replace(Trainer.starting(problem, settings).recording, optimum=problem.optimum())
    while not run.is_finished:
        run = Trainer.resuming(problem, run).advance(1, np.inf)
    np.testing.assert_array_equal(run.weights, train(data, settings).weights)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_penalized_fit_from_a_random_start_agrees_with_scikit_learn(classes):
    X, y = oracles.classes(3000, 20, classes)
    Z = oracles.standardized(X)
    peer = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-12).fit(Z, y)
    run = train(oracles.dataset(Z, y), Settings(l2=10, start="random"))
    assert run.status_at(run.last) == "converged"
    np.testing.assert_allclose(np.atleast_2d(Result(run, run.last).coefficients), peer.coef_, atol=1e-7)
    assert classes == 2 or abs(run.layout.shaped(run.weights[-1])[:, :-1].sum(axis=0)).max() < 1e-9


def test_l1_meets_the_conditions_for_its_optimum():
    Z = oracles.standardized(X)
    weights = weights_of(lrgui.fit(Z, y, l1=330))
    g, is_zero = oracles.gradient(Z, y, weights)[:-1] * len(y), weights[:-1] == 0
    assert 0 < is_zero.sum() < 24 and (abs(g[is_zero]) <= 330).all()
    np.testing.assert_allclose(g[~is_zero], -330 * np.sign(weights[:-1][~is_zero]), rtol=1e-7)


@pytest.mark.parametrize(("rows", "status"), [([7, 9], "separable"), ([7, 8], "converged")])
def test_a_level_too_rare_for_the_sample_is_still_judged_rightly(rows, status):
    rare = np.isin(np.arange(len(y)), rows)
    assert lrgui.fit(np.column_stack([X, rare]), y).status == status


@pytest.mark.parametrize("count", [1e3, 1e5])
def test_a_level_that_one_long_step_makes_certain_is_still_separable(count):
    """The sample holds only the level's lightest row, so the first step takes it far out."""
    X, y = oracles.clouds(65_000)
    level = np.isin(np.arange(len(y)), [0, *range(2, 60, 2)])
    counts = np.where(level, count, 500.0)
    counts[0] = 1
    assert lrgui.fit(np.column_stack([X, level]), y, counts=counts).status == "separable"


def test_an_old_h_does_not_vouch_for_a_weight_that_has_run_off():
    level = np.isin(np.arange(len(y)), range(1, 400, 2))
    problem = Problem(oracles.dataset(np.column_stack([X, level]), y), Settings(standardize=False))
    rest = oracles.statsmodels_fit(X[~level], y[~level]).params
    near, far = (problem.objective.evaluate(np.insert(rest, -1, weight)) for weight in (0, 50))
    state = NewtonState(newton_direction(problem.objective, near, NewtonState()), t=1.0, steps=1)
    assert problem.optimum((far, state)).separable


def test_few_rows_with_many_weights_start_no_blas_threads():
    """On a busy computer they would make this fit twenty times slower."""
    problem = Problem(oracles.dataset(*oracles.classes(300, 10, 4)), Settings())
    with threadpool_limits(2), problem.computing():
        assert 1 in [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_a_fit_on_one_thread_leaves_another_free_to_stop_blas_threads():
    def blas_threads_inside():
        with one_blas_thread:
            return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    lrgui.fit(X, y)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(blas_threads_inside).result() == 1


def test_a_fit_leaves_the_callers_blas_threads_as_they_were():
    before = [each["num_threads"] for each in threadpool_info()]
    lrgui.fit(X, y)
    assert [each["num_threads"] for each in threadpool_info()] == before


@pytest.mark.skipif(CORES < 2, reason="one core has no other thread")
def test_ctrl_c_leaves_no_thread_at_work():
    begun, ended, is_helped = [], [], threading.Event()

    def work(item):
        if threading.current_thread() is threading.main_thread():
            is_helped.wait()
            raise KeyboardInterrupt
        begun.append(item)
        is_helped.set()
        ended.append(np.sort(np.sin(np.arange(100_000))))

    with pytest.raises(KeyboardInterrupt):
        map_in_parallel(work, range(200), 2)
    assert len(begun) == len(ended) < 199


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows starts each process afresh")
def test_a_forked_process_fits_with_threads_of_its_own():
    script = """
import os, threading, lrgui, numpy as np
X = np.random.default_rng(0).normal(size=(40_000, 10))
loss = lrgui.fit(X[:, 1:], X[:, 0] > 0).loss
threads = threading.active_count()
if os.fork() == 0:
    print(lrgui.fit(X[:, 1:], X[:, 0] > 0).loss == loss, (threading.active_count() > 1) == (threads > 1))
else:
    os.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["True", "True"]


def test_many_weights_without_a_penalty_agree_with_statsmodels():
    X, y = oracles.clouds(2000, 140)
    result, peer = lrgui.fit(X, y), oracles.statsmodels_fit(X, y)
    np.testing.assert_allclose(weights_of(result), peer.params, rtol=1e-7, atol=1e-8)
    np.testing.assert_allclose(result.standard_errors, peer.bse, rtol=1e-8)
