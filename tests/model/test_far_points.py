"""Data that leaves float64 few digits. The best losses were found with mpmath, at 50 digits."""

import numpy as np
import pytest

import lrgui
from lrgui.model.data.from_arrays import dataset_from_arrays
from lrgui.model.training.loop import train
from lrgui.model.training.settings import Settings
from lrgui.model.training.verdicts import verdict
from tests import oracles


def skewed(seed):
    random = np.random.default_rng(seed)
    return np.exp(random.normal(size=(300, 2))), random.random(300) < 0.5


def test_the_optimum_is_found_where_rounding_stalls_newton():
    recording = train(dataset_from_arrays(*skewed(13)), Settings(degree=8, iterations=0))
    assert recording.optimum.loss == pytest.approx(0.5688577031, abs=1e-7)


def test_far_points_do_not_make_newton_crawl():
    result = lrgui.fit(*skewed(19), degree=8, iterations=100)
    assert (result.status, result.loss) == ("converged", pytest.approx(0.5558903062, abs=1e-7))


def test_penalized_raw_powers_are_refused_once_their_digits_are_gone():
    X, y = skewed(0)
    with pytest.raises(ValueError, match="Turn on Standardize"):
        lrgui.fit(X + 1e6, y, degree=3, l2=1, standardize=False)
    assert lrgui.fit(X + 2000, y, degree=3, l2=1, standardize=False).status == "converged"


def test_splitting_off_one_outlier_is_not_called_good_news():
    X, y = skewed(0)
    X[0, 0] = 1e12
    recording = train(dataset_from_arrays(X, y), Settings())
    assert "outlier" in str(verdict(recording, recording.last))


@pytest.mark.parametrize("l1", [0, 1])
def test_a_tiny_penalized_feature_does_not_stall_the_others(l1):
    """Its weight would have to be 1e9 to matter, so the fit is that of the other feature alone."""
    X, y = oracles.clouds()
    options = {"degree": 3, "l2": 1, "l1": l1, "standardize": False}
    alone, beside = (lrgui.fit(each, y, **options) for each in (X[:, :1], X * [1, 1e-9]))
    assert (beside.status, beside.loss) == ("converged", pytest.approx(alone.loss, abs=1e-9))
