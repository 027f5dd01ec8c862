import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from lrgui.cli import main
from lrgui.files.experiment.saved import Experiment, save
from lrgui.model.data.dataset import empty_canvas
from lrgui.model.data.generators import GENERATORS
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests import oracles

DATA = GENERATORS["badly-scaled"].make(noise=1)
SMALL = GENERATORS["five-points"].make()
BEST = sm.Logit(DATA.y, sm.add_constant(DATA.x, prepend=False)).fit(disp=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{a!r},{b!r},{'yes' if y else 'no'}" for (a, b), y in zip(DATA.x.tolist(), DATA.y, strict=True)]
    Path("a.csv").write_text("\n".join(["age,salary,bought", *rows, "NA,30000,no"]))
    settings = Settings("gd", 0.1, iterations=6, start=(1, 1, 1), standardize=False)
    begun = Trainer.starting(Problem(SMALL, settings), settings, np.array([0.5, -1, 0])).advance(2, np.inf)
    run = begun.branched(2, replace(settings, learning_rate=0.3))
    save(Path("work.lrgui"), Experiment(SMALL, run.settings, run))


@pytest.fixture
def fit(capsys):
    def run(line, status=0):
        assert main(["fit", *line.split()]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def report(fit):
    return lambda line, status=0: json.loads(fit(f"{line} --json", status).out, parse_constant=pytest.fail)


def weights_in(report):
    return [*report["coefficients"], report["intercept"]]


def descended(dataset, weights, rates):
    for rate in rates:
        weights = weights - rate * oracles.gradient(dataset.x, dataset.y, np.array(weights))
    return pytest.approx(weights)


def test_json_agrees_with_statsmodels(report):
    printed = report("a.csv")
    assert weights_in(printed) == pytest.approx(BEST.params)
    assert printed["standard_errors"] == pytest.approx(BEST.bse)
    assert printed["loss"] == pytest.approx(-BEST.llf / 100)
    assert printed["accuracy"] == np.mean((BEST.predict() > 0.5) == DATA.y)
    expected = {"rows": 100, "skipped_rows": 1, "features": ["age", "salary"], "label": "bought"}
    expected |= {"classes": ["no", "yes"], "solver": "newton", "status": "converged"}
    assert printed.items() >= expected.items()


def test_skipped_lines_are_told_beside_the_json(fit):
    assert "102" in fit("a.csv --json").err


def test_an_odds_ratio_near_1_keeps_its_digits(fit):
    line = next(line for line in fit("a.csv").out.splitlines() if line.startswith("salary  "))
    odds = np.array(line.split()[5:8], dtype=float)
    assert np.log(odds) == pytest.approx([BEST.params[1], *BEST.conf_int()[1]], rel=2e-3)


def test_training_options(report):
    printed = report(
        "a.csv --solver gd --learning-rate 1e-10 --iterations 2 --start -0.1,0,2 --no-standardize"
    )
    assert weights_in(printed) == descended(DATA, [-0.1, 0, 2], [1e-10] * 2)
    assert (printed["status"], printed["standard_errors"]) == ("iteration-limit", None)


def test_data_and_model_options(report):
    printed = report("a.csv --features 1 --positive no --l2 50 --no-standardize")
    peer = LogisticRegression(C=1 / 50, solver="newton-cholesky", tol=1e-12).fit(DATA.x[:, :1], ~DATA.y)
    assert weights_in(printed) == pytest.approx([*peer.coef_[0], *peer.intercept_])
    printed = report("a.csv --degree 2 --test-fraction 0.2")
    assert (len(printed["terms"]), printed["test_rows"]) == (5, 20)


def test_divergence_exits_with_1(report):
    assert report("a.csv --solver newton-plain --start ones --no-standardize", 1)["status"] == "diverged"


def test_a_saved_run_goes_on_from_its_own_start_and_changes(report):
    assert weights_in(report("work.lrgui")) == descended(SMALL, [0.5, -1, 0], [0.1] * 2 + [0.3] * 4)


def test_options_override_the_saved_settings_and_train_afresh(report):
    assert weights_in(report("work.lrgui --iterations 3")) == descended(SMALL, [1, 1, 1], [0.3] * 3)
    assert weights_in(report("work.lrgui --degree 2 --iterations 0")) == [1, 1, 0, 0, 0, 1]


def test_running_out_of_memory_is_said_plainly(fit, monkeypatch):
    monkeypatch.setattr("lrgui.files.runs.Problem", lambda *_: np.empty(2**58))
    assert "not enough memory" in fit("a.csv", 2).err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "FILE"),
        ("absent.csv", "absent.csv"),
        ("a.csv --label height", "height"),
        ("a.csv --solver magic", "magic"),
        ("a.csv --learning-rate -1", "above 0"),
        ("a.csv --start 1,2", "3 are needed"),
        ("a.csv --solver adam --l1 1", "L1"),
        ("work.lrgui --label y --sheet 2", "--label, --sheet"),
        ("cut.lrgui", "damaged"),
        ("empty.lrgui", "no points"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(fit, line, words):
    Path("cut.lrgui").write_bytes(Path("work.lrgui").read_bytes()[:-40])
    save(Path("empty.lrgui"), Experiment(empty_canvas(), Settings()))
    printed = fit(line, 2)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert words in printed.err


def test_fitting_loads_no_qt(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "lrgui", "fit", tmp_path / "a.csv"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    assert "lrgui.model.training.loop" in done.stderr
    assert "PySide6" not in done.stderr
