"""The old names that explain/check/rules.py still imports. They go with its rewrite."""

from typing import Any

from lrgui.model.solvers.direction import Direction

__all__ = ["Direction", "NewtonEquations"]


def NewtonEquations(objective: Any, fallback: object, *, is_raw: bool) -> Any:
    hessian = objective.hessian
    objective.hessian = lambda weights, *_: hessian(weights)
    return objective
