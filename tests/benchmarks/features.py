"""Categories, counts, more classes, prediction and checking, from Python and from the command line."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

import lrgui
from tests.benchmarks.timing import Row, best_of, points, printed_run, python

LEVELS = {
    "sex": ["female", "male"],
    "plan": ["basic", "plus", "premium"],
    "region": ["north", "south", "east", "west"],
    "job": ["clerk", "teacher", "engineer", "nurse", "self-employed", "retired"],
    "city": ["Amsterdam", "Berlin", "Cairo", "Delhi", "Lima", "New York", "Oslo", "Rome"],
}
SOLVERS = ("lbfgs", "newton-cholesky")
PEER = """
import sys, numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression
table = pd.read_csv(sys.argv[1])
y, counts = table.pop("label"), table.pop("count") if "count" in table else None
X = pd.get_dummies(table, drop_first=True, dtype=float)
model = LogisticRegression(C=np.inf, solver=sys.argv[2]).fit(X, y, counts)
if sys.argv[3:]:
    new = pd.read_csv(sys.argv[1])
    p = model.predict_proba(new[X.columns])[:, 1]
    new.assign(probability=p, predicted=(p > 0.5).astype(int)).to_csv(sys.argv[3], index=False)
"""


def rows(size, folder):
    counts = np.random.default_rng(0).integers(1, 50, size)
    for name, X, y, options in (
        ("5 categories", *categories(size), {}),
        ("counts", *numbers(size), {"counts": counts}),
        ("three classes", *numbers(size, classes=3), {}),
    ):
        yield from fitting(name, X, y, options, folder / "table.csv")
    yield from predicting(*numbers(size), folder)
    yield from checking(*numbers(size), folder)


def numbers(size, classes=2):
    X, y = points(size, classes=classes)
    return pd.DataFrame(X.round(6), columns=["x1", "x2"]), y


def categories(size):
    """Two columns of numbers and five categories, all of which bear on the label."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(size, 2)).round(4), columns=["x1", "x2"])
    score = table.x1 - table.x2 + random.logistic(size=size)
    for name, levels in LEVELS.items():
        codes = random.integers(len(levels), size=size)
        table[name] = np.array(levels)[codes]
        score += random.normal(0, 0.3, len(levels))[codes]
    return table, (score > 0).astype(int)


def fitting(name, X, y, options, path):
    def peer(solver):
        model = LogisticRegression(C=np.inf, solver=solver)
        return lambda: model.fit(pd.get_dummies(X, drop_first=True, dtype=float), y, options.get("counts"))

    ours, *peers = best_of(lambda: lrgui.fit(X, y, **options), *map(peer, SOLVERS), budget=0.3)
    yield Row(f"fit, {name}", "Python", len(y), ours, "pandas, scikit-learn", min(peers))
    X.assign(**({"count": options["counts"]} if options else {}), label=y).to_csv(path, index=False)
    command = python("-m", "lrgui", "fit", path, *(["--counts", "count"] if options else []))
    ours, peer = best_of(command, python("-c", PEER, path, SOLVERS[np.argmin(peers)]))
    yield Row(f"open and fit, {name}", "command", len(y), ours, "pandas, scikit-learn", peer)


def predicting(X, y, folder):
    result, model, size = lrgui.fit(X, y), LogisticRegression(C=np.inf).fit(X, y), len(y)
    ours, peer = best_of(lambda: result.predict(X), lambda: model.predict(X), budget=0.3)
    yield Row("predict", "Python", size, ours, "scikit-learn", peer)
    ours, peer = best_of(
        lambda: str(lrgui.fit(X, y).summary()),
        lambda: str(sm.Logit(y, sm.add_constant(X)).fit(disp=0).summary()),
        budget=0.3,
    )
    yield Row("fit and summary", "Python", size, ours, "statsmodels", peer)
    X.assign(label=y).to_csv(path := folder / "table.csv", index=False)
    out = folder / "out.csv"
    ours, peer = best_of(
        python("-m", "lrgui", "predict", path, path, "-o", out), python("-c", PEER, path, SOLVERS[1], out)
    )
    yield Row("fit and predict", "command", size, ours, "pandas, scikit-learn", peer)


def checking(X, y, folder):
    """No other tool does this. The run has a slip, so that the search for a cause is timed too."""
    text, path, weights = printed_run(X.to_numpy(), y), folder / "table.csv", folder / "weights.txt"
    yield Row("Check my run, 20 steps", "Python", len(y), *best_of(lambda: lrgui.check(X, y, text), budget=0))
    X.assign(label=y).to_csv(path, index=False)
    weights.write_text(text, encoding="utf-8")
    command = python("-m", "lrgui", "check", path, weights, status=1)
    yield Row("Check my run, 20 steps", "command", len(y), *best_of(command, budget=0))
