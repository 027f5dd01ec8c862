"""The old name that explain/check/rules.py still imports. It goes with its rewrite."""

from typing import Any

from lrgui.model.solvers.fallback import RobustObjective


def RobustEquations(objective: Any, *_: object) -> RobustObjective:
    return RobustObjective(objective)
