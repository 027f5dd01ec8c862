"""Weights as students print and save them."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lrgui.common.messages import InputError
from lrgui.explain.check.printed import Names
from lrgui.files.weights import parse_weights, read_weights

NAMES = Names(("a", "b", "intercept"), (3, 2))
W = np.array([[0, 0, 0], [0.125, -1.5e-05, 3.25], [0.25, -2, 6.5], [1, 12.75, -7.125]])
NUMBERED = {
    "print(i, w)": lambda i, w: f"{i} {w}",
    "print(i, *w)": lambda i, w: f"{i} {w[0]} {w[1]} {w[2]}",
    "print(i, w, b)": lambda i, w: f"{i} {w[:2]} {w[2]}",
    "print(i, loss, w)": lambda i, w: f"{i} 0.53 {w}",
    "a sentence": lambda i, w: f"iteration {i}: loss 0.53 weights {w}",
    "named": lambda i, w: f"Epoch [{i}/300], Cost: 0.53, w1={w[0]}, w[2] = {w[1]}, b={w[2]}, accuracy: 80.5%",
    "a line each": lambda i, w: (
        f"Iteration {i}\nJ(theta) = 0.53\nw = {w[:2]}\nb = {w[2]}\ngrad: {w + 1}\n---"
    ),
    "padded": lambda i, w: f"iter {i:6d} | loss 0.53 | acc 0.8 | b0={w[0]} b1={w[1]} b2={w[2]}",
    "a counter": lambda i, w: f"[{i}/300] theta={w}",
    "a counter with no words": lambda i, w: f"[{i:3}/300] {w[0]} {w[1]} {w[2]}",
    "a numbered column": lambda i, w: f"step {i}\n{w[:, None]}",
    "Chinese": lambda i, w: f"第{i}次迭代，损失：0.53，权重：{w}",
}
BARE = {
    "print(w)": lambda w: f"{w}",
    "print(w, b)": lambda w: f"{w[:2]} {w[2]}",
    "a column": lambda w: f"{w[:, None]}",
    "repr": lambda w: repr(w.astype(np.float32)),
    "a list": lambda w: f"{list(w)}",
    "Octave": lambda w: "theta =\n\n" + "\n".join(f"   {each}" for each in w),
    "Octave's row": lambda w: "theta =\n\n   " + "   ".join(map(str, w)) + "\n",
    "MATLAB's common factor": lambda w: (
        "w =\n\n   1.0e+02 *\n\n" + "".join(f"{each / 100:14.10f}\n" for each in w)
    ),
    "R": lambda w: "[1] " + " ".join(map(str, w)),
    "R, wrapped": lambda w: f"[1] {w[0]} {w[1]}\n[3] {w[2]}",
    "R's column": lambda w: "      [,1]\n" + "\n".join(f"[{i},] {each}" for i, each in enumerate(w, 1)),
    "R's names": lambda w: "(Intercept)  x1  x2\n" + " ".join(map(str, w)),
    "PyTorch": lambda w: (
        f"Parameter containing:\ntensor([{w[:2].tolist()}], device='cuda:0', requires_grad=True)\n"
        f"Parameter containing:\ntensor([{w[2]}], dtype=torch.float64, grad_fn=<AddBackward0>)"
    ),
    "a progress bar": lambda w: f" 30%|███   | 30/100 [00:01<00:02, 25.10it/s]\n12 of 40 done, 3 left\n{w}",
    "CSV": lambda w: ",".join(map(str, w)),
    "decimal commas": lambda w: ";".join(f"{each:f}".replace(".", ",") for each in w),
}


COSTS = [0.6931, 0.5125, 0.4411, 0.4102, 0.3975, 0.3921]
COST_LINES = {
    "Cost after iteration {i}: {cost}": True,
    "Epoch [{i}/600], Loss: {cost}, val_loss: 0.9, accuracy: 80.5%": True,
    "{i} {cost}": True,
    "{i} cost {cost}": True,
    "{i} tensor({cost}, grad_fn=<BinaryCrossEntropyBackward0>)": True,
    '[1] "iteration {i} cost: {cost}"': True,
    "after {i} iterations the log-likelihood is {cost}": True,
    "第{i}次迭代，损失：{cost}": True,
    "iter: {i}  E_in: {cost}": True,
    "{cost}": False,
    "[1] {cost}": False,
    "J = {cost}": False,
    "J =\n\n    {cost}\n": False,
    "loss: [[{cost}]]": False,
}


def rows(text):
    weights = parse_weights(text, NAMES).weights
    return weights.values, weights.numbers


@pytest.mark.parametrize("form", COST_LINES)
@pytest.mark.parametrize(
    "last", ["", "final w: [0.25 -2.], b: 6.5", "theta =\n\n  0.25\n -2.0\n  6.5\n", "[0.25 -2. 6.5]"]
)
def test_costs_and_the_final_weights_below_them(form, last):
    lines = [form.format(i=100 * i, cost=cost) for i, cost in enumerate(COSTS)]
    weights, costs, _ = parse_weights("\n".join(["training...", *lines, last]), NAMES)
    assert costs.values.ravel().tolist() == COSTS and weights.values.tolist() == [[0.25, -2, 6.5]] * bool(
        last
    )
    np.testing.assert_array_equal(costs.numbers, np.arange(0, 600, 100) if COST_LINES[form] else np.nan)


@pytest.mark.parametrize(
    "text",
    [
        "$par\n[1] -0.7 1.4 -1.8\n\n$value\n[1] 0.41\n\n$counts\nfunction gradient \n      23       22 \n\n"
        "$convergence\n[1] 0\n\n$message\nNULL\n",
        "$minimum\n[1] 0.41\n\n$estimate\n[1] -0.7 1.4 -1.8\n\n$gradient\n[1] 1e-07 2e-08 -1e-07\n\n"
        "$code\n[1] 1\n\n$iterations\n[1] 14\n",
    ],
)
def test_what_the_optimizers_of_r_return(text):
    weights, costs, _ = parse_weights(text, NAMES)
    assert (weights.values.tolist(), costs.values.tolist()) == ([[-0.7, 1.4, -1.8]], [[0.41]])


def test_a_gradient_under_its_heading_is_no_row():
    text = "Gradient at initial theta (zeros):\n -0.1\n -12.0\n -11.2\n"
    text += "theta:\n -25.161\n 0.206\n 0.201\nTrain Accuracy: 89.0"
    assert rows(text)[0].tolist() == [[-25.161, 0.206, 0.201]]


@pytest.mark.parametrize("text", ["[0. 0.]\n[0.1 0.2]\n[0.2 -0.3]", "0 0.0 0.0\n1 0.1 0.2\n2 0.2 -0.3"])
def test_rows_with_no_intercept(text):
    assert rows(text)[0].tolist() == [[0, 0], [0.1, 0.2], [0.2, -0.3]]


@pytest.mark.parametrize(
    ("form", "language"), [("R", "r"), ("Octave", "octave"), ("PyTorch", "pytorch"), ("print(w)", "python")]
)
def test_the_language_that_it_looks_like(form, language):
    assert parse_weights(BARE[form](W[1]), NAMES).language == language


@pytest.mark.parametrize("form", NUMBERED)
def test_numbered_lines(form):
    lines = [NUMBERED[form](100 * i, w) for i, w in enumerate(W)]
    weights, iterations = rows("\n".join(["Loaded 80 points", *lines, "Done in 2 s"]))
    assert weights.tolist() == W.tolist() and iterations.tolist() == [0, 100, 200, 300]


@pytest.mark.parametrize("form", BARE)
def test_bare_lines(form):
    weights, iterations = rows("\n".join(map(BARE[form], W)))
    assert weights.tolist() == W.tolist() and np.isnan(iterations).all()


@pytest.mark.parametrize(
    "text",
    [
        *(str(W), repr(W), str(list(W)), str(W.tolist()), str(W[:, :, None])),
        *(pd.DataFrame(W).to_csv(), pd.DataFrame(W).to_csv(index=False)),
        pd.DataFrame(W, columns=["w1", "w2", "b"]).assign(loss=0.5).rename_axis("iteration").to_csv(),
    ],
)
def test_a_whole_history(text):
    assert parse_weights(text, NAMES).weights.values.tolist() == W.tolist()


def test_saved_files(tmp_path):
    np.save(tmp_path / "columns.npy", W[:, :, None])
    np.save(tmp_path / "transposed.npy", W.T)
    np.savetxt(tmp_path / "saved.txt", W)
    (tmp_path / "powershell.txt").write_text(str(W), encoding="utf-16")
    book = openpyxl.Workbook()
    for row in [NAMES.weights, *W.tolist()]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    for path in tmp_path.iterdir():
        assert read_weights(path, NAMES).weights.values.tolist() == W.tolist(), path.name


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[0.1 0.2 0.3 -0.4]", "Line 1 has 4 numbers, but this model has 3 weights: a, b, intercept"),
        ("0,0,0,0\n0.1,0.2,0.3,0.4", "has 4 numbers"),
        ("0 0 0\n0.1 0.2\n0.2 0.3 0.4", "Line 2 has 2 numbers"),
        ("[0. 0. 0.]\n[0.1 nan 0.3]", "Row 2 has NaN"),
        ("[0. 0. 0.]\n[-inf 1. 0.3]", "Row 2 has NaN"),
        ("[[0. 0. 0.]\n ...\n [1. 2. 3.]]", "NumPy left some numbers out"),
        ("hello", "no weights"),
        (" \n", "no weights"),
        ("", "empty"),
    ],
)
def test_bad_text_gets_a_plain_message(tmp_path, text, words):
    (tmp_path / "w.txt").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"w.txt: .*{words}"):
        read_weights(tmp_path / "w.txt", NAMES)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "w.npy", np.array([[0.5, 1, 2]], dtype=object))
    with pytest.raises(InputError, match="Python objects"):
        read_weights(tmp_path / "w.npy", NAMES)
