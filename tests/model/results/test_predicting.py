"""Which of a DataFrame's columns `predict_proba` takes for which feature."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import lrgui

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
        (["dose", "years"], "no column named Age"),
        (["years", "mg"], "no column named Age, dose"),
        (["age", "AGE", "dose"], "which column of X is Age"),
    ],
)
def test_a_missing_or_doubtful_column_is_named(names, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(NAMED, y).predict_proba(pd.DataFrame(np.ones((2, len(names))), columns=names))
