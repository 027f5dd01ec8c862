"""The part of an exported script that trains: the loss, the solver and the loop.

The loss and the solver are lrgui's own source. Only the objective is written again here, as plain sums.
Newton's method has a page of its own, in newton.py.
"""

import inspect
import re
from collections.abc import Iterator
from textwrap import indent

from lrgui.explain.script.newton import newton_script
from lrgui.explain.script.source import Source, Training, assignment
from lrgui.model.loss.objective import Evaluation
from lrgui.model.loss.penalty import Penalty
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

_SOFT_THRESHOLD = re.compile(r"^ +(\w+) = objective\.penalty\.soft_threshold\(\1, .*\n", re.MULTILINE)

_OF_ROWS = """
def of_rows(self, rows):
    return Objective(self.X[:, rows], self.y[rows], self.counts[rows]{penalty})
"""

_ROUNDING = '''
def rounding(self, current):
    """About how far rounding can move the loss."""
    return 1e-15 * current.loss
'''


def training_code(recording: Recording, iteration: int) -> Training:
    if SOLVERS[recording.settings.solver].uses_hessian:
        return newton_script(recording, iteration)
    solver, loss, settings = SOLVERS[recording.settings.solver], recording.layout.loss, recording.settings
    source = Source("np")
    losses = source.of(Evaluation, loss.targets, loss.losses_and_residuals)
    steps = source.of(solver.state, solver.step)
    if not settings.l1:
        steps = [_SOFT_THRESHOLD.sub("", text) for text in steps]
    step_text = "\n".join(steps)
    if settings.is_penalized or ".penalty" in step_text:
        losses += source.of(Penalty)
    formulas = "\n".join(f"# {line}".strip() for line in (inspect.getdoc(loss) or "").splitlines())
    changes = _options(recording, iteration, step_text)
    parts = [
        "\n".join(_constants(recording, iteration, changes)),
        formulas,
        *losses,
        _objective(recording, step_text),
        *steps,
        _train(recording, has_changes=len(changes) > 1),
    ]
    return Training(source.imports | {"from types import SimpleNamespace"}, parts, list(_call(recording)))


def _call(recording: Recording) -> Iterator[str]:
    settings, layout, start = recording.settings, recording.layout, recording.weights[0]
    if settings.is_penalized:
        yield f"is_term = np.tile([1] * (len(X) - 1) + [0], {layout.row_count})  # 0 for an intercept"
        names = [name for name in ("l2", "l1") if getattr(settings, name)]
        strengths = ", ".join(f"{name}={name.upper()} * is_term / counts.sum()" for name in names)
        yield f"penalty = Penalty({strengths})"
    yield f"objective = Objective(X, y, counts{', penalty' * settings.is_penalized})"
    yield assignment("start", start.tolist()) if start.any() else f"start = [0.0] * {len(start)}"
    yield "w, loss, _ = train(objective, np.array(start))"


def _options(recording: Recording, iteration: int, step_text: str) -> dict[int, dict[str, object]]:
    """The settings that the step reads, by the first step that had them."""
    names, changes = re.findall(r"\boptions\.(\w+)", step_text), dict[int, dict[str, object]]()
    for since in [0, *(since for since, _ in recording.changes if since < iteration)]:
        values = {name: getattr(recording.settings_at(since), name) for name in names}
        if not changes or values != changes[max(changes)]:
            changes[since] = values
    return changes


def _constants(recording: Recording, iteration: int, changes: dict[int, dict[str, object]]) -> Iterator[str]:
    settings, (first, *later) = recording.settings, changes.items()
    yield f"STEPS = {iteration}"
    yield f"OPTIONS = {first[1]}"
    if later:
        yield f"CHANGES = {dict(later)}  # new options, from these steps on"
    yield from (f"{name} = {value}" for name, value in (("L2", settings.l2), ("L1", settings.l1)) if value)
    yield f"CLASSES = {len(recording.layout.classes)}"


def _objective(recording: Recording, step_text: str) -> str:
    """It has only the methods that the step calls."""
    settings, is_binary = recording.settings, recording.layout.is_binary
    has_penalty, l2 = settings.is_penalized or ".penalty" in step_text, bool(settings.l2)
    shaped = "" if is_binary else ".reshape(CLASSES, -1)"
    methods = [
        f"def __init__(self, X, y, counts{', penalty=Penalty()' * has_penalty}):\n"
        "    self.X, self.y, self.counts = X, y, counts\n"
        "    self.rows, self.n = len(y), counts.sum()" + "\n    self.penalty = penalty" * has_penalty,
        "def evaluate(self, w):\n"
        f"    losses, residuals = losses_and_residuals(w{shaped} @ self.X, targets(self.y, CLASSES))\n"
        f"    loss = self.counts @ losses / self.n{' + self.penalty.value(w)' * has_penalty}\n"
        "    gradient = np.ravel((self.counts * residuals) @ self.X.T) / self.n\n"
        f"    return Evaluation(w, loss, gradient{' + self.penalty.l2 * w' * l2})",
    ]
    if ".of_rows(" in step_text:
        methods.append(_OF_ROWS.format(penalty=", self.penalty" * has_penalty))
    if ".rounding(" in step_text:
        methods.append(_ROUNDING)
    about = '"""The mean loss of some points, each as often as its count says."""'
    return "class Objective:\n" + indent("\n\n".join(text.strip() for text in [about, *methods]), "    ")


def _train(recording: Recording, *, has_changes: bool) -> str:
    solver = SOLVERS[recording.settings.solver]
    step = f"current, state = {solver.step.__name__}(objective, current, state, options)"
    lines = ["vars(options).update(CHANGES.get(k, {}))"] if has_changes else []
    lines.append(step)
    body = indent("\n".join(lines), " " * 8)
    return f"""
@np.errstate(over="ignore")  # huge scores are allowed for
def train(objective, start):
    current, state, options = objective.evaluate(start), {solver.state.__name__}(), SimpleNamespace(**OPTIONS)
    for k in range(STEPS):
{body}
    return current
"""
