"""A diagnosis and its fix."""

from typing import Any, Literal, NamedTuple

from lrgui.common.messages import Message

Kind = Literal[
    "rate-too-high",
    "rate-too-low",
    "badly-scaled",
    "separable",
    "separating-column",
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
    unused_feature: int | None = None  # the place of a feature to leave out instead


class Diagnosis(NamedTuple):
    kind: Kind
    message: Message
    fix: Fix | None  # None where only the user can mend it, as the message says
