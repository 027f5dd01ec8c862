"""The first half of an exported script: its settings, the loss, and the training loop."""

from collections.abc import Iterator
from textwrap import indent

from lrgui.explain.script.solvers import LASSO_DIRECTION, NEWTON_DIRECTION, SOLVER_TEXTS, TOWARD_ZERO
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording
from lrgui.model.training.settings import Settings

_SIGMOID = """
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + exp(-z)), safe from overflow
"""


def constants(recording: Recording, iteration: int) -> str:
    settings = recording.settings
    lines = [f"STEPS = {iteration}"]
    for _, constant, values in _knobs(recording, iteration):
        changes = f"{values}  # from each of these steps on"
        lines.append(f"{constant} = {changes if len(values) > 1 else values[0]}")
    if SOLVERS[settings.solver].uses_batches:
        lines.append(f"SEED = {settings.seed}")
    lines += [f"{name} = {value}" for name, value in (("L2", settings.l2), ("L1", settings.l1)) if value]
    if settings.is_penalized:
        terms = len(recording.transform.terms)
        lines.append(f"PENALIZED = np.append(np.ones({terms}), 0)  # every weight but the intercept")
    return "\n".join(lines)


def functions(recording: Recording, iteration: int) -> Iterator[str]:
    settings = recording.settings
    yield from (_SIGMOID, _loss(settings), _gradient(settings))
    if SOLVERS[settings.solver].uses_hessian:
        yield _hessian(settings)
        if settings.l1:
            yield LASSO_DIRECTION
        else:
            yield NEWTON_DIRECTION
    yield from SOLVER_TEXTS[settings.solver].helpers
    yield _train(recording, iteration)


def _loss(settings: Settings) -> str:
    l2 = " + L2 / 2 * PENALIZED @ w**2 / len(y)" * bool(settings.l2)
    l1 = " + L1 * PENALIZED @ np.abs(w) / len(y)" * bool(settings.l1)
    return f"""
def loss(w):
    z = X @ w
    losses = np.logaddexp(0, np.where(y == 1, -z, z))  # -log of the true class's probability
    return losses.mean(){l2}{l1}
"""


def _gradient(settings: Settings) -> str:
    batch, rows = (", batch", "[batch]") if SOLVERS[settings.solver].uses_batches else ("", "")
    l2 = " + L2 * PENALIZED * w / len(y)" * bool(settings.l2)
    return f"""
def gradient(w{batch}):
    z = X{rows} @ w
    errors = np.where(y{rows} == 1, -sigmoid(-z), sigmoid(z))  # p - y, exact even where p is near 1
    return X{rows}.T @ errors / len(errors){l2}
"""


def _hessian(settings: Settings) -> str:
    l2 = " + L2 * np.diag(PENALIZED) / len(y)" * bool(settings.l2)
    return f"""
def hessian(w):
    z = X @ w
    spread = sigmoid(z) * sigmoid(-z)  # p (1 - p)
    return (X.T * spread) @ X / len(y){l2}
"""


def _train(recording: Recording, iteration: int) -> str:
    settings, text = recording.settings, SOLVER_TEXTS[recording.settings.solver]
    before, loop = [text.memory], []
    for variable, constant, values in _knobs(recording, iteration):
        before.append(f"{variable} = {constant}{'[0]' * (len(values) > 1)}")
        if len(values) > 1:
            loop.append(f"{variable} = {constant}.get(k, {variable})")
    loop.append(text.step.strip())
    if settings.l1 and not SOLVERS[settings.solver].uses_hessian:
        loop.append(TOWARD_ZERO.strip())
    body = [*filter(None, before), "for k in range(STEPS):", indent("\n".join(loop), "    "), "return w"]
    return "def train(w):\n" + indent("\n".join(body), "    ")


def _knobs(recording: Recording, iteration: int) -> Iterator[tuple[str, str, dict[int, float]]]:
    """For each knob that the solver has: its variable, its constant, and its values by first step."""
    solver = SOLVERS[recording.settings.solver]
    knobs = [("rate", "learning_rate")] * bool(solver.default_rate)
    for variable, name in knobs + [("batch_size", "batch_size")] * solver.uses_batches:
        values = {0: getattr(recording.settings_at(0), name)}
        for since, settings in recording.changes:
            if 0 < since < iteration and getattr(settings, name) != values[max(values)]:
                values[since] = getattr(settings, name)
        yield variable, name.upper(), values
