"""Which of a DataFrame's columns `predict_proba` takes for which feature."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import lrgui
from lrgui.model.results.predictor import Predictor
from tests import oracles

X, y = np.array([[1, 1], [3, 2], [2, 1], [2, 3], [4, 5], [2, 4]]), np.array([0, 0, 1, 1, 1, 0])
NAMED = pd.DataFrame(X, columns=["Age", "dose"])


@pytest.mark.parametrize(
    ("fitted", "new"),
    [
        (NAMED, pd.DataFrame(X[:, ::-1], columns=[" DOSE", "age "])),
        (NAMED, NAMED.assign(age=0, note="text")[["note", "age", "dose", "Age"]]),
        (NAMED, pd.DataFrame(X)),
        (X, NAMED),
        (X, pd.DataFrame(X[:, ::-1], columns=["X2", "X1"])),
        (pd.DataFrame(X), pd.DataFrame(X)[[1, 0]]),
    ],
)
def test_columns_go_by_name_and_by_position_only_without_names(fitted, new):
    expected = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(lrgui.fit(fitted, y).predict_proba(new), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["dose", "years"], "no column Age"),
        (["years", "mg"], "no column Age, dose"),
        (["age", "AGE", "dose"], "which of its columns is Age"),
    ],
)
def test_a_missing_or_doubtful_column_is_named(names, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(NAMED, y).predict_proba(pd.DataFrame(np.ones((2, len(names))), columns=names))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("features", [3, 5, 9, 17])
def test_identical_rows_on_the_boundary_get_one_class_wherever_they_stand(features, classes):
    fitted = lrgui.fit(*oracles.classes(300, features, classes), l2=1)
    w = np.column_stack([np.atleast_2d(fitted.coefficients), fitted.intercept])
    w = w[0] if classes == 2 else w[1] - w[0]
    for row in np.random.default_rng(0).normal(3, 1, size=(20, features)):
        row[0] -= (row @ w[:-1] + w[-1]) / w[0]
        copies = [np.tile(row, (count, 1)) for count in (1, 2, 7, 35)]
        assert len(np.unique(np.concatenate(list(map(fitted.predict, copies))))) == 1
        assert len(np.unique(np.concatenate(list(map(fitted.predict_proba, copies))), axis=0)) == 1


@pytest.mark.parametrize(("classes", "threshold"), [(2, 0.5), (2, 0.2), (4, 0.5)])
@pytest.mark.parametrize("offset", [0, 1e14])
def test_the_quick_labels_are_those_of_the_probabilities(classes, threshold, offset):
    X, y = oracles.classes(120_000, 2, classes)
    predictor = Predictor.at(lrgui.fit(X[:500] + offset, y[:500], iterations=3).recording, 3)
    p = predictor.probabilities(X + offset)
    expected = p > threshold if classes == 2 else p.argmax(axis=1)
    np.testing.assert_array_equal(predictor.labels(X + offset, threshold), expected)
