"""Loops as students write them, which share no code with lrgui."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def points(rng, n=None, features=None):
    n, features = n or int(rng.integers(30, 200)), features or int(rng.integers(1, 5))
    X = rng.normal(size=(n, features)) + 0.4 * rng.normal(size=(n, 1))
    y = (rng.random(n) < sigmoid(X @ rng.normal(size=features) + rng.normal(0.5, 0.5))).astype(int)
    y[:2] = 0, 1
    return X * rng.uniform(0.5, 4, features) + rng.uniform(-3, 6, features), y


SCALINGS = {
    "raw": lambda X: X,
    "standardized": lambda X: (X - X.mean(0)) / X.std(0),
    "sample": lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
    "min-max": lambda X: (X - X.min(0)) / (X.max(0) - X.min(0)),
}


def run(X, y, *, rate=0.1, steps=30, scaling="raw", first=True, start=0.0, l2=0.0, newton=False, slip=None):
    """Every iteration's weights, from the start on."""
    n, ones = len(y), np.ones((len(y), 1))
    A = np.hstack([ones, SCALINGS[scaling](X)] if first else [SCALINGS[scaling](X), ones])
    bias = 0 if first else -1
    penalized = np.ones(A.shape[1])
    penalized[bias] = slip == "intercept-penalized"
    y = 2 * y - 1 if slip == "signed-labels" else y

    def gradient(w):
        z = A @ w
        p = {"no-sigmoid": z, "mirrored-sigmoid": sigmoid(-z)}.get(slip, sigmoid(z))
        if slip == "broadcast":
            return np.array([np.mean((p - y[:, None]) * column) for column in A.T])
        error = (p - y) * p * (1 - p) if slip == "squared-error" else p - y
        return (A.T @ error + l2 * penalized * w) / n

    w = np.zeros(A.shape[1]) + start
    history = [w.astype(int) if slip == "integer-weights" else w]
    for _ in range(steps):
        w = history[-1].copy()
        g = gradient(history[0] if slip == "stale-gradient" else w)
        if newton:
            p = sigmoid(A @ w)
            H = A.T @ np.diag(p * (1 - p)) @ A + l2 * np.diag(penalized)
            g = np.linalg.solve(H if slip == "mean-and-sum" else H / n, g) / rate
        if slip == "intercept-not-updated":
            g[bias] = 0
        for j in range(len(w)):
            g = gradient(w) if slip == "not-simultaneous" else g
            w[j] = w[j] + rate * g[j] if slip == "wrong-sign" else w[j] - rate * g[j]
        history.append(w)
    return np.array(history, dtype=float)


def assignment(seed, slip=None):
    """Random points and conventions: X, y, the rows that are handed in, their iterations and the choices."""
    rng = np.random.default_rng(seed)
    X, y = points(rng)
    newton = slip == "mean-and-sum" or (slip is None and rng.random() < 0.2)
    every = 1 if newton else int(rng.choice([1, 1, 1, 1, 5, 7, 10, 50, 100]))
    rate = rng.choice([0.001, 0.01, 0.05, 0.1, 0.3, 0.5, 1, 0.001 * len(y), 0.0005 * len(y), 0.0731])
    starts = [0.0, 0.0, 0.0, 0.1 * rng.normal(size=X.shape[1] + 1), 1.0]
    choices = {
        "rate": float(rate) * (30 if slip == "integer-weights" else 1),
        "steps": 6 if newton else every * int(rng.integers(5, 30)),
        "scaling": str(rng.choice(["raw", "raw", "standardized", "standardized", "sample", "min-max"])),
        "first": bool(rng.random() < 0.6),
        "start": starts[rng.integers(3 if slip == "integer-weights" else 4 if newton else 5)],
        "l2": float(rng.choice([1, 10, 0.1 * len(y)] + [0] * 9 * (slip != "intercept-penalized"))),
        "newton": newton,
    }
    if slip == "broadcast":
        choices["l2"] = 0.0
    with np.errstate(all="ignore"):
        history = run(X, y, slip=slip, **choices)
    iterations = np.arange(rng.choice([0, 1, every]), len(history), every)
    if rng.random() < 0.3:
        iterations = np.append(iterations, len(history) - 1)
    form = str(rng.choice([".17g", ".17g", ".8f", ".6f", ".4f", ".4g", ".3f"]))
    rows = np.array([[float(format(value, form)) for value in row] for row in history[iterations]])
    if is_numbered := rng.random() < 0.5:
        rows = np.column_stack([iterations - (iterations[0] == 1), rows])
    return X, y, rows, iterations, choices | {"every": every, "form": form, "is_numbered": is_numbered}
