"""Files that release 0.1.0 wrote, with the results that it gave for each of their runs."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lrgui.files.experiment.saved import load, save
from lrgui.model.results.result import Result
from lrgui.model.training.loop import Trainer, train
from lrgui.model.training.problem import Problem
from tests.oracles import weights_of

FOLDER = Path(__file__).parent
RESULTS = json.loads((FOLDER / "version-1-results.json").read_bytes())


@pytest.mark.parametrize("name", RESULTS)
def test_runs_keep_their_results_and_their_status_also_once_saved_again(name, tmp_path):
    opened = load(FOLDER / f"version-1-{name}.lrgui")
    save(tmp_path / "again.lrgui", opened)
    for experiment in (opened, load(tmp_path / "again.lrgui")):
        assert experiment.cursor == 3
        for run, expected in zip(
            (experiment.recording, *experiment.compared_runs), RESULTS[name], strict=True
        ):
            result = Result(run, run.last)
            assert (result.status, result.iterations) == (expected["status"], expected["iterations"])
            np.testing.assert_allclose(weights_of(result), expected["weights"], rtol=1e-12)
            errors = expected["standard_errors"]
            assert result.standard_errors == (errors and pytest.approx(errors, rel=1e-6))


def test_their_settings_give_the_same_runs_again_and_they_go_on():
    experiment = load(FOLDER / "version-1-race.lrgui")
    for run in (experiment.recording, *experiment.compared_runs):
        np.testing.assert_allclose(
            train(run.dataset, run.settings).weights, run.weights, rtol=1e-5, atol=1e-8
        )
        longer = replace(run.settings, iterations=run.last + 3, early_stop=False)
        resumed = Trainer.resuming(Problem(run.dataset, longer), run.branched(run.last, longer)).finish()
        np.testing.assert_allclose(resumed.weights, train(run.dataset, longer).weights, rtol=1e-4, atol=1e-8)


def test_the_chosen_color_becomes_the_chosen_class():
    view = load(FOLDER / "version-1-race.lrgui").window["view"]
    assert view == {"threshold": 0.3, "adds_label": 0, "tab": "compare"}
