"""A run, kept iteration by iteration. Iteration 0 is the start weights."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.features.transform import Transform
from lrgui.model.results.predictor import Predictor
from lrgui.model.solvers.descent import next_batch
from lrgui.model.solvers.step import LN2, Notes
from lrgui.model.training.optimum import Optimum
from lrgui.model.training.settings import DEFAULT_TOLERANCE, Settings

LOSS, TEST_LOSS, SECONDS, WEIGHTS = 0, 1, 2, slice(3, None)  # the columns of a recording's table


class Status(StrEnum):
    DIVERGED = "diverged"
    SEPARABLE = "separable"
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration-limit"


class Ending(StrEnum):
    """Why a run stopped before its limit."""

    SETTLED = "settled"
    STUCK = "stuck"  # the next step cannot be taken


class Change(NamedTuple):
    """Settings that apply to the steps from this iteration on."""

    iteration: int
    settings: Settings


class Checkpoint(NamedTuple):
    """What the solver remembered at this iteration. With the weights, it replays what follows exactly."""

    iteration: int
    memory: Notes


def converged_loss(optimum: Optimum, settings: Settings) -> float:
    """The highest loss that counts as converged."""
    return optimum.loss + max(settings.tolerance or DEFAULT_TOLERANCE, 1e-15)


@dataclass(frozen=True, eq=False)
class Recording:
    """A value: growing or branching gives a new Recording, so any thread may read an old one."""

    dataset: Dataset
    is_test: Flags | None
    transform: Transform
    changes: tuple[Change, ...]
    table: Floats  # a row for each iteration
    checkpoints: tuple[Checkpoint, ...] = ()
    ending: Ending | None = None
    optimum: Optimum | None = None  # None until it has been found
    room: "_Room | None" = None

    @property
    def loss(self) -> Floats:
        return self.table[:, LOSS]

    @property
    def test_loss(self) -> Floats | None:
        return None if self.is_test is None else self.table[:, TEST_LOSS]

    @property
    def seconds(self) -> Floats:
        """Compute time up to each iteration."""
        return self.table[:, SECONDS]

    @property
    def weights(self) -> Floats:
        """As the solver sees them."""
        return self.table[:, WEIGHTS]

    @property
    def settings(self) -> Settings:
        return self.changes[-1].settings

    @property
    def last(self) -> int:
        return len(self.table) - 1

    @property
    def is_finished(self) -> bool:
        return self.ending is not None or len(self.table) > self.settings.iterations

    def settings_at(self, iteration: int) -> Settings:
        """Those of the step that leaves this iteration."""
        return self.changes[
            bisect_right(self.changes, iteration, key=lambda change: change.iteration) - 1
        ].settings

    def checkpoint_before(self, iteration: int) -> Checkpoint:
        """The latest one that is not after this iteration."""
        count = bisect_right(self.checkpoints, iteration, key=lambda point: point.iteration)
        return self.checkpoints[count - 1] if count else Checkpoint(0, {})

    def batch_at(self, iteration: int) -> Rows:
        """The dataset's rows that a mini-batch step from this iteration uses."""
        since, place = self.checkpoint_before(iteration)
        training = None if self.is_test is None else np.flatnonzero(~self.is_test)
        count = len(self.dataset if training is None else training)
        for step in range(since, iteration + 1):
            batch, place = next_batch(count, place, self.settings_at(step))
        return batch if training is None else training[batch]

    def predictor_at(self, iteration: int) -> Predictor:
        return Predictor(self.transform, self.table[iteration, WEIGHTS].copy())

    def status_at(self, iteration: int) -> Status:
        """The status of the run if it ended at that iteration. The optimum must be known."""
        assert self.optimum is not None
        loss, first_loss = self.table[iteration, LOSS], self.table[0, LOSS]
        if (self.ending is Ending.STUCK and iteration == self.last) or loss > 2 * max(first_loss, LN2):
            return Status.DIVERGED
        if self.optimum.separable:
            return Status.SEPARABLE
        return (
            Status.CONVERGED
            if loss <= converged_loss(self.optimum, self.settings)
            else Status.ITERATION_LIMIT
        )

    def extended(
        self, rows: Floats, memory: Notes, ending: Ending | None, optimum: Optimum | None
    ) -> "Recording":
        kept, length = len(self.table), len(self.table) + len(rows)
        room = self.room
        if room is None or room.used != kept or len(room.table) < length:
            room = _Room(self.table, length if room is None else 2 * length)
        room.table[kept:length], room.used = rows, length
        checkpoints = (*self.checkpoints, Checkpoint(length - 1, memory)) if memory else self.checkpoints
        table = room.table[:length]
        return Recording(
            self.dataset,
            self.is_test,
            self.transform,
            self.changes,
            table,
            checkpoints,
            ending,
            optimum,
            room,
        )

    def branched(self, iteration: int, settings: Settings) -> "Recording":
        """The run up to `iteration`, to go on from there with other settings."""
        same_end = iteration == self.last and settings.tolerance == self.settings.tolerance
        earlier = tuple(change for change in self.changes if change.iteration < iteration)
        return replace(
            self,
            changes=(*earlier, Change(iteration, settings)),
            table=self.table[: iteration + 1],
            checkpoints=tuple(point for point in self.checkpoints if point.iteration <= iteration),
            ending=self.ending if same_end else None,
        )

    def turned_knobs(self) -> list[int]:
        """The iterations from which steps were taken with another learning rate or batch size."""
        return [
            new.iteration
            for old, new in zip(self.changes, self.changes[1:], strict=False)
            if (old.settings.learning_rate, old.settings.batch_size)
            != (new.settings.learning_rate, new.settings.batch_size)
        ]


class _Room:
    """A table with space to spare, shared by a recording and its extensions so that growing copies little."""

    def __init__(self, table: Floats, capacity: int) -> None:
        self.used = len(table)
        self.table = np.empty((capacity, table.shape[1]))
        self.table[: self.used] = table
