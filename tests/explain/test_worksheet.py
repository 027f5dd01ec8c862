"""Reads the worksheet as a student would, and does its arithmetic again."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax

from lrgui.explain.worksheet.writing import as_latex
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.feature import numbers_named
from lrgui.model.data.generators import GENERATORS
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.settings import Settings
from tests import oracles
from tests.explain.datasets import doses
from tests.explain.sheets import NUMBER, Sheet, blocks, close
from tests.runs import train

FIVE = GENERATORS["five-points"].make()
CLOUDS = GENERATORS["two-clouds"].make()
SIX = Dataset(
    np.array([[1.0, 1], [2, 0], [0, 2], [2, 3], [3, 1], [1, 2]]),
    np.arange(6) // 2,
    class_names=("a", "b", "c"),
)


def run(dataset=FIVE, iterations=4, **options):
    return train(dataset, Settings.of(iterations=iterations, tolerance=0, **options))


def same_digits(shown, exact):
    rounded = [float(f"{value:.6g}") for value in np.ravel(exact)]
    assert np.ravel(shown) == pytest.approx(rounded, rel=1e-12, abs=1e-14)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("solver", ["gd", "newton"])
def test_a_calculator_gets_the_same_six_digits_from_the_first_page_on(solver, standardize):
    recording = run(solver=solver, standardize=standardize, start="0.3,-0.2,0.1")
    first = Sheet(recording, 0)
    x, y, w = first.points("x1"), first.points("z")[:, 0], first["before"]
    A = oracles.with_ones(oracles.standardized(x) if standardize else x)
    for iteration in range(3):
        sheet, z = Sheet(recording, iteration), A @ w
        p = expit(z)
        same_digits(sheet.points("z"), np.column_stack([y, z, p, p - y]))
        same_digits(sheet.value("z1"), z[0])
        terms = (p - y)[:, None] * A
        g = terms.sum(axis=0) / 5
        same_digits(list(sheet.table(f"(p - y) {'xu'[standardize]}1").values()), [*terms, 5 * g, g])
        if solver == "newton":
            terms = (p * (1 - p))[:, None, None] * A[:, :, None] * A[:, None]
            H = terms.sum(axis=0) / 5
            entries = np.array([*terms, 5 * H, H])[:, *np.triu_indices(3)]
            same_digits(list(sheet.table(f"h {'xu'[standardize]}1").values()), entries)
            same_digits(list(sheet.table("H").values()), H)
            same_digits(sheet["d"], d := np.linalg.solve(H, g))
            w = w - sheet.value("t") * d
        else:
            same_digits(sheet["η g"], 0.5 * g)
            w = w - 0.5 * g
        same_digits(sheet["w'"], w)
        if standardize:
            same_digits(sheet.points("u1"), A[:, :2])
            c = w[:2] / x.std(axis=0)
            same_digits(sheet.table("c0")["after"], [*c, w[2] - c @ x.mean(axis=0)])


def redone_update(solver, sheet, w, g):
    if solver == "momentum":
        close(sheet["v'"], 0.9 * sheet["v"] + g)
        return w - 0.2 * sheet["v'"]
    if solver == "adam":
        m, v, k = (
            0.9 * sheet["m"] + 0.1 * g,
            0.999 * sheet["v"] + 0.001 * g**2,
            int(re.search(r"\nk = (\d+)", sheet.text)[1]),
        )
        close([sheet["m'"], sheet["v'"], sheet["m̂"]], [m, v, m / (1 - 0.9**k)])
        return w - 0.1 * m / (1 - 0.9**k) / (np.sqrt(v / (1 - 0.999**k)) + 1e-8)
    if solver == "lbfgs":
        inverse = np.eye(3) / max(1, np.linalg.norm(g))
        if "γ" in sheet.text:
            pairs = [(sheet[f"s{i}"], sheet[f"r{i}"]) for i in sheet.table("α")]
            _, alpha, beta = sheet.points("α").T
            close(sheet["q"], g - alpha @ [r for _, r in pairs])
            close(sheet["d"], sheet["γ q"] + (alpha - beta) @ [s for s, _ in pairs])
            inverse = np.eye(3) * sheet.value("γ")
            for s, r in pairs:  # the dense BFGS update
                left = np.eye(3) - np.outer(s, r) / (s @ r)
                inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ r)
        return w - sheet.value("t") * inverse @ g
    if solver.startswith("newton"):
        d = np.linalg.solve(list(sheet.table("H").values()), g)
        return w - d * (1 if solver == "newton-plain" else sheet.value("t"))
    return w - SOLVERS[solver].default_rate * g


@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize("solver", SOLVERS)
def test_each_line_follows_from_those_above_and_leads_to_the_recorded_weights(solver, l2):
    options = {"solver": solver, "l2": l2, "batch_size": 3, "start": "0.3,-0.2,0.1"}
    recording, longer = run(iterations=2, **options), run(**options)
    for iteration in range(3):
        sheet = Sheet(recording, iteration, digits=12)
        w, A = sheet["before"], oracles.with_ones(sheet.points("u1"))
        g = oracles.gradient(A[:, :2], sheet.points("z")[:, 0], w)
        sums = sheet.table("(p - y) u1")
        close([sums["Σ"], sums["Σ / m" if solver == "sgd" else "Σ / n"]], [len(A) * g, g])
        close(sheet["w'"], redone_update(solver, sheet, w, g + l2 / 5 * w * [1, 1, 0]))
        close(sheet["after"], longer.weights[iteration + 1])
        for sums, result in re.findall(rf"^\w\d = ([-+*/() .\de]+) = ({NUMBER})$", sheet.text, re.MULTILINE):
            close(eval(sums), float(result))


def test_l1_is_a_soft_threshold_or_a_lasso_problem():
    sheet = Sheet(run(solver="gd", l1=1), 0, digits=12)
    moved, reach = sheet["w - η g"], sheet.value("η λ1 / n") * np.array([1, 1, 0])
    close(sheet["w'"], np.sign(moved) * np.maximum(abs(moved) - reach, 0))
    assert sheet["w'"][0] == 0 != sheet["w'"][1]
    sheet = Sheet(run(solver="newton", l1=1), 0, digits=12)
    slopes = np.array(list(sheet.table("H").values())) @ sheet["d"] - sheet["g"]
    close(slopes[1:], [0.2, 0])
    assert abs(slopes[0]) < sheet.value("λ1 / n") and sheet["w - d"][0] == 0


@pytest.mark.parametrize("placed", [False, True])
def test_polynomial_terms_follow_their_definitions(placed):
    sheet = Sheet(run(replace(CLOUDS, placed=placed), solver="gd", degree=2), 2, digits=12)
    known = dict(zip(("x1", "x2"), sheet.points("x1").T, strict=True))
    for name, formula in re.findall(r"^([ua]\d) = (.*)$", sheet.text, re.MULTILINE):
        known[name] = eval(formula.replace("^", "**").replace("u1 u2", "u1*u2"), known)
    terms = np.column_stack([known[f"a{number}"] for number in range(1, 6)])
    close(sheet.points("a1"), terms)
    close(sheet.points("z")[:, 1], oracles.with_ones(terms) @ sheet["before"])


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_only_training_rows_of_the_batch_are_summed(solver):
    recording = run(CLOUDS, solver=solver, test_fraction=0.3, standardize=False)
    rows = recording.batch_at(2) if solver == "sgd" else np.flatnonzero(~recording.is_test)
    test_row = np.flatnonzero(recording.is_test)[0]
    sheet = Sheet(recording, 2, sorted([test_row, rows.max()]), digits=12)
    table = sheet.table("(p - y) x1")
    close(table["Σ"], len(rows) * oracles.gradient(CLOUDS.x[rows], CLOUDS.y[rows], recording.weights[2]))
    close(sheet.points("(p - y) x1").sum(axis=0) + table["others"], table["Σ"])
    assert str(rows.max() + 1) in table and str(test_row + 1) not in table
    assert str(test_row + 1) in sheet.table("z") and f"Point {test_row + 1} is a test point" in sheet.text


def test_many_weights_are_cut_short_and_it_says_so():
    recording = run(CLOUDS, solver="newton", degree=8, l2=1, iterations=1)
    sheet = Sheet(recording, 0)
    same_digits(sheet["after"], recording.weights[1][[*range(7), 44]])
    assert "Only 8 of the 45 weights" in sheet.text and "the other 95" in sheet.text


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_the_loss_is_worked_out_with_its_likelihood_before_the_gradient(solver):
    recording = run(solver=solver, batch_size=2, l2=2, l1=0.5, standardize=False, start="0.3,-0.2,0.1")
    sheet, w = Sheet(recording, 1, digits=12), recording.weights[1]
    p = expit(oracles.with_ones(FIVE.x) @ w)
    q, table = np.where(FIVE.y, p, 1 - p), sheet.table("q")
    for row in recording.batch_at(1) if solver == "sgd" else range(5):
        close(table[str(row + 1)], [q[row], -np.log(q[row])])
    close(table["Σ / n"], -np.log(q).mean())
    close(sheet.value("Π q"), q.prod())
    close(float(re.search(r"\nL = [\d. +]+ = (.*)", sheet.text)[1]), recording.loss[1])
    close(sheet.value("λ2 Σ w^2 / (2 n)"), w[:2] @ w[:2] / 5)
    assert sheet.text.index("Π q") < sheet.text.index("The gradient\n")


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_calculator_follows_six_points_in_three_classes(solver):
    options = {"solver": solver, "standardize": False, "start": "random", "l2": 1, "batch_size": 6}
    recording = run(SIX, iterations=2, **options)
    sheet, A, Y = Sheet(recording, 1, digits=12), oracles.with_ones(SIX.x), np.eye(3)[SIX.y]
    W = sheet.all("before")
    z, p = A @ W.T, softmax(A @ W.T, axis=1)
    shown = [list(lines.values()) for head, lines in sheet.tables if head[:4] == ["point", "a", "b", "c"]]
    for table, exact in zip(shown, [z, np.c_[np.exp(z), np.exp(z).sum(1)], p, p - Y], strict=True):
        close(table, exact)
    close(sheet.value("z1(b)"), z[0, 1])
    close(sheet.points("q")[:, 0], (p * Y).sum(1))
    shares = [lines for head, lines in sheet.tables if "(p - y) x1" in head]
    close([lines["4"] for lines in shares], np.outer((p - Y)[3], A[3]))
    close(sheet.all("g")[:3], g := (p - Y).T @ A / 6 + W * [1, 1, 0] / 6)
    close(sheet.all("w'").ravel(), recording.weights[2])
    if SOLVERS[solver].uses_hessian:
        H = sum(np.kron(np.diag(q) - np.outer(q, q), np.outer(a, a)) for q, a in zip(p, A, strict=True))
        shown = np.hstack([list(lines.values()) for head, lines in sheet.tables if head[0] == "H"])
        close(shown, (H + np.diag([1, 1, 0] * 3)) / 6)
        close(shown @ sheet.all("d")[:3].ravel(), g.ravel())


def test_huge_scores_do_not_overflow_the_softmax():
    sheet = Sheet(run(SIX, solver="gd", standardize=False, start=[500, *[0] * 8]), 0)
    assert "overflow" not in sheet.text and "highest score is taken off" in sheet.text


def test_categories_gaps_and_counts_give_the_sums_of_the_expanded_rows():
    dataset = doses()
    recording = run(dataset, solver="newton", standardize=False, interactions=["dose:sex"], iterations=2)
    sheet, w = Sheet(recording, 1, selection=[8], digits=12), recording.weights[1]
    counts = dataset.counts[:8].astype(int)
    (dose, sex), y = dataset.x[:8].repeat(counts, axis=0).T, dataset.y[:8].repeat(counts)
    dose = np.nan_to_num(dose, nan=np.nanmedian(dose))
    X = np.column_stack([dose, sex, dose * sex])
    for column, means in (
        ("ni ℓ", oracles.loss(X, y, w)),
        ("ni (p - y) a1", oracles.gradient(X, y, w)),
        ("ni h a1", oracles.hessian(X, w)[[0, 0, 0, 1, 1, 3], [0, 1, 3, 1, 3, 3]]),
    ):
        table = sheet.table(column)
        close([table["Σ"], table["Σ / n"]], [np.atleast_1d(len(y) * means), np.atleast_1d(means)])
        close(sheet.points(column).sum(axis=0)[-np.size(means) :], table["Σ"])
    for words in ("a2 = sex[male]", "a3 = dose:sex[male]", "The reference, female", f"n = {len(y)} training"):
        assert words in sheet.text
    assert "Point 3 has no dose" in sheet.text and "Point 9 has a level that training never saw" in sheet.text
    assert re.search(r"\n +2 +2\.0+ +male +12\n", sheet.text) and "overflow" not in sheet.text


def test_each_shortcut_is_named_with_the_matrix_that_d_solves():
    recording = run(oracles.dataset(*oracles.clouds(20_000, 7)), solver="newton")
    for iteration, words in ((0, "over 1 point in 17"), (1, "BFGS")):
        sheet = Sheet(recording, iteration, digits=12)
        assert words in sheet.text
        close(np.array(list(sheet.table("H").values())) @ sheet["d"], sheet["g"])
        close(sheet["w'"], recording.weights[iteration + 1])
    assert "To save time" not in Sheet(run(solver="newton"), 1).text


def test_trouble_is_named():
    twins = Dataset(FIVE.x[:, [0, 0]], FIVE.y)
    assert "singular" in Sheet(run(twins), 0).text and "singular" not in Sheet(run(), 0).text
    shrunk = Sheet(run(start="900,900,900"), 0, digits=12)
    close(shrunk["w'"], 900 * shrunk.value("f"))
    for options in ({"solver": "newton-plain", "start": "900,900,900"}, {"solver": "gd", "l2": 1e9}):
        recording = run(iterations=100, **options)
        text = Sheet(recording, recording.last).text
        assert recording.last < 100 and "cannot be taken" in text and "after" not in text


@pytest.mark.parametrize("solver", SOLVERS)
def test_latex_is_well_formed_and_escapes_names(solver):
    latex = as_latex(
        blocks(run(replace(FIVE, features=numbers_named(("50% a_b#", "$\\x{"))), solver=solver, l2=1), 2)
    )
    assert r"\text{50\% a\_b\#}" in latex and r"\text{\$\textbackslash{}x\{}" in latex and latex.isascii()
    for paragraph in re.sub(r"\\[\\{}$%#&_]", "", latex.split("\n", 1)[1]).split("\n\n"):
        assert paragraph.count("{") == paragraph.count("}") and paragraph.count("$") in (0, 2)
        assert not set("%#") & set(paragraph)


def test_latex_of_classes_and_counts_is_ascii():
    for dataset in (SIX, doses()):
        assert as_latex(blocks(run(dataset, l2=1), 1)).isascii()


@pytest.mark.parametrize(
    ("unit", "solver", "before"), [(1, "newton", 1), (1e5, "newton", 0), (1e5, "newton-plain", 1)]
)
def test_a_start_is_kept_or_the_worksheet_says_what_is_left_out(unit, solver, before):
    recording = run(replace(SIX, x=SIX.x * unit), solver=solver, start="ones", standardize=False)
    assert (recording.weights[0] == before).all()
    assert ("all classes share is left out" in Sheet(recording, 0).text) == (before == 0)
