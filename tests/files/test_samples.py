"""The shipped datasets hold the published numbers and make problems worth watching."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression

from lrgui.files.columns.choice import select
from lrgui.files.resources import DATA
from lrgui.files.samples import SAMPLES
from lrgui.files.tables.reader import read_table


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.title)
def test_the_classes_differ_but_overlap(sample):
    dataset = select(read_table(sample.path), sample.choice).dataset
    x = (dataset.x - dataset.x.mean(axis=0)) / dataset.x.std(axis=0)
    assert min(dataset.class_counts) >= 50
    assert 0.85 < LogisticRegression(C=1e9).fit(x, dataset.y).score(x, dataset.y) < 0.99


@pytest.mark.parametrize(
    ("name", "load"), [("iris.csv", load_iris), ("breast_cancer.csv", load_breast_cancer)]
)
def test_the_files_match_their_source(name, load):
    *features, label = read_table(DATA / name).columns
    source = load()
    assert np.array_equal(np.column_stack([column.numbers for column in features]), source.data)
    assert np.array_equal(label.holding(source.target_names[1]), source.target == 1)
