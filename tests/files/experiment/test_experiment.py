import json
import zipfile
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lrgui.common.cancellation import reporting_to
from lrgui.common.messages import InputError
from lrgui.files.experiment import saved as experiment
from lrgui.files.experiment.saved import Experiment, is_experiment, load, save
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.results.result import Result
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests.runs import train

VERSION_1 = Path(__file__).with_name("version-1.lrgui")
DATA = replace(
    GENERATORS["two-clouds"].make(30),
    features=numbers_named(("密度", "=1+1")),
    class_names=("否", "是"),
    placed=True,
)


def continued(recording):
    return Trainer.resuming(Problem(recording.dataset, recording.settings), recording)


def unfinished(solver):
    """Nine of twenty steps, with the knobs turned after four."""
    first = Settings.of(solver=solver, iterations=20, tolerance=0, degree=2, l2=0.5, test_fraction=0.2)
    start = Trainer.starting(Problem(DATA, first), first).advance(6, np.inf)
    return continued(start.branched(4, replace(first, learning_rate=0.05, batch_size=7))).advance(5, np.inf)


def sample():
    run, compared = unfinished("adam"), train(DATA, Settings())
    return Experiment(DATA, run.settings, run, 3, (compared,), {"speed": "auto", "array": [0.1, None]})


def bits(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, Dataset):  # points that were made from arrays come back as selected from their table
        return [
            bits(getattr(value, field.name))
            for field in fields(value)
            if field.name not in ("query", "table_rows")
        ]
    if is_dataclass(value):
        return [bits(getattr(value, field.name)) for field in fields(value) if field.name != "buffer"]
    if isinstance(value, dict):
        return {key: bits(each) for key, each in value.items()}
    return (type(value), [bits(each) for each in value]) if isinstance(value, tuple) else value


def rewritten(path, member, edit):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, json.dumps(edit(json.loads(old.read(name)))) if name == member else old.read(name)
            )
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "work.lrgui"


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_run_comes_back_bit_for_bit_and_goes_on_as_it_would_have(path, solver):
    saved = replace(sample(), recording=unfinished(solver))
    save(path, saved)
    loaded = load(path)
    assert bits(loaded) == bits(saved)
    ends = [continued(each.recording).finish() for each in (loaded, saved)]
    assert ends[0].last > 9
    assert bits(ends[0].weights) == bits(ends[1].weights)


@pytest.mark.parametrize(
    "dataset", [empty_canvas(), Dataset(np.asfortranarray([[-0.0, 5e-324], [1, 2]]), np.ones(2, bool))]
)
def test_points_that_cannot_train_come_back(path, dataset):
    saved = Experiment(dataset, Settings(start=(1, 2, 3)))
    save(path, saved)
    assert bits(load(path)) == bits(saved)


def test_a_file_of_version_1_opens():
    loaded, expected = load(VERSION_1), sample()
    settings = replace(expected.settings, tolerance=1e-6)  # by which version 1 judged its runs
    assert (loaded.settings, loaded.cursor, loaded.window) == (settings, 3, expected.window)
    assert loaded.dataset.feature_names == DATA.feature_names
    np.testing.assert_allclose(
        continued(loaded.recording).finish().weights, continued(expected.recording).finish().weights
    )


def test_cancelling_reaches_the_caller_and_keeps_the_old_file(path):
    class Cancelled(Exception):
        pass

    def cancel(fraction):
        if fraction > 0.5:
            raise Cancelled

    path.write_bytes(VERSION_1.read_bytes())
    with pytest.raises(Cancelled), reporting_to(cancel):
        save(path, Experiment(DATA, Settings()))
    with pytest.raises(Cancelled), reporting_to(cancel):
        load(path)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_an_experiment_is_known_by_suffix_or_content(tmp_path):
    (tmp_path / "renamed.zip").write_bytes(VERSION_1.read_bytes())
    openpyxl.Workbook().save(tmp_path / "book.xlsx")
    names = ["renamed.zip", "absent.LRGUI", "book.xlsx", "absent.csv", "", "a\0", "a" * 999]
    assert [name for name in names if is_experiment(tmp_path / name)] == names[:2]


def test_newer_oversized_and_missing_files_are_named(path, monkeypatch):
    with pytest.raises(InputError, match=r"work\.lrgui.*newer"):
        load(rewritten(path, "lrgui.json", lambda mark: {"version": experiment.VERSION + 1}))
    with pytest.raises(InputError, match="no such file"):
        load(path.with_name("absent.lrgui"))
    monkeypatch.setattr(experiment, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit is 1,000"):
        load(VERSION_1)


@settings(max_examples=200)
@given(st.data())
def test_mutated_bytes_are_refused_or_change_nothing(path, data):
    content = bytearray(VERSION_1.read_bytes())
    place = data.draw(st.integers(-300, 100) | st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    with suppress(InputError):
        assert bits(load(path)) == bits(load(VERSION_1))


@settings(max_examples=200)
@given(st.randoms(use_true_random=True), st.sampled_from([None, -1, 0, 10**30, 2.5, "gd", True, [], {}]))
def test_an_edited_file_is_refused_or_still_trains(path, random, value):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    def edit(content):
        node, key = random.choice(list(places(content)))
        node[key] = value
        return content

    try:
        loaded = load(rewritten(path, "experiment.json", edit))
    except InputError as error:
        assert "damaged" in str(error)
    else:
        for run in filter(None, [loaded.recording, *loaded.compared_runs]):
            end = continued(run).finish()
            assert np.isfinite(Result(end, end.last).loss)
