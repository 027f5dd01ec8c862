"""Files that releases 0.1.0 and 0.2.0 wrote, with the results that they gave for each of their runs."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lrgui.cli import main
from lrgui.files.experiment.saved import load, save
from lrgui.model.results.result import Result
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from tests.oracles import weights_of
from tests.runs import train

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


VERSION_2 = json.loads((FOLDER / "version-2-results.json").read_bytes())


@pytest.mark.parametrize("name", VERSION_2)
def test_version_2_keeps_its_terms_splits_and_way_of_reading_also_once_saved_again(name, tmp_path):
    expected, old, again = VERSION_2[name], FOLDER / f"version-2-{name}.lrgui", tmp_path / "again.lrgui"
    save(again, load(old))
    (tmp_path / "new.csv").write_text(expected["new"])
    for path in (old, again):
        experiment = load(path)
        for run, known in zip(
            (experiment.recording, *experiment.compared_runs), expected["runs"], strict=True
        ):
            result = Result(run, run.last)
            names = [list(each) for each in (result.terms, result.classes, result.features)]
            assert [result.status, *names] == [
                known[key] for key in ("status", "terms", "classes", "features")
            ]
            assert known["is_test"] == (None if run.is_test is None else np.flatnonzero(run.is_test).tolist())
            assert (result.inference and result.inference.aic) == pytest.approx(known["aic"])
            np.testing.assert_allclose(weights_of(result), known["weights"], rtol=1e-12)
            # The same rows in the same order, so that even mini-batches take the same steps.
            np.testing.assert_allclose(train(run.dataset, run.settings).loss[:4], run.loss[:4], rtol=1e-9)
        assert main(["predict", str(path), str(tmp_path / "new.csv"), "-o", str(tmp_path / "out.csv")]) == 0
        found = pd.read_csv(tmp_path / "out.csv").probability
        np.testing.assert_allclose(found, np.array(expected["probabilities"], float), rtol=1e-9)


def test_version_2_follows_todays_rules_once_its_split_or_its_formula_is_changed():
    counted = load(FOLDER / "version-2-counts.lrgui")
    assert counted.settings.updated(test_fraction=0.25).split(counted.dataset).test_size in range(
        42, 45
    )  # of 174
    gap = load(FOLDER / "version-2-empty-cell.lrgui")
    settings = gap.settings.updated(formula="kind ~ water * soil", interactions=())
    assert len(settings.model_of(settings.points(gap.dataset.table))[0].left_out) == 1


def test_trials_of_version_2_are_tested_on_a_second_file(tmp_path, capsys):
    (tmp_path / "test.csv").write_text("total,dose,dead\n10,2,1\n10,7,9\n")
    assert (
        main(["fit", str(FOLDER / "version-2-trials.lrgui"), "--test", str(tmp_path / "test.csv"), "--json"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["test_accuracy"] == pytest.approx(0.9)
