"""Each trouble is named, each fix really fixes it, and healthy runs are left alone."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lrgui.common.cancellation import cancellable
from lrgui.explain.diagnosis import Trials, diagnose
from lrgui.explain.verdicts import verdict
from lrgui.files.columns.choice import select
from lrgui.files.columns.roles import best_guess
from lrgui.files.samples import SAMPLES
from lrgui.files.tables.reader import read_table
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recipes import RECIPES
from lrgui.model.training.recording import Status
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.runs import train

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


def start_of_run(data, **options):
    """The default run, recorded only as far as `assert_left_alone` looks."""
    settings = Settings.of(**{"solver": "gd", **options})
    return Trainer.starting(Problem(data, settings), settings).advance(1000, np.inf)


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
    assert_left_alone(
        start_of_run(GENERATORS[name].make(seed=seed), solver=solver, test_fraction=seed % 2 / 4)
    )


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: str(sample.title))
def test_the_real_datasets_get_none(sample):
    dataset = select(read_table(sample.path), sample.choice).dataset
    if "setosa" in dataset.class_names:
        assert kind_of(run_of(dataset, solver="newton")) == "separable"
    else:
        assert_left_alone(start_of_run(dataset))


@pytest.mark.skipif("LRGUI_CORPUS" not in os.environ, reason="needs the corpus")
@pytest.mark.parametrize(
    "name",
    ["ex2data1.txt", "Social_Network_Ads.csv", "ds1_a.csv", "ucla_binary.csv", "horseColicTraining.txt"],
)
def test_ordinary_files_get_none(name):
    table = read_table(Path(os.environ["LRGUI_CORPUS"], name))
    assert_left_alone(start_of_run(select(table, best_guess(table)).dataset))


def test_a_short_run_and_a_bold_rate_that_works_are_no_trouble():
    assert kind_of(run_of(CLOUDS, iterations=3)) is None
    assert_left_alone(start_of_run(CLOUDS, learning_rate=15))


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


def table_of(y, names=("no", "yes"), **columns):
    """Text columns become categories."""
    features, x = [], []
    for name, values in columns.items():
        levels, codes = np.unique(values, return_inverse=True)
        is_text = levels.dtype.kind == "U"
        features.append(Feature(name, tuple(levels.tolist()) if is_text else ()))
        x.append(codes if is_text else values)
    return Dataset(np.array(x, float).T, np.asarray(y), tuple(features), "outcome", names)


NOISE, ROWS = np.random.default_rng(0).normal(size=90), np.arange(90)
TWO, THREE, ABC = ROWS % 2, ROWS % 3, ("a", "b", "c")
SITES = np.where(ROWS % 5 < 2, "north", "south")


@pytest.mark.parametrize("solver", ["gd", "newton"])
@pytest.mark.parametrize(
    ("y", "leak", "words"),
    [
        (TWO, ROWS / 100 - TWO, "leak gives away outcome"),
        (TWO, np.where(TWO, "cured", SITES), "leak gives away outcome"),
        (TWO, np.isin(ROWS, [1, 3]), "Where leak > 0, outcome is always b"),
        (TWO, np.where(np.isin(ROWS, [2, 4]), "west", SITES), "Where leak = west, outcome is always a"),
        (THREE, ROWS / 100 + THREE, "leak gives away outcome"),
        (THREE, np.where(ROWS < 2, "west", SITES), "Where leak = west, outcome is never c"),
    ],
)
def test_a_column_or_level_that_separates_is_named_from_the_first_step(solver, y, leak, words):
    data = table_of(y, ABC[: y.max() + 1], age=NOISE, leak=leak)
    found = diagnose(run_of(data, solver=solver, iterations=30), 1)
    assert str(found.message).startswith(words) and found.fix.unused_feature == 1


def test_rows_counted_zero_times_do_not_hide_a_giveaway_and_a_sole_column_gets_the_penalty():
    leak = np.where(ROWS == 0, 5, TWO + NOISE / 10)
    data = replace(table_of(TWO, leak=leak), counts=np.where(ROWS == 0, 0, 1e4))
    after = fixed(run_of(data, solver="newton"), "separating-column")
    assert after.status_at(after.last) is Status.CONVERGED


def test_a_table_that_only_a_slanted_line_splits_is_no_good_news():
    run = run_of(table_of(TWO, a=NOISE, b=TWO / 10 - NOISE), solver="newton")
    assert "with no mistake" in str(diagnose(run, run.last).message)


def test_iris_names_setosa_and_the_penalty_gives_a_best_fit():
    table = read_table(next(sample.path for sample in SAMPLES if sample.path.stem == "iris"))
    run = run_of(select(table, best_guess(table)).dataset, solver="newton")
    after = fixed(run, "separable")
    assert "splits setosa from" in str(diagnose(run, run.last).message)
    assert after.status_at(after.last) is Status.CONVERGED


def test_three_classes_with_a_category_and_counts_get_a_rate_and_a_degree():
    x = np.random.default_rng(1).uniform(-3, 3, (240, 2))
    rings = np.digitize(np.hypot(*x.T), [1.6, 2.7])
    data = table_of(rings, ABC, u=x[:, 0], site=np.resize(SITES, 240), v=x[:, 1])
    data = replace(data, counts=1.0 + np.arange(240) % 4)
    calmer = fixed(run_of(data, learning_rate=200, iterations=100), "rate-too-high")
    assert (np.diff(calmer.loss) < 1e-12).all()
    assert fixed(run_of(data, solver="newton"), "underfit").loss[-1] < calmer.loss[-1] / 3


@pytest.mark.parametrize("name", ["two-clouds", "imbalanced", "outliers", "badly-scaled"])
def test_the_descent_recipe_is_blamed_only_where_it_fails(name):
    run = train(GENERATORS[name].make(), RECIPES["descent"].settings)
    trials, goes_downhill = Trials(run), (np.diff(run.loss) < 0).all()
    kinds = {found and found.kind for found in (diagnose(run, each, trials) for each in (30, 2000, 10_000))}
    assert kinds == {None if goes_downhill else "badly-scaled"} and goes_downhill == (name != "badly-scaled")


def test_a_low_rate_is_named_early_even_if_ten_thousand_steps_would_get_near():
    run = run_of(CLOUDS, learning_rate=0.002)
    assert gap(run) < 0.02 and diagnose(run, 25).kind == "rate-too-low"


def test_sgd_hovers_only_once_noise_outweighs_progress():
    for rate, hovers in ((0.5, True), (0.02, False)):
        run = run_of(CLOUDS, solver="sgd", learning_rate=rate, batch_size=7, iterations=800)
        assert gap(run) < 0.05 and ("hovers" in str(verdict(run, run.last))) == hovers
