"""Weights as students print and save them."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lrgui.common.messages import InputError
from lrgui.files.weights import parse_weights, read_weights

NAMES = ("a", "b", "intercept")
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
    "CSV": lambda w: ",".join(map(str, w)),
    "decimal commas": lambda w: ";".join(f"{each:f}".replace(".", ",") for each in w),
}


@pytest.mark.parametrize("form", NUMBERED)
def test_numbered_lines(form):
    lines = [NUMBERED[form](100 * i, w) for i, w in enumerate(W)]
    weights, iterations = parse_weights("\n".join(["Loaded 80 points", *lines, "Done in 2 s"]), NAMES)
    assert weights.tolist() == W.tolist() and iterations.tolist() == [0, 100, 200, 300]


@pytest.mark.parametrize("form", BARE)
def test_bare_lines(form):
    weights, iterations = parse_weights("\n".join(map(BARE[form], W)), NAMES)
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
    assert parse_weights(text, NAMES).weights.tolist() == W.tolist()


def test_saved_files(tmp_path):
    np.save(tmp_path / "columns.npy", W[:, :, None])
    np.save(tmp_path / "transposed.npy", W.T)
    np.savetxt(tmp_path / "saved.txt", W)
    (tmp_path / "powershell.txt").write_text(str(W), encoding="utf-16")
    book = openpyxl.Workbook()
    for row in [NAMES, *W.tolist()]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    for path in tmp_path.iterdir():
        assert read_weights(path, NAMES).weights.tolist() == W.tolist(), path.name


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "[0. 0.]\n[0.1 0.2]\n[0.2 0.3]",
            "Line 1 has 2 numbers, but this model has 3 weights: a, b, intercept",
        ),
        ("0,0,0,0\n0.1,0.2,0.3,0.4", "has 4 numbers"),
        ("0 0 0\n0.1 0.2\n0.2 0.3 0.4", "Line 2 has 2 numbers"),
        ("[0. 0. 0.]\n[0.1 nan 0.3]", "Row 2 of the weights has NaN"),
        ("[0. 0. 0.]\n[-inf 1. 0.3]", "Row 2 of the weights has NaN"),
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
