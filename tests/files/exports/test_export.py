from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit, softmax

from lrgui.files.columns.choice import select
from lrgui.files.exports.tables import export_history, export_points
from lrgui.files.tables.reader import read_table
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import Feature, numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.data.labels import label_key
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.settings import Settings
from tests.runs import train

DATA = replace(
    GENERATORS["badly-scaled"].make(6000), features=numbers_named(("密度", "=1+1")), class_names=("@a", "是")
)
NASTY = [
    "=1+1",
    "<b>x",
    "id",
    "a,b",
    'say "hi"',
    "'=x",
    "密度",
    "# c",
    "NA",
    "1",
    "-1",
    " a ",
    "a\nb",
    "P(1)",
]
NASTY += ["<table>", "[[", "@relation", "a;b", "1:2", "01", "%"]
NAMES = st.sampled_from(NASTY) | st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("exported") / "table.csv"


@st.composite
def datasets(draw):
    (*features, label), rows = (
        draw(st.lists(NAMES, min_size=2, max_size=4, unique=True)),
        draw(st.integers(0, 5)),
    )
    x = draw(arrays(float, (rows + 2, len(features)), elements=st.floats(-1e100, 1e100)))
    y = np.append(draw(arrays(bool, rows)), [True, False])
    classes = draw(st.lists(NAMES, min_size=2, max_size=2, unique_by=label_key))
    return Dataset(x, y, numbers_named(features), label, tuple(classes))


@given(datasets())
def test_points_reopen_as_the_same_dataset(path, dataset):
    export_points(path, dataset, None)
    again = select(read_table(path)).dataset
    assert (again.x.tobytes(), again.y.tolist()) == (dataset.x.tobytes(), dataset.y.tolist())
    for names in ("feature_names", "label_name", "class_names"):
        assert getattr(again, names) == getattr(dataset, names)


def test_points_come_with_probabilities_and_no_formula(path):
    predictor = Predictor.at(train(DATA, Settings()), -1)
    export_points(path, DATA, predictor)
    table, weights = pd.read_csv(path), predictor.written()
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(table) == ["密度", "'=1+1", "y", "P(是)"]
    assert table["y"].tolist() == np.where(DATA.y, "是", "'@a").tolist()
    np.testing.assert_allclose(table["P(是)"], expit(DATA.x @ weights[:-1] + weights[-1]))
    np.testing.assert_array_equal(select(read_table(path)).dataset.x, DATA.x)


def test_the_history_follows_a_change_of_rate(path):
    settings = Settings("gd", iterations=4, test_fraction=0.2)
    branch = train(DATA, settings).branched(2, replace(settings, learning_rate=0.1))
    run = Trainer.resuming(Problem(DATA, settings), branch).finish()
    export_history(path, run)
    table = pd.read_csv(path, index_col="iteration")
    assert list(table) == ["loss", "test loss", "learning rate", "密度", "'=1+1", "intercept"]
    assert table["learning rate"].to_dict() == {0: 0.5, 1: 0.5, 2: 0.1, 3: 0.1, 4: 0.1}
    z = DATA.x @ table[["密度", "'=1+1"]].to_numpy().T + table["intercept"].to_numpy()
    losses = np.logaddexp(0, z) - DATA.y[:, None] * z
    np.testing.assert_allclose(table["loss"], losses[~run.is_test].mean(axis=0))
    np.testing.assert_allclose(table["test loss"], losses[run.is_test].mean(axis=0))


def test_newton_has_no_learning_rate(path):
    export_history(path, train(GENERATORS["xor"].make(), Settings(degree=2, standardize=False)))
    assert list(pd.read_csv(path)) == ["iteration", "loss", "x1", "x2", "x1^2", "x1 x2", "x2^2", "intercept"]


CODES = np.arange(24)
KINDS = Feature("rank", ("1", "2", "10")), Feature("size", ("S", "NA", "=L", "M")), Feature("sex", ("f", "m"))
MIXED = Dataset(
    np.column_stack([CODES % 3, CODES // 6, CODES % 5 % 2, np.where(CODES == 7, np.nan, CODES**2 % 7)]),
    CODES // 2 % 3,
    (*KINDS, Feature("count")),
    "P(x)",
    ("low", "mid", "high"),
    counts=CODES % 4 * 2.5,
    fills_missing=True,
)
GROUPED = replace(MIXED, y=CODES % 2, class_names=("dead", "alive"), groups=CODES // 2, is_test=CODES >= 20)


@pytest.mark.parametrize("dataset", [MIXED, GROUPED])
def test_categories_counts_gaps_and_classes_reopen_the_same(path, dataset):
    export_points(path, dataset, Predictor.at(train(dataset, Settings(l2=1)), -1))
    again = select(read_table(path)).dataset
    assert (again.features, again.label_name, again.class_names) == (
        dataset.features,
        dataset.label_name,
        dataset.class_names,
    )
    for name, values in dataset.row_values.items():
        np.testing.assert_array_equal(again.row_values[name], values)
    assert pd.read_csv(path)["sex"].tolist()[:2] == ["f", "m"]


def test_a_history_of_three_classes_names_each_weight(path):
    export_history(path, run := train(replace(MIXED, counts=None, x=np.nan_to_num(MIXED.x)), Settings(l2=1)))
    last, x = pd.read_csv(path).iloc[-1], run.dataset.x
    rows = {
        "rank[10]": x[:, 0] == 2,
        "rank[2]": x[:, 0] == 1,
        "sex[m]": x[:, 2],
        "count": x[:, 3],
        "intercept": 1,
    }
    rows |= {f"size[{level}]": x[:, 1] == code for code, level in enumerate(KINDS[1].levels) if code}
    z = [sum(last[f"{name}: {term}"] * values for term, values in rows.items()) for name in MIXED.class_names]
    np.testing.assert_allclose(softmax(z, axis=0), Predictor.at(run, -1).class_probabilities(x))
