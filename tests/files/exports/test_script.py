import ast
import runpy
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lrgui.common.cancellation import reporting_to
from lrgui.files.exports.script import export_script
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.result import reported
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.explain.datasets import doses
from tests.runs import train

CLOUDS = GENERATORS["two-clouds"].make(50, noise=1)
LARGE = GENERATORS["two-clouds"].make(10_001)
THREE = Dataset(*oracles.classes(40, 2, 3), class_names=("a", "b", "c"))
MODELS = {
    "plain": (CLOUDS, {}),
    "raw": (CLOUDS, {"standardize": False, "learning_rate": 0.02}),
    "curved": (CLOUDS, {"degree": 3, "l2": 0.5, "test_fraction": 0.2, "seed": 3}),
    "raw-curved": (CLOUDS, {"degree": 2, "l2": 2, "standardize": False, "learning_rate": 0.001}),
    "placed": (replace(CLOUDS, placed=True), {"start": (0.3, -0.1, 0.2)}),
    "few-placed": (replace(GENERATORS["five-points"].make(), placed=True), {"degree": 3}),
    "constant": (replace(CLOUDS, x=CLOUDS.x * [1, 0] + 0.1), {"degree": 2}),
    "sparse": (CLOUDS, {"degree": 3, "l1": 2, "l2": 0.1, "start": "random"}),
    "placed-product": (replace(CLOUDS, placed=True), {"interactions": ["x1:x2"]}),
    "doses": (doses(), {"interactions": ["dose:sex"], "l2": 1, "batch_size": 3}),
    "curved-doses": (doses(), {"degree": 2, "l2": 1}),
    "three": (THREE, {"test_fraction": 0.2}),
    "three-of-four": (replace(THREE, y=THREE.y + 1, class_names=tuple("abcd")), {"l2": 1, "start": "random"}),
    "three-sparse": (THREE, {"l1": 2}),
}


def assert_same_weights(variables, recording, iteration):
    weights = np.array([*variables["coefficients"].T, variables["intercept"]]).T
    np.testing.assert_allclose(
        weights, reported(recording, recording.weights[iteration]), rtol=1e-7, atol=1e-9
    )


def script_for(recording, iteration):
    with tempfile.TemporaryDirectory() as folder:
        export_script(path := Path(folder, "run.py"), recording, iteration)
        return path.read_text("utf-8")


def executed(recording, iteration):
    variables = {}
    exec(script_for(recording, iteration), variables)
    return variables


@pytest.mark.parametrize(
    ("solver", "model"),
    [(s, m) for s in SOLVERS for m in MODELS if not (SOLVERS[s].why_no_l1 and "l1" in MODELS[m][1])],
)
def test_it_trains_to_the_same_weights(solver, model):
    dataset, options = MODELS[model]
    steps = 7 if SOLVERS[solver].uses_hessian else 16
    first = Settings.of(solver=solver, iterations=steps, tolerance=0, **options)
    branch = train(dataset, first).branched(
        4, replace(first, learning_rate=first.learning_rate / 2, batch_size=7)
    )
    recording = Trainer.resuming(Problem(branch.dataset, first), branch).finish()
    for iteration in (2, recording.last):
        assert_same_weights(executed(recording, iteration), recording, iteration)


@pytest.mark.parametrize("l1", [0, 1])
def test_newton_recovers_from_saturated_weights(l1):
    recording = train(GENERATORS["badly-scaled"].make(), Settings(start="ones", standardize=False, l1=l1))
    for iteration in (1, 3, recording.last):
        assert_same_weights(executed(recording, iteration), recording, iteration)


@pytest.mark.parametrize(
    ("classes", "options"), [(2, {"degree": 4}), (2, {"degree": 5, "l2": 1}), (3, {"degree": 3})]
)
def test_newton_ends_at_the_same_loss_on_powers_of_raw_years(classes, options):
    u, noise = np.random.default_rng(0).normal(size=(2, 200))
    y = np.digitize(u + u**2 / 2 + noise, [0, 1.2][: classes - 1])
    years = Dataset(
        np.round(2000 + 10 * u)[:, None], y, numbers_named(["year"]), class_names=tuple("abc"[:classes])
    )
    recording = train(years, Settings(standardize=False, **options))
    assert recording.status_at(recording.last) == "converged"
    assert executed(recording, recording.last)["loss"] == pytest.approx(recording.loss[-1], abs=1e-6)


