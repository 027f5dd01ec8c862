"""Newton's method in a script: the loop that a student would write, with more only where the run needs it."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

import numpy as np

from lrgui.explain.script.source import Source, Training, assignment
from lrgui.model.loss.objective import Objective
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.direction import NewtonState
from lrgui.model.solvers.inverses import is_ill_conditioned
from lrgui.model.solvers.lasso import lasso_direction
from lrgui.model.solvers.newton import step_along
from lrgui.model.solvers.shortcut import is_large
from lrgui.model.solvers.step import StepError
from lrgui.model.training.loop import take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording

_MOST_TRIED_STEPS = 100

_SVD = '''
def solve_by_svd(B, g):
    """The shortest d that solves Hd = g, where H is B B'. B keeps twice the digits that H itself would."""
    sizes = np.where(B.any(axis=1), np.abs(B).max(axis=1), 1)  # so that the terms' units do not matter
    U, s, _ = np.linalg.svd(np.linalg.qr(B.T / sizes, mode="r").T)
    rank = np.count_nonzero(s > 2e-15 * s[0])
    root = U[:, :rank].T / s[:rank, None] / sizes  # its square is the inverse of H
    d = root @ g @ root
    flat = np.linalg.qr(U[:, rank:] / sizes[:, None]).Q
    return d - flat @ (d @ flat) if np.abs(d).max() < 1e150 else 0 * g
