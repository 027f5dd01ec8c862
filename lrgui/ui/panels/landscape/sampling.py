"""The landscape's slow part, for any thread: its contours, and the step that has yet to be recorded."""

from typing import NamedTuple

import numpy as np

from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.explain.landscape.along_step import next_step
from lrgui.explain.landscape.surface import LossSlice, newton_ellipse
from lrgui.explain.landscape.weight_plane import WeightPlane, plane_for
from lrgui.explain.plane import Extent
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.problem import Problem
from lrgui.ui.panels.landscape.framing import Square, axes_of, plane_key, square_for, start_of
from lrgui.ui.plots.drawing import outlines

LEVELS = 14
_OVERHANG = 1.15  # so that a small change of the plot's shape needs no new contours
_FIGURE_SHAPE = (1.8, 1.0)  # wide enough for any figure


class Contour(NamedTuple):
    level: int  # 0 is the lowest
    loss: float
    outlines: list[Floats]  # of the region that lies below it


class ContourMap(NamedTuple):
    surface: LossSlice
    square: Square
    extent: Extent
    contours: list[Contour]  # the highest first

    def serves(self, surface: LossSlice, square: Square, shape: tuple[float, float]) -> bool:
        needed, own = square.extent(*shape), self.extent
        is_same = surface is self.surface and square == self.square
        return is_same and own.left <= needed.left and own.bottom <= needed.bottom  # their centers agree


class LandscapeSample(NamedTuple):
    frame: Frame
    contour_map: ContourMap
    ahead: Floats | None  # the weights after a step that has yet to be recorded
    ellipse: Floats | None
    problem: Problem | None  # held so that the next sample can share it

    @classmethod
    def of(
        cls, frame: Frame, shape: tuple[float, float] = _FIGURE_SHAPE, last: "LandscapeSample | None" = None
    ) -> "LandscapeSample":
        """For a plot of this width and height. Whatever still holds of the `last` sample is used again."""
        run, contour_map = frame.recording, last and last.contour_map
        assert run is not None
        problem = Problem.shared(run.dataset, run.settings)
        if last and plane_key(last.frame) == plane_key(frame):
            surface = last.contour_map.surface
        else:
            plane = plane_for(problem, axes_of(frame), run.settings_at(0), start_of(frame))
            surface = LossSlice(problem, plane)
        square = square_for(frame, surface.plane, contour_map and contour_map.square)
        if not (contour_map and contour_map.serves(surface, square, shape)):
            contour_map = _trace(surface, square, shape)
        if last and last.frame is frame:
            return last._replace(contour_map=contour_map)
        step = next_step(problem, run, run.last) if _is_at_open_end(frame) and needs_solver(frame) else None
        weights = run.weights[frame.iteration]
        ellipse = newton_ellipse(problem, weights, surface.plane) if has_ellipse(frame) else None
        return cls(frame, contour_map, step and step.weights, ellipse, problem)

    @property
    def plane(self) -> WeightPlane:
        return self.contour_map.surface.plane


def needs_solver(frame: Frame) -> bool:
    """Whether the recording alone cannot tell the arrow and the ellipse."""
    return has_ellipse(frame) or (_is_at_open_end(frame) and not frame.is_playing)


def has_ellipse(frame: Frame) -> bool:
    """With L1, Newton's model has corners and its contours are no ellipses."""
    return SOLVERS[frame.settings.solver].uses_hessian and not (frame.settings.l1 or frame.is_live)


def _is_at_open_end(frame: Frame) -> bool:
    """Whether the next step has yet to be recorded."""
    run = frame.recording
    return run is not None and frame.iteration == run.last and run.ending is None and not frame.is_live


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
