"""An option that would change nothing is refused or noted, on the command line and in Python."""

import json

import numpy as np
import pytest

import lrgui
from lrgui.cli import main

X, y = [[1, 1], [3, 2], [2, 1], [2, 3], [4, 5], [2, 4]], [0, 0, 1, 1, 1, 0]


@pytest.fixture
def fit(tmp_path, capsys):
    np.savetxt(tmp_path / "a.csv", np.column_stack([X, y]), "%d", ",")
    return lambda line: (main(["fit", str(tmp_path / "a.csv"), *line.split()]), *capsys.readouterr())


@pytest.mark.parametrize(("name", "value"), [("learning_rate", 0.001), ("batch_size", 2)])
def test_it_is_refused_by_the_default_solver_and_noted_by_a_named_one(fit, name, value):
    option = "--" + name.replace("_", "-")
    status, out, err = fit(f"{option} {value}")
    assert (status, out) == (2, "") and option in err and "--solver gd" in err
    status, out, err = fit(f"{option} {value} --solver newton --json")
    assert (status, json.loads(out)["status"]) == (0, "converged") and f"{option} is unused" in err
    assert f"{option} is unused" in fit(f"{option} {value} --solver lbfgs")[1]
    assert "unused" not in str(fit(f"{option} {value} --solver sgd --iterations 1"))
    with pytest.raises(ValueError, match=f'{name}.*solver="gd"'):
        lrgui.fit(X, y, **{name: value})
    with pytest.warns(UserWarning, match=f"{name} is unused"):
        assert lrgui.fit(X, y, solver="newton", **{name: value}).loss == lrgui.fit(X, y).loss


def test_a_test_fraction_must_hold_out_a_row(fit):
    status, _, err = fit("--test-fraction 0.001")
    assert status == 2 and "holds out no row" in err
    with pytest.raises(ValueError, match="holds out no row"):
        lrgui.fit(X, y, test_fraction=0.001)
    assert lrgui.fit(X, y, test_fraction=0.5).is_test.any()
