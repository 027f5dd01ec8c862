"""The landscape's slow part, for any thread: its contours, and the step that has yet to be recorded."""

from typing import NamedTuple

import numpy as np

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.landscape.along_step import next_step
from lrgui.explain.landscape.surface import LossSlice, newton_ellipse
from lrgui.explain.landscape.weight_plane import WeightPlane, plane_for
from lrgui.explain.plane import Extent
from lrgui.model.data.dataset import Dataset
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.ui.panels.landscape.framing import Square, axes_of, plane_key, square_for, start_of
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

    @property
    def plane(self) -> WeightPlane:
        return self.contour_map.surface.plane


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
        self._problem: Problem | None = None  # held, so that the next sample finds it

    def forget_all_but(self, dataset: Dataset) -> None:
        """Frees the problem of other points before a new one is built. Any thread may call it."""
        if (problem := self._problem) and problem.dataset is not dataset:
            self._problem = None

    def resume(self, sample: LandscapeSample) -> None:
        self._last = sample

    def sample(self, frame: Frame, shape: tuple[float, float]) -> LandscapeSample:
        run, last = frame.recording, self._last
        assert run is not None
        problem = self._problem = Problem.shared(run.dataset, run.settings)
        contour_map = last and last.contour_map
        if last and plane_key(last.frame) == plane_key(frame):
            surface = last.contour_map.surface
        else:
            surface = LossSlice(
                problem, plane_for(problem, axes_of(frame), run.settings_at(0), start_of(frame))
            )
        square = square_for(frame, surface.plane, contour_map and contour_map.square)
        is_same = contour_map and contour_map.surface is surface and contour_map.square == square
        if not (contour_map and is_same and contour_map.covers(square.extent(*shape))):
            contour_map = _trace(surface, square, shape)
        if last and last.frame is frame:
            step = last.next_weights, last.ellipse
        else:
            step = _next_step(frame, problem, surface.plane) if needs_solver(frame) else (None, None)
        self._last = LandscapeSample(frame, contour_map, *step)
        return self._last


def _next_step(frame: Frame, problem: Problem, plane: WeightPlane) -> tuple[Floats | None, Floats | None]:
    """The weights after a step that has yet to be recorded, and Newton's ellipse."""
    run = frame.recording
    assert run is not None
    step = next_step(problem, run, run.last) if frame.iteration == run.last and run.ending is None else None
    ellipse = newton_ellipse(problem, run.weights[frame.iteration], plane) if has_ellipse(run) else None
    return step and step.weights, ellipse


def figure_sample(frame: Frame) -> LandscapeSample | None:
    """The slow part of a figure, to hand to `LandscapePlot.show_frame`."""
    return LandscapeSampler().sample(frame, _FIGURE_SHAPE) if frame.recording else None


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
