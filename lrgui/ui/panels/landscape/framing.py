"""Which runs, which iterations and which part of the plane the landscape shows."""

from typing import NamedTuple

import numpy as np

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats, Rows
from lrgui.explain.landscape.weight_plane import FEW_WEIGHTS, Axes, WeightPlane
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


def has_plane(frame: Frame) -> bool:
    """It takes two weights. A category with one level in the training rows leaves only the intercept."""
    return frame.recording is not None and frame.recording.layout.size > 1


def axes_of(frame: Frame) -> Axes:
    """The two weights that the user chose, if the model has them, and else the default."""
    assert frame.recording is not None
    chosen, count = frame.view.landscape_axes, frame.recording.layout.size
    if chosen and max(chosen) < count:
        return chosen
    # A plane through the start would turn with each move of the user's own line.
    return (0, 1) if count <= FEW_WEIGHTS or frame.view.by_hand else ()


def start_of(frame: Frame) -> Floats:
    """The first weights. Live fit records only its optimum, so it gets those that a run would have."""
    run = frame.recording
    assert run is not None
    return run.settings.start_weights(run.layout.size) if frame.is_live else run.weights[0]


def surface_key(frame: Frame) -> tuple[object, ...]:
    """Equal for frames whose paths can be drawn on the same contours."""
    return frame.dataset, frame.settings.model, axes_of(frame)


def plane_key(frame: Frame) -> tuple[object, ...]:
    """Equal for frames that have the same plane. Only two named weights of two classes suit every run."""
    run = frame.recording
    assert run is not None
    if axes_of(frame) and run.layout.is_binary:
        return surface_key(frame)
    return *surface_key(frame), run.settings_at(0), start_of(frame).tobytes()


def step_key(frame: Frame) -> tuple[object, ...]:
    """Equal for frames that have the same next step."""
    run = frame.recording
    assert run is not None
    weights = run.weights[frame.iteration].tobytes()
    return frame.dataset, run.settings, frame.iteration, weights, frame.iteration == run.last, frame.is_live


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
    return np.append(_SPARSE_ITERATIONS[recent > _SPARSE_ITERATIONS], np.arange(recent, last + 1))


def square_for(frame: Frame, plane: WeightPlane, present: Square | None) -> Square:
    """A square around zero, the optimum and the paths. The present one is kept while they fit it."""
    main = frame.recording
    assert main is not None
    spots = [np.zeros((1, 2))]
    if main.optimum and main.optimum.is_found:
        spots.append(plane.center[None])
    for run in (main, *(compared for _, compared in compared_on_surface(frame))):
        # A run that blows up is followed only as it happens, and a compared one not at all.
        iterations = iterations_to(run.last)
        spots.append(plane.spots_of(run.weights[iterations[run.loss[iterations] <= run.blown_up_loss]]))
    spots.append(plane.spots_of(main.weights[iterations_to(frame.iteration)]))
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
