import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lrgui

X, y = np.array([[1, 1], [3, 2], [2, 1], [2, 3], [4, 5], [2, 4]]), np.array([0, 0, 1, 1, 1, 0])
FRAME = pd.DataFrame(X, columns=["a", "b"]).convert_dtypes()


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        (np.ma.masked_equal(X, 5), y, "Row 5 of x2"),
        (X, np.ma.array(y, mask=[1, 0, 0, 0, 0, 0]), "missing"),
        (FRAME.mask(FRAME == 5), y, "Row 5 of b"),
        (sparse.csr_matrix(X), y, "toarray"),
        (X, pd.Series([[label] for label in y]), "row 1 is not a single value"),
    ],
)
def test_what_cannot_be_used_is_named(X, y, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(X, y)


@pytest.mark.parametrize("same", [np.ma.array(X, mask=False), FRAME, FRAME.astype(str)])
def test_other_containers_give_the_same_fit(same):
    result = lrgui.fit(same, np.array([b"no", b"yes"])[y])
    assert (result.loss, result.classes) == (lrgui.fit(X, y).loss, ("no", "yes"))


def test_an_unknown_option_is_named():
    with pytest.raises(ValueError, match=r"'lr'.*learning_rate"):
        lrgui.fit(X, y, lr=1)
