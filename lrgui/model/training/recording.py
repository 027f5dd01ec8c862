"""A run, kept iteration by iteration. Iteration 0 is the start weights."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lrgui.common.arrays import Flags, Floats, Rows
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.split import Split
from lrgui.model.features.transform import Transform
from lrgui.model.loss.layout import Layout
from lrgui.model.solvers.descent import next_batch
from lrgui.model.training.optimum import RELATIVE_ERROR, Optimum, SearchOutcome
from lrgui.model.training.settings import Settings

LOSS, TEST_LOSS, SECONDS, WEIGHTS = 0, 1, 2, slice(3, None)  # the columns of a recording's table
_CLOSE_LOSS = 1e-6  # above this the weights need not be compared
_EQUAL_LOSS = 1e-15  # but for rounding


class Status(StrEnum):
    DIVERGED = "diverged"
    SEPARABLE = "separable"
    IMPRECISE = "imprecise"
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
    memory: dict[str, Any]  # fields of its state


@dataclass(frozen=True, eq=False)
class Recording:
    """A value: growing or branching gives a new Recording, so any thread may read an old one."""

    split: Split
    transform: Transform
    layout: Layout
    changes: tuple[Change, ...]
    table: Floats  # a row for each iteration
    checkpoints: tuple[Checkpoint, ...] = ()
    ending: Ending | None = None
    optimum: Optimum | None = None  # None until it has been searched for
    buffer: "_Buffer | None" = None

    @property
    def dataset(self) -> Dataset:
        return self.split.dataset

    @property
    def is_test(self) -> Flags | None:
        return self.split.is_test

    @property
    def loss(self) -> Floats:
        return self.table[:, LOSS]

    @property
    def test_loss(self) -> Floats | None:
        """None also if no test row gets a prediction."""
        losses = self.table[:, TEST_LOSS]
        return None if self.is_test is None or np.isnan(losses[0]) else losses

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

    @property
    def blown_up_loss(self) -> float:
        """A loss above this has diverged: twice that of the start, or of zero weights."""
        return 2 * max(float(self.table[0, LOSS]), math.log(len(self.layout.classes)))

    def settings_at(self, iteration: int) -> Settings:
        """Those of the step that leaves this iteration."""
        count = bisect_right(self.changes, iteration, key=lambda change: change.iteration)
        return self.changes[count - 1].settings

    def checkpoint_before(self, iteration: int) -> Checkpoint:
        """The latest one that is not after this iteration."""
        count = bisect_right(self.checkpoints, iteration, key=lambda point: point.iteration)
        return self.checkpoints[count - 1] if count else Checkpoint(0, {})

    def batch_at(self, iteration: int) -> Rows:
        """The dataset's rows that a mini-batch step from this iteration uses."""
        since, memory = self.checkpoint_before(iteration)
        training = self.split.training_rows
        epoch, used = memory.get("epoch", 0), memory.get("used", 0)
        for step in range(since, iteration + 1):
            epoch, used, batch = next_batch(len(training), epoch, used, self.settings_at(step))
        return training[batch]

    def status_at(self, iteration: int) -> Status:
        """The status of the run if it ended at that iteration. The optimum must be known."""
        assert self.optimum is not None
        loss, is_stuck = self.table[iteration, LOSS], self.ending is Ending.STUCK and iteration == self.last
        if is_stuck or loss > self.blown_up_loss:
            return Status.DIVERGED
        if self.optimum.outcome is not SearchOutcome.FOUND:
            return Status(self.optimum.outcome)
        is_converged = self.is_converged(self.optimum, self.table[iteration, WEIGHTS], loss)
        return Status.CONVERGED if is_converged else Status.ITERATION_LIMIT

    def is_converged(self, optimum: Optimum, weights: Floats, loss: float) -> bool:
        """By the weights, unless the settings give a tolerance for the loss."""
        if not optimum.is_found:
            return False
        if self.settings.tolerance:
            return loss <= optimum.loss + max(self.settings.tolerance, _EQUAL_LOSS)
        # How a weight is split between repeated terms is not compared, but L1 may prefer one way to another.
        gap = _EQUAL_LOSS if self.settings.l1 and not optimum.unique else _CLOSE_LOSS
        if loss > optimum.loss + gap:
            return False
        return optimum.relative_error(weights, self.transform, self.layout) <= RELATIVE_ERROR

    def extended(
        self, rows: Floats, memory: dict[str, Any] | None, ending: Ending | None, optimum: Optimum | None
    ) -> "Recording":
        """This run with more rows. `memory` is what the solver remembers after the last of them."""
        kept, length = len(self.table), len(self.table) + len(rows)
        buffer = self.buffer
        if buffer is None or buffer.used != kept or len(buffer.table) < length:
            buffer = _Buffer(self.table, length if buffer is None else 2 * length)
        buffer.table[kept:length], buffer.used = rows, length
        checkpoints = (
            self.checkpoints if memory is None else (*self.checkpoints, Checkpoint(length - 1, memory))
        )
        table = buffer.table[:length]
        return Recording(
            self.split, self.transform, self.layout, self.changes, table, checkpoints, ending, optimum, buffer
        )

    def branched(self, iteration: int, settings: Settings) -> "Recording":
        """The run up to `iteration`, to go on from there with other settings."""
        same_end = iteration == self.last and settings.stopping == self.settings.stopping
        earlier = tuple(change for change in self.changes if change.iteration < iteration)
        return replace(
            self,
            changes=(*earlier, Change(iteration, settings)),
            table=self.table[: iteration + 1],
            checkpoints=tuple(point for point in self.checkpoints if point.iteration <= iteration),
            ending=self.ending if same_end else None,
        )

    def on(self, dataset: Dataset) -> "Recording":
        """The same run, holding this dataset in place of its own."""
        return replace(self, split=replace(self.split, dataset=dataset))

    def detached(self) -> "Recording":
        """A copy that may be extended while another thread extends this one."""
        return replace(self, buffer=None)

    def rate_changes(self) -> list[int]:
        """The iterations from which steps were taken with another learning rate or batch size."""
        return [
            iteration
            for (_, old), (iteration, new) in pairwise(self.changes)
            if (old.learning_rate, old.batch_size) != (new.learning_rate, new.batch_size)
        ]


class _Buffer:
    """A table with rows to spare, shared by a recording and its extensions so that growing copies little."""

    def __init__(self, table: Floats, capacity: int) -> None:
        self.used = len(table)
        self.table = np.empty((capacity, table.shape[1]))
        self.table[: self.used] = table
