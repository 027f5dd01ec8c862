"""Each trouble is named, each fix really fixes it, and healthy runs are left alone."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lrgui.common.cancellation import cancellable
from lrgui.explain.diagnosis import Trials, diagnose
from lrgui.files.columns.choice import best_guess, select
from lrgui.files.samples import SAMPLES
from lrgui.files.tables.reader import read_table
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer, train
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings
from tests import oracles

RATED = ("gd", "sgd", "momentum", "adam")
LINEAR = ("two-clouds", "imbalanced", "outliers", "badly-scaled")
CLOUDS = GENERATORS["two-clouds"].make()


def run_of(data, **options):
    return train(data, Settings.of(**{"solver": "gd", **options}))


def kind_of(run):
    found = diagnose(run, run.last)
    return found and found.kind


def fixed(run, kind):
    found = diagnose(run, run.last)
    assert found and found.kind == kind
    after = train(run.dataset, run.settings.updated(**found.fix.changes))
    assert kind_of(after) != kind
    return after


def gap(run):
    data = run.dataset
    return run.loss[-1] + oracles.statsmodels_fit(data.x, data.y).llf / len(data)


def accuracy(run, data):
    return np.mean((Predictor.at(run, run.last).scores(data.x) > 0) == data.y)


@pytest.mark.parametrize(("rate", "kind"), [(1e-4, "rate-too-low"), (300, "rate-too-high")])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("solver", RATED)
def test_a_wrong_rate(solver, seed, rate, kind):
    data = GENERATORS[LINEAR[seed]].make(120, 0.7, seed)
    after = fixed(run_of(data, solver=solver, learning_rate=rate, iterations=200), kind)
    assert gap(after) < 0.02 and kind_of(after) is None


def test_the_suggested_rate_is_one_over_the_curvature_rounded_down():
    run = run_of(CLOUDS, learning_rate=100)
    limit = 1 / np.linalg.eigvalsh(oracles.hessian(oracles.standardized(CLOUDS.x), np.zeros(3)))[-1]
    assert limit / 2.5 < diagnose(run, run.last).fix.changes["learning_rate"] <= limit


def test_weights_that_blow_up():
    run = run_of(CLOUDS, learning_rate=1e6, l2=1)
    after = fixed(run, "rate-too-high")
    assert run.loss[-1] > 1e100 and after.status_at(after.last) is Status.CONVERGED


@pytest.mark.parametrize("solver", RATED)
@pytest.mark.parametrize(("scale", "rate"), [((1, 1), 0.5), ((1, 1), 1e-9), ((1e-5, 1e-8), 0.2)])
def test_badly_scaled(solver, scale, rate):
    data = GENERATORS["badly-scaled"].make(seed=RATED.index(solver))
    data = replace(data, x=data.x * scale)
    run = run_of(data, solver=solver, learning_rate=rate, standardize=False, iterations=400)
    after = fixed(run, "badly-scaled")
    assert gap(after) < 0.02 and kind_of(after) is None


@pytest.mark.parametrize("solver", ["gd", "adam", "lbfgs", "newton"])
@pytest.mark.parametrize("count", [6, 100])
def test_separable_is_good_news_and_a_penalty_gives_a_best_fit(solver, count):
    data = GENERATORS["separable"].make(count, seed=count)
    run = run_of(data, solver=solver)
    after = fixed(run, "separable")
    assert oracles.is_separable(data.x, data.y) and "Good news" in str(diagnose(run, run.last).message)
    assert after.status_at(after.last) is Status.CONVERGED and accuracy(after, data) == 1


@pytest.mark.parametrize("solver", ["gd", "newton"])
@pytest.mark.parametrize(
    "extra",
    [CLOUDS.x @ [2, -1], np.full(100, 7.0), (CLOUDS.x[:, 0] * 2.54).round(2)],
    ids=["sum", "one", "cm"],
)
def test_redundant_names_the_feature_and_the_fix_leaves_one_answer(solver, extra):
    data = replace(CLOUDS, x=np.column_stack([CLOUDS.x, extra]), features=numbers_named(("a", "b", "extra")))
    run = run_of(data, solver=solver)
    assert str(diagnose(run, run.last).message).startswith("extra ")
    after = fixed(run, "redundant")
    elsewhere = train(data, after.settings.updated(start=(3, -3, 1, 0), solver="newton"))
    np.testing.assert_allclose(after.weights[-1], elsewhere.weights[-1], atol=0.05)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("solver", "start", "kind"),
    [("newton-plain", (6, -6, 3), "newton-overshoot"), ("newton-normalized", "zeros", "hovering")],
)
def test_newtons_troubles(seed, solver, start, kind):
    data = GENERATORS[LINEAR[seed]].make(120, 0.7, seed)
    assert gap(fixed(run_of(data, solver=solver, start=start, iterations=30), kind)) < 1e-9


@pytest.mark.parametrize("name", ["circles", "xor", "moons", "spirals"])
@pytest.mark.parametrize(("solver", "count", "seed"), [("gd", 100, 0), ("newton", 300, 1)])
def test_a_higher_degree_does_better_on_fresh_points(name, solver, count, seed):
    run = run_of(GENERATORS[name].make(count, seed=seed), solver=solver, start=(-1, 1.5, 0))
    found = diagnose(run, run.last)
    after, fresh = (
        train(run.dataset, run.settings.updated(**found.fix.changes)),
        GENERATORS[name].make(2000, seed=9),
    )
    assert found.kind == "underfit" and accuracy(after, fresh) > accuracy(run, fresh) + 0.05


@pytest.mark.parametrize("seed", range(4))
def test_a_penalty_cures_overfitting_on_fresh_points(seed):
    make = GENERATORS["two-clouds"].make
    run = run_of(make(80, 0.8, seed), solver="newton", degree=7, test_fraction=0.3)
    after, fresh = fixed(run, "overfit"), make(2000, 0.8, 9)
    assert after.test_loss[-1] < run.test_loss[-1] / 2 and accuracy(after, fresh) > accuracy(run, fresh)


def assert_left_alone(run):
    trials = Trials(run)
    for iteration in {min(each, run.last) for each in (0, 1, 3, 25, 200, 1000)}:
        found = diagnose(run, iteration, trials=trials)
        assert found is None or (
            found.kind == "separable" and oracles.is_separable(run.dataset.x, run.dataset.y)
        )


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize(("seed", "solver"), list(enumerate([*RATED, "lbfgs", "newton", "newton-plain"])))
def test_healthy_runs_get_none(name, seed, solver):
    assert_left_alone(run_of(GENERATORS[name].make(seed=seed), solver=solver, test_fraction=seed % 2 / 4))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: str(sample.title))
def test_the_real_datasets_get_none(sample):
    assert_left_alone(run_of(select(read_table(sample.path), sample.choice).dataset))


@pytest.mark.skipif("LRGUI_CORPUS" not in os.environ, reason="needs the corpus")
@pytest.mark.parametrize(
    "name",
    ["ex2data1.txt", "Social_Network_Ads.csv", "ds1_a.csv", "ucla_binary.csv", "horseColicTraining.txt"],
)
def test_ordinary_files_get_none(name):
    table = read_table(Path(os.environ["LRGUI_CORPUS"], name))
    assert_left_alone(run_of(select(table, best_guess(table)).dataset))


def test_a_short_run_and_a_bold_rate_that_works_are_no_trouble():
    assert kind_of(run_of(CLOUDS, iterations=3)) is None
    assert_left_alone(run_of(CLOUDS, learning_rate=15))


def test_large_data_is_diagnosed_mid_run_and_the_fix_holds_on_all_of_it():
    data, settings = GENERATORS["imbalanced"].make(20_000), Settings("gd", learning_rate=500, iterations=150)
    trainer = Trainer.starting(Problem(data, settings), settings)
    run = replace(trainer.advance(10, 60), optimum=trainer.problem.optimum())
    found = diagnose(run, 10)
    assert found.kind == "rate-too-high" and gap(train(data, settings.updated(**found.fix.changes))) < 0.01


def test_it_can_be_cancelled():
    def cancel():
        raise InterruptedError

    run = run_of(CLOUDS, learning_rate=300, iterations=50)
    with pytest.raises(InterruptedError), cancellable(cancel):
        diagnose(run, 50)


def test_values_too_large_for_a_higher_degree_get_no_advice():
    data = GENERATORS["circles"].make()
    assert kind_of(run_of(replace(data, x=data.x * 1e60, placed=True), solver="newton")) is None


def test_normalized_newton_that_starts_too_far_away():
    scores = replace(CLOUDS, x=12 * CLOUDS.x)
    run = run_of(scores, solver="newton-normalized", start="ones", iterations=20, standardize=False)
    assert (np.diff(run.loss) < 0).all()
    assert gap(fixed(run, "hovering")) < 1e-9