'''


@dataclass
class _Needs:
    """What some step of the run needs, beyond the textbook's formulas."""

    search: bool = False  # the full step overshoots
    digits: bool = False  # probabilities are so near 0 or 1 that p - y and 1 - p would lose theirs
    svd: bool = False  # H is ill-conditioned


def newton_script(recording: Recording, iteration: int) -> Training:
    problem = Problem.shared(recording.dataset, recording.settings)
    with problem.computing():
        needs = _needs_of(problem.objective, recording, iteration)
    source, loss = Source("np"), recording.layout.loss
    functions = source.of(loss.targets, loss.losses_and_residuals, loss.hessian_root) if needs.digits else []
    if recording.settings.l1:
        functions += source.of(lasso_direction)
    if needs.svd:
        functions.append(_SVD)
    if needs.search:
        functions += source.of(step_along)
        source.imports.add("from types import SimpleNamespace")
    lines = [*_constants(recording, iteration, needs), *_loss(recording, needs)]
    if SOLVERS[recording.settings.solver].takes_shortcuts and is_large(problem.objective):
        lines.append(
            "# On data this large lrgui used an estimate of H, and took other steps to the same end."
        )
    step = [*_derivatives(recording, needs), *_direction(recording, needs), _update(recording, needs)]
    lines += ["for step in range(STEPS):", indent("\n".join(step), "    "), "loss = loss_at(w)"]
    return Training(source.imports, functions, lines)


def _needs_of(objective: Objective, recording: Recording, iteration: int) -> _Needs:
    """Found by taking the script's steps, until they no longer change the scores."""
    needs, settings, layout = _Needs(), recording.settings, recording.layout
    current = objective.evaluate(recording.weights[0].copy())
    exact = NewtonState(steps=1)  # after a step without a shortcut, no step takes one
    for _ in range(min(iteration, _MOST_TRIED_STEPS)):
        w, H = current.weights, objective.definite_hessian(current.weights)
        curvatures = layout.shaped(H.diagonal()) / objective.design.sizes**2
        if not settings.l1:  # lstsq, which more classes need, is also misled by unlike units
            needs.svd |= is_ill_conditioned(H) or not (layout.is_binary or np.linalg.cond(H) < 1e9)
        needs.digits |= needs.svd or curvatures.min() < 1e-6 or objective.largest_score_change(w) > 700
        try:
            current, state = take_step(objective, current, exact, settings)
        except StepError:
            break
        if objective.largest_score_change(current.weights - w) < 1e-6:
            break
        needs.search |= settings.solver == "newton" and state.t != 1
    return needs


def _constants(recording: Recording, iteration: int, needs: _Needs) -> Iterator[str]:
    settings, layout, start = recording.settings, recording.layout, recording.weights[0]
    yield f"STEPS = {iteration}"
    if needs.digits or not layout.is_binary:
        yield f"CLASSES = {len(layout.classes)}"
    yield "n = len(y)" if recording.dataset.counts is None else "n = counts.sum()"
    if needs.digits:
        yield "Y = targets(y, CLASSES)"
    elif not layout.is_binary:
        yield "Y = np.equal.outer(range(CLASSES), y)  # a row for each class, true for its own points"
    if settings.is_penalized:
        yield f"is_term = np.tile([1] * (len(X) - 1) + [0], {layout.row_count})  # 0 for an intercept"
    for name, strength in (("l2", settings.l2), ("l1", settings.l1)):
        if strength:
            yield f"{name} = {strength} * is_term / n"
    yield (
        assignment("start", start.tolist()) + "\nw = np.array(start)"
        if start.any()
        else f"w = np.zeros({len(start)})"
    )


def _loss(recording: Recording, needs: _Needs) -> Iterator[str]:
    settings = recording.settings
    if needs.digits:
        losses = "losses_and_residuals(z, Y)[0]"
    elif recording.layout.is_binary:
        losses = "np.logaddexp(0, z) - y * z"
    else:
        losses = "np.logaddexp.reduce(z) - (Y * z).sum(axis=0)"
    mean = "losses.mean()" if recording.dataset.counts is None else "counts @ losses / n"
    penalty = " + l2 @ w**2 / 2" * bool(settings.l2) + " + l1 @ abs(w)" * bool(settings.l1)
    yield "\n\ndef loss_at(w):"
    yield indent(f"{_scores(recording)}\nlosses = {losses}\nreturn {mean}{penalty}\n\n", "    ")
    if needs.search:
        yield "objective = SimpleNamespace(  # what the line search asks for"
        yield "    evaluate=lambda w: SimpleNamespace(weights=w, loss=loss_at(w)),"
        yield "    rounding=lambda current: 1e-15 * current.loss,"
        yield f"    zero_loss=np.log({len(recording.layout.classes)}),\n)"


def _scores(recording: Recording) -> str:
    return "z = w @ X" if recording.layout.is_binary else "z = w.reshape(CLASSES, -1) @ X"


def _derivatives(recording: Recording, needs: _Needs) -> Iterator[str]:
    """The gradient g, and the Hessian as H or as B B'."""
    has_counts, has_l2 = recording.dataset.counts is not None, bool(recording.settings.l2)
    counted = "(X * counts)" if has_counts else "X"
    yield _scores(recording)
    if needs.digits:
        yield "_, residuals = losses_and_residuals(z, Y)"
        yield f"B = hessian_root(X * np.sqrt({'counts' if has_counts else 1} / n), z)"
        g, H = f"np.ravel(residuals @ {counted}.T) / n", "B @ B.T"
    elif recording.layout.is_binary:
        yield "p = 1 / (1 + np.exp(-z))"
        g, H = f"{counted} @ (p - y) / n", f"({counted} * p * (1 - p)) @ X.T / n"
    else:
        yield "p = np.exp(z - np.logaddexp.reduce(z))"
        yield "h = [[p[j] * ((j == k) - p[k]) for k in range(CLASSES)] for j in range(CLASSES)]"
        g = f"np.ravel((p - Y) @ {counted}.T) / n"
        H = f"np.block([[({counted} * each) @ X.T for each in row] for row in h]) / n"
    yield f"g = {g}{' + l2 * w' * has_l2}  # the gradient"
    if not needs.svd:
        yield f"H = {H}{' + np.diag(l2)' * has_l2}  # the Hessian"
    elif has_l2:
        yield "B = np.hstack([B, np.diag(np.sqrt(l2))])"


def _direction(recording: Recording, needs: _Needs) -> Iterator[str]:
    is_binary = recording.layout.is_binary
    if recording.settings.l1:
        yield "d, slope = lasso_direction(H, g, w, l1)"
    elif needs.svd:
        if not is_binary:
            unless_penalized = " * (l2[: len(X)] == 0)" * bool(recording.settings.l2)
            yield "# Moving all classes' weights alike changes nothing. This rules such moves out."
            yield f"stiffness = np.abs(B).max(axis=1).reshape(CLASSES, -1).mean(axis=0){unless_penalized}"
            yield "B = np.hstack([B, np.tile(np.diag(stiffness), (CLASSES, 1))])"
        yield "d = solve_by_svd(B, g)"
    elif is_binary:
        yield "d = np.linalg.solve(H, g)"
    else:
        yield "d = np.linalg.lstsq(H, g, rcond=1e-12)[0]  # H is singular, so this takes the shortest d"


def _update(recording: Recording, needs: _Needs) -> str:
    if needs.search:
        slope = "slope" if recording.settings.l1 else "abs(g @ d)"
        return f"w = step_along(objective, objective.evaluate(w), d, {slope})[0].weights"
    if recording.settings.solver == "newton-normalized":
        return "if abs(g @ d) >= 1e-27:  # below that, d is only rounding\n    w = w - d / abs(d.min())"
    return "w = w - d"
