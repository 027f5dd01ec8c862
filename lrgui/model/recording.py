"""A run, kept iteration by iteration. Iteration 0 is the start weights."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import NamedTuple

import numpy as np

from lrgui.model.arrays import Floats
from lrgui.model.dataset import Dataset
from lrgui.model.optimum import Optimum
from lrgui.model.scaling import Scaling
from lrgui.model.settings import DEFAULT_TOLERANCE, Settings
from lrgui.model.solvers import LN2


class Status(StrEnum):
    DIVERGED = "diverged"
    SEPARABLE = "separable"
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration-limit"


class Ending(Enum):
    """Why a run stopped before its limit."""

    SETTLED = auto()
    STUCK = auto()  # the next step cannot be taken


class Change(NamedTuple):
    """Settings that apply to the steps from this iteration on."""

    iteration: int
    settings: Settings


class Batch(NamedTuple):
    weights: Floats  # one row for each iteration
    loss: Floats
    ending: Ending | None = None
    optimum: Optimum | None = None


def converged_loss(optimum: Optimum, settings: Settings) -> float:
    """The highest loss that counts as converged."""
    return optimum.loss + max(settings.tolerance or DEFAULT_TOLERANCE, 1e-15)


@dataclass(frozen=True, eq=False)
class Recording:
    """A value: growing or branching gives a new Recording, so any thread may read an old one.

    No solver keeps more state than its weights, so each row is a checkpoint that replays exactly.
    """

    dataset: Dataset
    scaling: Scaling
    changes: tuple[Change, ...]
    weights: Floats  # as the solver sees them, one row for each iteration
    loss: Floats
    ending: Ending | None = None
    optimum: Optimum | None = None  # None until it has been found
    _room: "_Room | None" = None

    @property
    def settings(self) -> Settings:
        return self.changes[-1].settings

    @property
    def last(self) -> int:
        return len(self.loss) - 1

    @property
    def is_finished(self) -> bool:
        return self.ending is not None or self.last >= self.settings.iterations

    def extended(self, batch: Batch) -> "Recording":
        kept, length = len(self.loss), len(self.loss) + len(batch.loss)
        room = self._room
        if room is None or room.used != kept or len(room.loss) < length:
            room = _Room(self, length if room is None else 2 * length)
        room.weights[kept:length], room.loss[kept:length], room.used = batch.weights, batch.loss, length
        weights, loss, optimum = room.weights[:length], room.loss[:length], self.optimum or batch.optimum
        return Recording(self.dataset, self.scaling, self.changes, weights, loss, batch.ending, optimum, room)

    def branched(self, iteration: int, settings: Settings) -> "Recording":
        """The run up to `iteration`, to go on from there with other settings."""
        earlier = tuple(change for change in self.changes if change.iteration < iteration)
        return replace(self._cut(iteration, settings), changes=(*earlier, Change(iteration, settings)))

    def with_limit(self, iterations: int) -> "Recording":
        """The same run with another iteration limit, which changes no step."""
        last = min(self.last, iterations)
        changes = tuple(
            Change(change.iteration, replace(change.settings, iterations=iterations))
            for change in self.changes
            if change.iteration <= last
        )
        settings = replace(self.settings, iterations=iterations)
        if changes[-1].settings != settings:
            return replace(self, changes=changes).branched(last, settings)
        return replace(self._cut(last, settings), changes=changes)

    def _cut(self, iteration: int, settings: Settings) -> "Recording":
        same_end = iteration == self.last and settings.tolerance == self.settings.tolerance
        end = iteration + 1
        return replace(
            self, weights=self.weights[:end], loss=self.loss[:end], ending=self.ending if same_end else None
        )

    def status_at(self, iteration: int) -> Status:
        """The status of the run if it ended at that iteration. The optimum must be known."""
        assert self.optimum is not None
        loss = self.loss[iteration]
        if (self.ending is Ending.STUCK and iteration == self.last) or loss > 2 * max(self.loss[0], LN2):
            return Status.DIVERGED
        if self.optimum.separable:
            return Status.SEPARABLE
        return (
            Status.CONVERGED
            if loss <= converged_loss(self.optimum, self.settings)
            else Status.ITERATION_LIMIT
        )


class _Room:
    """Arrays with space to spare, shared by a recording and its extensions so that growing copies little."""

    def __init__(self, recording: Recording, capacity: int) -> None:
        self.used = len(recording.loss)
        self.weights = np.empty((capacity, recording.weights.shape[1]))
        self.loss = np.empty(capacity)
        self.weights[: self.used], self.loss[: self.used] = recording.weights, recording.loss
