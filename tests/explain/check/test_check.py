"""`lrgui.check` and `lrgui check` on loops as students write them."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import lrgui
from lrgui.cli import main
from lrgui.common.cancellation import cancellable
from lrgui.explain.check.means import Means
from lrgui.explain.check.rules import ADVICE, SLIPS
from tests.explain.check.homework import SCALINGS, assignment, points, run, sigmoid

X, y = points(np.random.default_rng(1), 80, 2)
FIRST_DIFFERENCES = {
    "wrong-sign": 1,
    "no-sigmoid": 1,
    "intercept-not-updated": 1,
    "intercept-penalized": 2,
    "stale-gradient": 2,
    "not-simultaneous": 1,
    "integer-weights": 1,
    "signed-labels": 1,
    "mirrored-sigmoid": 2,
    "broadcast": 1,
    "squared-error": 1,
    "mean-and-sum": 1,
}


@pytest.mark.parametrize("seed", [*range(6), 49, 135, 189, 291, 585, 5418, 5432])
def test_a_right_run_raises_no_alarm(seed):
    X, y, rows, *_ = assignment(seed)
    found = lrgui.check(X, y, rows)
    assert (found.verdict, found.cause, found.first_difference) == ("matches", None, None)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("first", [True, False])
def test_it_says_which_conventions_it_found(scaling, first):
    found = lrgui.check(X, y, run(X, y, rate=0.001 * 80, scaling=scaling, first=first, l2=3, start=1)[1:])
    assert (found.solver, found.scaling, found.intercept) == ("gd", scaling, "first" if first else "last")
    assert (found.learning_rate, found.l2) == pytest.approx((0.08, 3))
    assert "0.001 on the sum" in str(found) and "a start at ones, not printed" in str(found)


@pytest.mark.parametrize("first", [0, 1, 7])
def test_every_seventh_row_and_a_last_one_out_of_step(first):
    history = run(X, y, steps=60, scaling="standardized")
    found = lrgui.check(X, y, [*history[first::7], history[-1]])
    assert (found.verdict, found.every, found.learning_rate) == ("matches", 7, 0.1)


def test_it_says_when_the_digits_leave_the_rate_open():
    rows = run(X, y, rate=0.001, steps=200, scaling="standardized")[::10]
    vague, numbered = lrgui.check(X, y, rows.round(3)), lrgui.check(X, y, np.c_[:201:10, rows.round(3)])
    assert vague.verdict == "matches" and "The rate cannot be told" in str(vague)
    for sure in (numbered, lrgui.check(X, y, rows)):
        assert (sure.is_rate_sure, sure.learning_rate) == (True, pytest.approx(0.001))


@pytest.mark.parametrize(
    ("seed", "slip"),
    [(187, None), (337, None), (354, None), (400, None), (441, None), (1058, "stale-gradient")],
)
def test_it_is_never_sure_of_a_wrong_rate(seed, slip):
    X, y, rows, _, choices = assignment(seed, slip)
    found = lrgui.check(X, y, rows)
    assert found.cause == slip
    assert not found.is_rate_sure or found.learning_rate == pytest.approx(choices["rate"], rel=0.05)


@pytest.mark.parametrize(("slip", "every"), [(None, 7), ("not-simultaneous", 1)])
def test_many_points_are_seldom_all_visited(slip, every, monkeypatch):
    rng, passes, exact = np.random.default_rng(0), [], Means.of
    X, y = points(rng, 40_000, 2)
    X[:3, 0] = 999  # a plain sample would miss these
    monkeypatch.setattr(Means, "of", lambda *arguments: passes.append(1) or exact(*arguments))
    history = run(X, y, rate=0.5, steps=8 * every, scaling="standardized", slip=slip)
    found = lrgui.check(X, y, history[::every])
    assert (found.verdict, found.cause) == ("differs" if slip else "matches", slip)
    assert (found.learning_rate, found.every) == (0.5, every) and len(passes) < 150


def test_a_class_too_rare_for_a_plain_sample_raises_no_alarm():
    X, y = points(np.random.default_rng(0), 40_000, 2)
    y = np.where(np.arange(len(y)) < 3, 2, y).astype(int)
    A, history = np.c_[SCALINGS["standardized"](X), np.ones(len(y))], [np.zeros((3, 3))]
    for _ in range(60):
        history.append(history[-1] - (softmax(history[-1] @ A.T, axis=0) - np.eye(3)[y].T) @ A / len(y))
    found = lrgui.check(X, y, np.reshape(history, (-1, 9)), solver="gd", learning_rate=1, l2=0)
    assert found.verdict == "matches"


def test_rows_at_rest_in_the_wrong_place_are_no_run_at_a_tiny_rate():
    rows = run(X, y, rate=0.3, steps=800, scaling="standardized", slip="no-sigmoid")[200::100]
    assert lrgui.check(X, y, rows * (1 + 1e-15 * np.arange(7)[:, None])).verdict == "differs"


def test_ascent_on_the_likelihood_in_single_precision_as_printed():
    A, w, text = np.c_[np.ones(80), X].astype(np.float32), np.zeros(3, np.float32), ""
    for i in range(300):
        w += 0.0002 * A.T @ (y.astype(np.float32) - sigmoid(A @ w))
        text += f"iteration {i}: loss 0.53 weights {np.round(w, 4)}\n" * (i % 50 == 0)
    found = lrgui.check(X, y, text + f"final weights: {w}")
    assert (found.verdict, found.every, found.learning_rate) == ("matches", 50, pytest.approx(0.016))


@pytest.mark.parametrize("digits", [4, 16])
def test_a_right_run_at_far_too_high_a_rate(digits):
    assert lrgui.check(X, y, run(X, y, rate=5, steps=80).round(digits)).verdict == "matches"


def test_a_run_that_jumps_about_between_its_rows_is_not_called_wrong():
    with pytest.raises(ValueError, match="Print every iteration"):
        lrgui.check(X, y, run(X, y, rate=5, steps=700)[::50].round(4))


def test_newton():
    found = lrgui.check(X, y, run(X, y, newton=True, steps=7, l2=1)[1:].round(5))
    assert (found.verdict, found.solver, found.learning_rate, found.l2) == (
        "matches",
        "newton-plain",
        None,
        1,
    )


@pytest.mark.parametrize("slip", FIRST_DIFFERENCES)
@pytest.mark.parametrize("skipped", [0, 1])
def test_each_slip_is_named(slip, skipped):
    special = {
        "intercept-penalized": {"l2": 5},
        "integer-weights": {"rate": 10},
        "mean-and-sum": {"newton": True},
    }
    choices = {"steps": 8, "rate": 0.05} | special.get(slip, {})
    history, step = run(X, y, slip=slip, **choices), FIRST_DIFFERENCES[slip]
    found = lrgui.check(X, y, history[skipped:])
    assert (found.verdict, found.cause, found.first_difference) == ("differs", slip, step)
    assert found.yours == history[step].tolist()
    assert found.right == pytest.approx(run(X, y, **choices)[step], rel=1e-5)


def test_each_slip_is_tested_and_has_advice():
    assert {rule.cause for rule in SLIPS} == FIRST_DIFFERENCES.keys() <= ADVICE.keys()


@pytest.mark.parametrize("slip", [None, "wrong-sign"])
def test_no_cause_is_named_that_misses_a_row(slip):
    history = run(X, y, slip=slip, steps=12)
    history[9:, 1] += 1e-3
    found = lrgui.check(X, y, history)
    assert (found.verdict, found.cause, found.first_difference) == ("differs", None, 1 if slip else 9)


def test_a_stated_option_is_not_worked_out():
    history = run(X, y, steps=5)
    assert lrgui.check(X, y, history, learning_rate=0.1, standardize=False).verdict == "matches"
    assert lrgui.check(X, y, history, learning_rate=0.2).first_difference == 1


def test_one_row_alone():
    plain, default = (LogisticRegression(C=C).fit(X, y) for C in (1e12, 1))
    plain, default = (np.append(each.coef_, each.intercept_) for each in (plain, default))
    assert lrgui.check(X, y, np.roll(plain, 1).round(3)).verdict == "matches"
    found = lrgui.check(X, y, default)
    assert found.cause == "default-penalty" and "Standardize off" in found.diagnosis
    assert lrgui.fit(X, y, l2=1, standardize=False).coefficients == pytest.approx(default[:-1], rel=1e-2)
    assert lrgui.check(X, y, default, l2=1).verdict == "matches"
    found = lrgui.check(X, y, 0.8 * plain)
    assert (found.verdict, found.cause, found.right) == ("differs", None, pytest.approx(plain, rel=1e-2))


def test_categories_counts_and_the_other_positive_class():
    counts, is_b = 1 + np.arange(80) % 3, X[:, 1] > X[:, 1].mean()
    history = run(np.c_[X[:, 0], is_b].repeat(counts, axis=0), 1 - y.repeat(counts))
    table = pd.DataFrame({"x": X[:, 0], "g": np.where(is_b, "b", "a")})
    found = lrgui.check(table, np.where(y, "yes", "no"), history, counts=counts)
    assert (found.verdict, found.positive, found.names) == ("matches", "no", ["intercept", "x", "g[b]"])


@pytest.mark.parametrize(("sign", "cause"), [(1, None), (-1, "wrong-sign")])
def test_three_classes(sign, cause):
    labels, A, history = y + (X[:, 0] > X[:, 0].mean()), np.c_[np.ones(80), X], [np.zeros((3, 3))]
    for _ in range(5):
        errors = softmax(A @ history[-1], axis=1) - np.eye(3)[labels]
        history.append(history[-1] - sign * 0.1 * A.T @ errors / 80)
    found = lrgui.check(X, np.array(list("abc"))[labels], "\n".join(map(str, history)))
    assert (found.verdict, found.cause) == ("differs" if cause else "matches", cause)


def test_it_can_be_cancelled():
    def cancel():
        raise KeyboardInterrupt

    with cancellable(cancel), pytest.raises(KeyboardInterrupt):
        lrgui.check(X, y, run(X, y))


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([], "no weights"),
        (np.zeros((5, 2)), "has 2 numbers"),
        ([[0, 0, 0], [1, 2]], "as many"),
        ([1, np.nan, 2], "NaN"),
    ],
)
def test_bad_weights(weights, words):
    with pytest.raises(ValueError, match=words):
        lrgui.check(X, y, weights)


def test_the_command(tmp_path, capsys):
    np.savetxt(tmp_path / "points.csv", np.c_[X, y], delimiter=",", header="a,b,y", comments="")
    np.save(tmp_path / "right.npy", run(X, y))
    np.savetxt(tmp_path / "wrong.txt", run(X, y, slip="stale-gradient"))

    def check(name, *options):
        return main(
            ["check", str(tmp_path / "points.csv"), str(tmp_path / name), *options]
        ), capsys.readouterr()

    status, printed = check("right.npy")
    assert status == 0 and "Your run is right" in printed.out and "raw features" in printed.out
    status, printed = check("wrong.txt", "--json")
    expected = {"verdict": "differs", "solver": "gd", "learning_rate": 0.1, "first_difference": 2}
    assert status == 1 and json.loads(printed.out).items() >= expected.items()
    assert "never recomputed" in json.loads(printed.out)["diagnosis"]
    status, printed = check("absent.txt")
    assert status == 2 and "no such file" in printed.err
