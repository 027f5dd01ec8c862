"""What a lesson is, once it has been read."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lrgui.model.data.dataset import Dataset
from lrgui.model.training.settings import Settings

Text = dict[str, str]  # by language


class Points(NamedTuple):
    dataset: Dataset
    generated: dict[str, Any] | None = None  # name, count, noise and seed


@dataclass(frozen=True)
class Goal:
    """When a step is done. All of it must hold at once."""

    settings: dict[str, Any] = field(default_factory=dict)
    ended: str | None = None  # a status, or "any"
    iteration: int = 0
    runs: int = 1
    red: int = 0
    green: int = 0
    mistakes: int = 0
    edited: bool = False
    live: bool | None = None
    tab: str | None = None
    threshold_at_most: float = 1.0
    threshold_at_least: float = 0.0


@dataclass(frozen=True, eq=False)
class Step:
    say: Text
    then: Text | None
    goal: Goal | None
    points: Points
    keeps_points: bool  # with whatever the user has done to them
    settings: Settings
    view: dict[str, Any]
    speed: float
    live: bool
    iteration: int
    is_free: bool  # its text is true of any points and settings


@dataclass(frozen=True, eq=False)
class Lesson:
    title: Text
    steps: tuple[Step, ...]
