"""A diagnosis and its fix."""

from typing import Any, Literal, NamedTuple

from lrgui.common.messages import Message

Kind = Literal[
    "rate-too-high",
    "rate-too-low",
    "badly-scaled",
    "separable",
    "imprecise",
    "redundant",
    "newton-overshoot",
    "hovering",
    "underfit",
    "overfit",
]


class Fix(NamedTuple):
    title: Message
    changes: dict[str, Any]  # for Settings.updated


class Diagnosis(NamedTuple):
    kind: Kind
    message: Message
    fix: Fix