def test_a_step_that_was_cut_too_much_is_regained():
    recording = train(CLOUDS, Settings("newton", start=(40, 5, 5), iterations=3))
    assert_same_weights(executed(recording, 3), recording, 3)


def test_normalized_newton_never_divides_by_what_rounding_left_of_zero():
    """By symmetry, the intercept's entry of d is 0."""
    recording = train(Dataset(np.array([[7.0, 5], [5, 3]]), np.array([0, 1])), Settings("newton-normalized"))
    assert (recording.last, recording.status_at(0)) == (0, "diverged")


def test_it_holds_only_what_the_run_needs():
    tree = ast.parse(script_for(train(CLOUDS, Settings("gd", standardize=False)), 3))
    defined = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    assert defined == ["targets", "losses_and_residuals", "gradient_descent", "train"]


@pytest.mark.parametrize(
    ("name", "options", "extras"),
    [
        ("five-points", {}, set()),
        ("five-points", {"start": (0.5, -3, 2)}, {"line_search"}),
        ("five-points", {"l1": 0.1}, {"lasso_direction"}),
        ("separable", {}, {"hessian_root"}),
    ],
)
def test_newton_is_a_plain_loop_with_more_only_where_the_run_needs_it(name, options, extras):
    recording = train(GENERATORS[name].make(), Settings(**options))
    variables, text = executed(recording, recording.last), script_for(recording, recording.last)
    assert_same_weights(variables, recording, recording.last)
    assert variables.keys() & {"line_search", "lasso_direction", "hessian_root", "solve_by_svd"} == extras
    assert extras or (len(text.splitlines()) < 80 and "d = np.linalg.solve(H, g)\n    w = w - d\n" in text)


def test_it_runs_alone_and_names_stay_data(tmp_path):
    names = ('"""\nraise SystemExit(3)\n#', "密度 {0/0}' \\")
    recording = train(
        replace(CLOUDS, features=numbers_named(names), label_name=names[0], class_names=names), Settings()
    )
    export_script(tmp_path / "run.py", recording, recording.last)
    command = [sys.executable, "-I", "-X", "utf8", "-W", "error", tmp_path / "run.py"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    for name, weight in zip([*names, "intercept"], reported(recording, recording.weights[-1]), strict=True):
        assert float(printed.partition(f"  {name}\n")[0].split()[-1]) == pytest.approx(weight)


def test_it_names_the_terms_and_levels_stay_data(capsys):
    dataset, level = doses(), "男\nraise SystemExit(3)\r'"
    features = dataset.features[0], replace(dataset.features[1], levels=("female", level, "other"))
    executed(train(replace(dataset, features=features), Settings(interactions=["dose:sex"], l2=1)), 0)
    assert f"0  sex[{level}]\n" in (printed := capsys.readouterr().out) and f"dose:sex[{level}]" in printed


@pytest.mark.parametrize("penalty", [{}, {"l1": 3}])
def test_after_shortcuts_it_says_so_and_ends_at_the_same_optimum(penalty):
    recording = train(GENERATORS["two-clouds"].make(5000, noise=1), Settings(degree=4, l2=1, **penalty))
    text = script_for(recording, recording.last)
    assert "estimate of H" in text and "estimate of H" not in script_for(train(CLOUDS, Settings()), 1)
    assert_same_weights(executed(recording, recording.last), recording, recording.last)


def test_many_points_go_beside_it_and_overwrite_nothing(tmp_path):
    recording, theirs = train(LARGE, Settings(test_fraction=0.1)), tmp_path / "run-points.npy"
    theirs.write_text("mine")
    with pytest.raises(ZeroDivisionError), reporting_to(lambda fraction: 1 / (1 - fraction)):
        export_script(tmp_path / "run.py", recording, 2)
    assert list(tmp_path.iterdir()) == [theirs]
    export_script(tmp_path / "run.py", recording, 2)
    assert_same_weights(runpy.run_path(tmp_path / "run.py"), recording, 2)
    assert theirs.read_text() == "mine"
    assert (tmp_path / "run.py").stat().st_size < 10_000
