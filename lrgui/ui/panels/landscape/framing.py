"""Which runs, which iterations and which part of the plane the landscape shows."""

from typing import NamedTuple

import numpy as np

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats, Rows
from lrgui.explain.landscape import valid_axes
from lrgui.explain.plane import Extent
from lrgui.model.training.recording import Recording

# Every early iteration, then ever fewer.
_SPARSE_ITERATIONS = np.unique(np.append(0, 1.02 ** np.arange(720)).astype(np.intp))
_RECENT = 30
_MARGIN, _LEAST_MARGIN, _MOST_MARGIN = 1.45, 1.04, 3.0


class Square(NamedTuple):
    """The square in view, by its center and half its side. With unequal scales, a valley would look round."""

    across: float
    up: float
    reach: float

    def extent(self, width: float, height: float) -> Extent:
        wide, tall = (self.reach * side / min(width, height) for side in (width, height))
        return Extent(self.across - wide, self.across + wide, self.up - tall, self.up + tall)


def axes_of(frame: Frame) -> tuple[int, int]:
    assert frame.recording is not None
    return valid_axes(frame.view.landscape_axes, frame.recording.weights.shape[1])


def compared_on_surface(frame: Frame) -> list[tuple[int, Recording]]:
    """Compared runs that cross the same landscape, each with its place among all compared runs."""
    return [
        (index, compared)
        for index, compared in enumerate(frame.compared_runs)
        if compared.dataset is frame.dataset and compared.settings.model == frame.settings.model
    ]


def iterations_to(last: int) -> Rows:
    """The iterations to draw: few enough for any frame, and the same ones as a run grows."""
    recent = max(last - _RECENT, 0)
    return np.append(
        _SPARSE_ITERATIONS[: _SPARSE_ITERATIONS.searchsorted(recent)], np.arange(recent, last + 1)
    )


def path(run: Recording, iterations: Rows, axes: tuple[int, int]) -> Floats:
    return run.weights[iterations[:, None], axes]


def square_for(frame: Frame, present: Square | None) -> Square:
    """A square around zero, the optimum and the paths. The present one is kept while they fit it."""
    main, axes = frame.recording, axes_of(frame)
    assert main is not None
    spots = [np.zeros((1, 2))]
    if main.optimum and main.optimum.is_found:
        spots.append(main.optimum.weights[None, axes])
    for run in (main, *(compared for _, compared in compared_on_surface(frame))):
        # A run that blows up is followed only as it happens, and a compared one not at all.
        iterations = iterations_to(run.last)
        spots.append(path(run, iterations[run.loss[iterations] <= run.blown_up_loss], axes))
    spots.append(path(main, iterations_to(frame.iteration), axes))
    everything = np.concatenate(spots)
    low, high = everything.min(axis=0), everything.max(axis=0)
    reach = float((high - low).max()) / 2
    reach = reach if reach > 1e-14 else 1.0
    if present:
        needed = float(np.abs(np.array([low, high]) - present[:2]).max())
        if needed * _LEAST_MARGIN <= present.reach <= reach * _MOST_MARGIN:
            return present
    across, up = ((low + high) / 2).tolist()
    return Square(across, up, reach * _MARGIN)
