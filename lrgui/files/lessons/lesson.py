"""What a lesson is, once it has been read."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lrgui.common.messages import Message
from lrgui.files.request import FileRequest
from lrgui.files.tables.table import FileTable
from lrgui.model.data.dataset import Dataset
from lrgui.model.training.settings import Settings

Text = dict[str, str]  # by language
MOST_CHOICES = 4


class Points(NamedTuple):
    dataset: Dataset
    generated: dict[str, Any] | None = None  # name, count, noise and seed
    request: FileRequest | None = None  # with the next one, for points from a table
    table: FileTable | None = None
    warnings: tuple[Message, ...] = ()  # of what was guessed or left out


class StepQuestion(NamedTuple):
    """What a step asks: a number, or one of the choices, which count from 1."""

    answer: float
    within: float = 0.0
    choices: tuple[Text, ...] = ()

    def is_right(self, guess: float) -> bool:
        return abs(guess - self.answer) <= self.within * (1 + 1e-9)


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
    start_loss_at_most: float = math.inf
    points: Dataset | None = None  # that its settings select, if they have a formula or a condition

    @property
    def has_threshold(self) -> bool:
        return (self.threshold_at_least, self.threshold_at_most) != (0, 1)

    @property
    def needs_a_run(self) -> bool:
        return bool(self.ended or self.iteration or self.runs > 1)

    @property
    def is_about_points(self) -> bool:
        return bool(self.red or self.green or self.edited)


@dataclass(frozen=True, eq=False)
class Step:
    say: Text
    then: Text | None
    goal: Goal | None
    question: StepQuestion | None
    points: Points
    keeps_points: bool  # with whatever the user has done to them
    settings: Settings
    view: dict[str, Any]
    speed: float
    live: bool
    iteration: int
    is_free: bool  # its text is true of any points and settings
    hidden: tuple[str, ...]  # panels that its keys call for, but its words do not


@dataclass(frozen=True, eq=False)
class Lesson:
    title: Text
    steps: tuple[Step, ...]
