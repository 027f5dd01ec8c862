"""The landscape's slow part, for any thread: its contours, and the step that has yet to be recorded."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.landscape import LossSlice, newton_ellipse
from lrgui.explain.plane import Extent
from lrgui.model.solvers import SOLVERS
from lrgui.model.solvers.step import StepError
from lrgui.model.training.loop import state_at, take_step
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.ui.panels.landscape.framing import Square, axes_of, square_for
from lrgui.ui.plots.drawing import outlines

LEVELS = 14
_OVERHANG = 1.15  # so that a small change of the plot's shape needs no new contours
_FIGURE_SHAPE = (1.8, 1.0)


class Contour(NamedTuple):
    level: int  # 0 is the lowest
    loss: float
    outlines: list[Floats]  # of the region that lies below it


class ContourMap(NamedTuple):
    surface: LossSlice
    square: Square
    extent: Extent
    contours: list[Contour]  # the highest first

    def covers(self, extent: Extent) -> bool:
        own = self.extent
        return own.left <= extent.left and own.bottom <= extent.bottom  # both have the same center


class LandscapeSample(NamedTuple):
    frame: Frame
    contour_map: ContourMap
    next_weights: Floats | None
    ellipse: Floats | None


def needs_solver(frame: Frame) -> bool:
    """Whether the recording alone cannot tell the arrow and the ellipse."""
    run = frame.recording
    if run is None or frame.is_live:
        return False
    return has_ellipse(run) or (frame.iteration == run.last and not frame.is_playing and run.ending is None)


def has_ellipse(run: Recording) -> bool:
    """With L1, Newton's model has corners and its contours are no ellipses."""
    return SOLVERS[run.settings.solver].uses_hessian and not run.settings.l1


class LandscapeSampler:
    """Keeps what the next sample can reuse, so it serves one thread at a time."""

    def __init__(self) -> None:
        self._last: LandscapeSample | None = None

    def resume(self, sample: LandscapeSample) -> None:
        self._last = sample

    def sample(self, frame: Frame, square: Square, shape: tuple[float, float]) -> LandscapeSample:
        assert frame.recording is not None
        problem = Problem.shared(frame.recording.dataset, frame.recording.settings)
        contour_map = None
        if self._last and is_same_surface(self._last.frame, frame):
            contour_map = self._last.contour_map
        if not (contour_map and contour_map.square == square and contour_map.covers(square.extent(*shape))):
            contour_map = _trace(
                contour_map.surface if contour_map else LossSlice(problem, axes_of(frame)), square, shape
            )
        if self._last and self._last.frame is frame:
            step = self._last.next_weights, self._last.ellipse
        else:
            step = _next_step(frame, problem) if needs_solver(frame) else (None, None)
        self._last = LandscapeSample(frame, contour_map, *step)
        return self._last


def _next_step(frame: Frame, problem: Problem) -> tuple[Floats | None, Floats | None]:
    """The weights after a step that has yet to be recorded, and Newton's ellipse."""
    run, next_weights = frame.recording, None
    assert run is not None
    if frame.iteration == run.last and run.ending is None:
        with suppress(StepError), np.errstate(all="ignore"):
            objective = problem.objective_for(run.settings.solver)
            next_weights = take_step(objective, *state_at(objective, run, run.last), run.settings)[0].weights
    weights = run.weights[frame.iteration]
    return next_weights, newton_ellipse(problem, weights, list(axes_of(frame))) if has_ellipse(run) else None


def figure_sample(frame: Frame) -> LandscapeSample | None:
    """The slow part of a figure, to hand to `LandscapePlot.show_frame`."""
    return (
        LandscapeSampler().sample(frame, square_for(frame, None), _FIGURE_SHAPE) if frame.recording else None
    )


def is_same_surface(old: Frame, new: Frame) -> bool:
    return (
        old.dataset is new.dataset
        and old.settings.model == new.settings.model
        and axes_of(old) == axes_of(new)
    )


def _trace(surface: LossSlice, square: Square, shape: tuple[float, float]) -> ContourMap:
    from contourpy import contour_generator

    extent = square._replace(reach=square.reach * _OVERHANG).extent(*shape)
    spots, loss = surface.mesh(extent)
    corners = square[:2] + square.reach * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    lowest = float(loss.min())
    rise = float(surface.loss(corners).max()) - lowest
    # The root of the height is nearly straight across a bowl, so it interpolates best.
    heights = np.sqrt((loss - lowest) / (rise if rise > 0 else 1.0))
    tracer = contour_generator(spots[..., 0], spots[..., 1], heights, fill_type="OuterOffset")
    contours = []
    for level in reversed(range(LEVELS)):
        height = (level + 1) / LEVELS
        contours.append(Contour(level, lowest + rise * height**2, outlines(tracer.filled(-1, height))))
    return ContourMap(surface, square, extent, contours)
