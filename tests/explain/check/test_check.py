"""`lrgui.check` and `lrgui check` on loops as students write them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import lrgui
from lrgui.cli import main
from lrgui.common.cancellation import cancellable
from lrgui.explain.check.printed import Series, schedules
from lrgui.explain.check.rules import ADVICE, SLIPS
from tests.explain.check.homework import SCALINGS, assignment, points, run, sigmoid

X, y = points(np.random.default_rng(1), 80, 2)
DATA = Path(lrgui.__file__).parents[1] / "data"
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


@pytest.mark.parametrize("seed", [*range(6), 49, 135, 189, 291, 5418, 5432])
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
    rows = run(X, y, rate=0.01, steps=1000, scaling="standardized")[::50]
    vague, numbered = lrgui.check(X, y, rows.round(3)), lrgui.check(X, y, np.c_[:1001:50, rows.round(3)])
    assert vague.verdict == "matches" and "The rate cannot be told" in str(vague)
    for sure in (numbered, lrgui.check(X, y, rows)):
        assert (sure.is_rate_sure, sure.learning_rate) == (True, pytest.approx(0.01))


@pytest.mark.parametrize(("seed", "slip"), [(167, None), (245, None), (489, None), (1058, "stale-gradient")])
def test_rows_far_apart_with_no_numbers_get_no_false_statement(seed, slip):
    X, y, rows, _, choices = assignment(seed, slip)
    found = lrgui.check(X, y, rows)
    assert found.cause == slip and (found.verdict == "differs") == bool(slip)
    is_claimed = found.is_rate_sure and found.verdict != "undecided"
    assert not is_claimed or found.learning_rate == pytest.approx(choices["rate"], rel=0.05)


def test_few_digits_that_a_slip_gives_too_prove_nothing():
    rows = run(X, y, rate=0.002, steps=8, scaling="standardized", slip="squared-error").round(6)
    assert lrgui.check(X, y, rows).verdict == "undecided"


@pytest.mark.parametrize(("factors", "verdict"), [([0.98, 1, 1], "differs"), ([1, 1, 0.98], "undecided")])
def test_tiny_steps_that_are_slightly_wrong(factors, verdict):
    """The second is just what some odd penalty would do."""
    start = np.array([6.0, 0.0, 2.0])
    rows = start + (run(X, y, rate=1e-5, steps=100, start=start) - start) * factors
    found = lrgui.check(X, y, rows.round(10))
    assert (found.verdict, found.cause) == (verdict, None)


def test_the_first_wrong_step_says_which_weights_are_off_and_by_how_much():
    A, history = np.c_[np.ones(80), X], [np.zeros(3)]
    for _ in range(10):
        history.append(history[-1] - 0.01 * A.T @ (sigmoid(A @ history[-1]) - y) / [1, 80, 80])
    found = lrgui.check(X, y, history[1:])
    assert (found.verdict, found.first_difference, found.factors) == ("differs", 1, [pytest.approx(80), 1, 1])
    assert "x1, x2 moved rightly; intercept moved 80 times as far" in found.diagnosis


@pytest.mark.parametrize("method", ["momentum", "adam", "decay", "shuffled", "batches"])
def test_a_right_run_by_another_method_is_not_called_wrong(method):
    A, w, v, s, rows = np.c_[np.ones(80), SCALINGS["standardized"](X)], np.zeros(3), 0, 0, []
    order = np.random.default_rng(0).permutation if method == "shuffled" else np.arange
    for t in range(1, 25):
        for batch in np.array_split(order(80), 4 if method in ("shuffled", "batches") else 1):
            g = A[batch].T @ (sigmoid(A[batch] @ w) - y[batch]) / len(batch)
            v, s = 0.9 * v + g, 0.999 * s + 0.001 * g**2
            adam = 0.1 * v / (1 - 0.9**t) / np.sqrt(s / (1 - 0.999**t))
            w = w - 0.1 * {"momentum": v, "adam": adam, "decay": g / t}.get(method, g)
        rows.append([t, *w])
    assert lrgui.check(X, y, rows).verdict == "undecided"


def test_the_final_weights_of_both_recipes():
    points = np.loadtxt(DATA / "descent_recipe.txt")
    X, y = points[:, :-1], points[:, -1]
    found = lrgui.check(
        X, y, str(run(X, y, rate=0.01, steps=10_000)[-1]), learning_rate=0.01, iterations=10_000
    )
    assert (found.verdict, found.solver, found.iterations) == ("matches", "gd", 10_000)
    points = pd.read_csv(DATA / "newton_recipe.csv").to_numpy()
    X, y, w = points[:, :-1], points[:, -1], np.ones(points.shape[1])
    A = np.c_[X, np.ones(len(y))]
    for _ in range(30):
        p = sigmoid(A @ w)
        d = np.linalg.solve(A.T * (p * (1 - p)) @ A, A.T @ (p - y))
        w = w - d / abs(d.min())
    found = lrgui.check(X, y, str(w[:, None]), iterations=30)
    assert (found.verdict, found.solver, found.start) == ("matches", "newton-normalized", "ones")


def test_final_weights_are_judged_only_as_far_as_their_run_is_known():
    last, stated = run(X, y, rate=0.08, steps=300)[-1], {"learning_rate": 0.001, "iterations": 300}
    assert lrgui.check(X, y, last, **stated).learning_rate == pytest.approx(0.08)  # the rate was on the sum
    found = lrgui.check(X, y, last, learning_rate=0.01, iterations=300)
    assert (found.verdict, found.other_rate) == ("differs", 0.08)
    from_random = run(X, y, rate=0.08, steps=300, start=np.array([-1.2, 0.4, 0.7]))[-1]
    assert lrgui.check(X, y, from_random, **stated).verdict == "undecided"
    assert lrgui.check(X, y, from_random, **stated, start="zeros").reason == "other-method"
    assert lrgui.check(X, y, from_random, **stated, start="zeros", solver="gd").verdict == "differs"


def test_costs_of_a_stuck_intercept_are_those_of_a_model_without_one():
    costs = mean_losses(run(X, y, rate=0.05, slip="intercept-not-updated"))
    found = lrgui.check(X, y, costs)
    assert found.verdict == "undecided" and "never moves" in found.diagnosis


def test_newtons_costs_tell_nothing_of_the_scaling():
    found = lrgui.check(X, y, mean_losses(run(X, y, rate=1, steps=5, newton=True)))
    assert found.verdict == "matches" and "features" not in str(found)


@pytest.mark.parametrize(
    ("form", "line"),
    [("{}", "print(i, "), ("[1] {}", "cat(i, "), ("w =\n\n {}", "disp("), ("tensor([{}])", "torch.")],
)
def test_a_run_that_stopped_early_is_undecided_and_gets_a_line_in_its_language(form, line):
    found = lrgui.check(X, y, form.format(" ".join(map(str, run(X, y)[-1]))))
    assert found.verdict == "undecided" and line in found.diagnosis and "not the best fit" not in str(found)


def mean_losses(history):
    return np.logaddexp(0, (1 - 2 * y) * (history @ np.c_[np.ones(80), X].T)).mean(axis=1)


@pytest.mark.parametrize(("factor", "cost"), [(1, "mean"), (80, "sum"), (-80, "sum-likelihood")])
@pytest.mark.parametrize("is_after", [False, True])
def test_costs_alone(factor, cost, is_after):
    costs = factor * mean_losses(run(X, y, rate=0.05, steps=500))[int(is_after) :: 50]
    found = lrgui.check(
        X, y, "\n".join(f"iteration {50 * i}: cost {each:.6f}" for i, each in enumerate(costs))
    )
    assert (found.verdict, found.cost, found.learning_rate) == ("matches", cost, 0.05)


def test_costs_and_weights_must_both_be_those_of_the_run():
    history = run(X, y, steps=10)
    for factor, verdict in ((1, "matches"), (0.5, "undecided")):
        lines = (
            f"cost {factor * cost} weights {w}" for cost, w in zip(mean_losses(history), history, strict=True)
        )
        assert lrgui.check(X, y, "\n".join(lines)).verdict == verdict


@pytest.mark.parametrize("every", [1, 80])
@pytest.mark.parametrize("has_intercept", [True, False])
def test_one_point_at_a_time(every, has_intercept):
    A = np.c_[X, np.ones(80)] if has_intercept else X
    history = [np.zeros(A.shape[1])]
    for i in np.arange(400) % 80:
        history.append(history[-1] + 0.02 * (y[i] - sigmoid(A[i] @ history[-1])) * A[i])
    found = lrgui.check(X, y, history[every::every])
    assert (found.verdict, found.solver, found.learning_rate) == ("matches", "sgd", 0.02)
    assert found.intercept == ("last" if has_intercept else "none")


def test_a_formula():
    table = pd.DataFrame({"a": X[:, 0], "b": np.exp(X[:, 1] / 4), "y": y})
    found = lrgui.check(table, run(X / [1, 4], y), formula="y ~ a + log(b)")
    assert (found.verdict, found.names) == ("matches", ["intercept", "a", "log(b)"])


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
    assert lrgui.check(X, y, run(X, y, rate=5, steps=700)[::50].round(4)).verdict == "undecided"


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
    found = lrgui.check(X, y, np.c_[:13, history])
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
    assert (found.verdict, found.cause, found.right) == ("undecided", None, pytest.approx(plain, rel=1e-2))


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
        (np.ones((5, 6)), "has 6 numbers"),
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
    np.savetxt(tmp_path / "last.txt", run(X, y)[-1])
    assert (
        check("last.txt")[0] == 1
        and check("last.txt", "--learning-rate", "0.1", "--iterations", "30")[0] == 0
    )
    status, printed = check("absent.txt")
    assert status == 2 and "no such file" in printed.err


@pytest.mark.parametrize("rows", [slice(1, None), slice(-1, None)])
def test_an_intercept_printed_with_fewer_digits_than_the_weights(rows):
    text = "\n".join(f"w = {w[1:]} b = {w[0]:.3f}" for w in run(X, y)[rows])
    assert lrgui.check(X, y, text, learning_rate=0.1, iterations=30, start="zeros").verdict == "matches"


@pytest.mark.parametrize("scaling", ["standardized", "sample"])
def test_of_two_deviations_within_the_tolerance_the_closer_is_named(scaling):
    X, y = points(np.random.default_rng(2), 1000, 2)
    history = run(X, y, rate=0.003, steps=9000, scaling=scaling)[::1000]
    scores = history @ np.c_[np.ones(1000), SCALINGS[scaling](X)].T
    costs = np.logaddexp(0, (1 - 2 * y) * scores).mean(axis=1)
    found = lrgui.check(X, y, np.c_[:9001:1000, costs.round(6)])
    assert (found.verdict, found.scaling) == ("matches", scaling)


def test_costs_at_a_stated_rate_are_not_compared_with_whole_newton_steps():
    scores = (
        run(X, y, steps=900, scaling="standardized")[::100]
        @ np.c_[np.ones(80), SCALINGS["standardized"](X)].T
    )
    halves = (y * np.logaddexp(0, -scores)).mean(axis=1)  # the term of class 0 is missing
    found = lrgui.check(X, y, halves.round(6), learning_rate=0.1, iterations=1000)
    assert found.verdict == "undecided" and found.solver in ("gd", None)


def test_no_factors_are_given_against_a_run_that_is_only_a_guess():
    A, history = np.c_[np.ones(80), X], [np.zeros(3)]
    for t in range(20):
        history.append(history[-1] + 0.1 * (y[t] - sigmoid(A[t] @ history[-1])) * A[t] * (1 + t) ** -0.1)
    found = lrgui.check(X, y, np.c_[1:21, history[1:]], learning_rate=0.1)
    assert (found.reason, found.factors) == ("no-replay", [])


def test_it_does_not_ask_for_what_was_stated():
    found = lrgui.check(X, y, run(X, y, start=0.3)[-1], learning_rate=0.1, iterations=30, start="random")
    assert found.reason == "no-replay"


def test_rows_far_apart_are_first_taken_at_their_own_numbers():
    X, y = points(np.random.default_rng(2), 1000, 2)
    history = run(X, y, rate=0.0002, steps=60_000, start=np.array([0.8, -0.3, 0.4]))
    found = lrgui.check(X, y, np.c_[:60_001:20_000, history[::20_000].round(8)])
    assert (found.verdict, found.learning_rate) == ("matches", 0.0002)


def test_many_points_are_not_replayed_for_steps_that_are_only_guessed():
    series = Series(np.ones((20, 3)), np.full(20, np.nan))
    assert max(each.steps[-1] for each in schedules(series, False, [], longest=250)) <= 250


def test_the_end_of_a_chaotic_run_is_not_called_wrong():
    X, y = points(np.random.default_rng(15))
    found = lrgui.check(
        X, y, run(X, y, rate=10, steps=400)[-1], learning_rate=10, iterations=400, start="zeros"
    )
    assert found.verdict != "differs"
