"""The loss along the next step, with the tangent, Newton's parabola and the line search's trials."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QPainter

from lrgui.app.background.jobs import Latest
from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.common.arrays import Floats
from lrgui.explain.landscape.along_step import StepProfile, next_step, profile_of
from lrgui.explain.plane import Extent
from lrgui.model.training.problem import Problem
from lrgui.ui.panels.landscape import captions
from lrgui.ui.panels.landscape.framing import step_key
from lrgui.ui.panels.landscape.painting import paint_note
from lrgui.ui.plots.curves import Curve, CurvePlot
from lrgui.ui.plots.drawing import draw_dot
from lrgui.ui.plots.markers import Marker
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import tr
from lrgui.ui.view import on_change

_SMALL_CHANGE = 1e-3  # of the loss; below it, the axis would need too many digits for the loss itself
_TICK_GAP = 1 / 6  # of the axis; a name that is nearer to "next" would run into it
_HIGHEST = 4  # times the fall to the lowest point; a trial above that would flatten the rest


@dataclass(frozen=True, eq=False)
class StepPicture:
    """The next step's curves and caption: the slow part, which any thread can do."""

    profile: StepProfile | None
    caption: str
    problem: Problem | None = None  # held so that the next picture can share it

    @classmethod
    def of(cls, frame: Frame) -> "StepPicture":
        run = frame.recording
        if run is None:
            return cls(None, "")
        if frame.is_live:
            return cls(None, tr("Live fit takes no steps. Turn it off to see one."))
        problem = Problem.shared(run.dataset, run.settings)
        step = next_step(problem, run, frame.iteration)
        profile = step and profile_of(problem, run.weights[frame.iteration], step)
        if profile:
            caption = captions.step_description(profile, run.settings.solver)
        elif step:
            caption = tr("The next step is too small to change the loss. Go back to see a larger one.")
        else:
            caption = tr("The next step cannot be taken.")
        return cls(profile, caption, problem)


class StepPlot(CurvePlot):
    """Draws a StepPicture. Without a workspace it is a figure, and does all of its work at once."""

    described = Signal(str)

    def __init__(self, name: str, workspace: Workspace | None = None) -> None:
        tip = tr(
            "The loss along the next step. Descent trusts the tangent, and Newton the parabola. "
            "Crosses are what the line search tried."
        )
        super().__init__(name, tr("Along the step"), tip, figure=workspace is None)
        self.picture = StepPicture(None, "")
        self._base = 0.0  # the height at which the loss now is drawn
        self._sampling = Latest(workspace.jobs, self, self._show) if workspace else None
        self.add_layer(self._paint_marks, "picture")

    def show_frame(self, frame: Frame, prepared: StepPicture | None = None) -> None:
        if frame.recording is None and frame.dataset.can_train:
            return  # a new run is on its way
        if self._sampling:
            self._request(frame, frame.recording and step_key(frame))
        else:
            self._show(prepared or StepPicture.of(frame))

    @on_change("dataset")
    def _request(self, frame: Frame, step: object) -> None:
        assert self._sampling is not None
        self._sampling.request(lambda: StepPicture.of(frame))

    def _show(self, picture: StepPicture) -> None:
        self.picture, profile, theme = picture, picture.profile, self.theme
        self.described.emit(picture.caption if profile else "")
        self.refresh()
        for side in ("left", "bottom"):
            self.getAxis(side).setVisible(profile is not None)
        if profile is None:
            self.show_curves([])
            return
        bottom, top = _heights(profile)
        is_small = top - bottom < _SMALL_CHANGE * profile.loss_now
        self._base = base = 0.0 if is_small else profile.loss_now
        # A width that followed the numbers would reshape the plot at each step.
        self.getAxis("left").fix_width(86 if is_small else 68, most_letters=5)
        up = tr("change in loss") if is_small else tr("loss")
        self.set_titles(picture.caption if self.is_figure else "", up)
        self._show_ticks(profile)
        curves = []
        for heights, pen, name in (
            (profile.tangent, theme.pen(theme.muted, 1.5, (1, 2)), tr("tangent")),
            (profile.loss, theme.pen(theme.accent, 2.4), tr("loss")),
            (profile.parabola, theme.pen(theme.warning, 1.6, (3, 2)), tr("parabola")),
        ):
            t, heights = _in_view(profile.t, heights, bottom, top)
            curves.append(Curve(t, base + heights, pen, name))
        self.show_curves(curves, Extent(1.25 * profile.t[0], profile.t[-1], base + bottom, base + top))

    def _show_ticks(self, profile: StepProfile) -> None:
        farthest = float(profile.trials[:, 0].max(initial=0))
        last = (farthest, tr("first try")) if farthest > 1 else (2.0, "2×")
        others = [tick for tick in ((0.0, tr("now")), last) if abs(tick[0] - 1) >= _TICK_GAP * profile.t[-1]]
        self.getAxis("bottom").name_ticks(sorted([(1.0, tr("next")), *others]))

    def _paint_marks(self, painter: QPainter, viewport: Viewport) -> None:
        profile, theme = self.picture.profile, self.theme
        if profile is None:
            paint_note(painter, viewport, theme, self.picture.caption)
            return
        arm = 4 * theme.scale
        painter.setPen(theme.pen(theme.ink, 1.6))
        for t, height in profile.trials[profile.trials[:, 0] <= profile.t[-1]].tolist():
            spot = viewport.pixel(t, self._base + height)
            spot.setY(max(spot.y(), arm))  # one that is too high to show stands at the top
            for diagonal in (QPointF(arm, arm), QPointF(arm, -arm)):
                painter.drawLine(spot - diagonal, spot + diagonal)
        draw_dot(painter, theme, viewport.pixel(0, self._base), 5.5, theme.accent)
        landing = viewport.pixel(1, self._base + profile.change)
        Marker(4.5 * theme.scale, theme.surface, theme.accent, 2).draw(painter, landing)


def _in_view(t: Floats, heights: Floats, bottom: float, top: float) -> tuple[Floats, Floats]:
    """The curve up to where it leaves the picture, because Qt garbles dashes that run far outside."""
    fine = np.union1d(t, np.linspace(t[0], t[-1], 600))
    heights = np.interp(fine, t, heights)
    is_outside = ((heights < bottom) | (heights > top)) & (fine > 0)
    end = is_outside.argmax() + 1 if is_outside.any() else None
    return fine[:end], heights[:end].clip(bottom, top)


def _heights(profile: StepProfile) -> tuple[float, float]:
    """The bottom and the top of the picture: the step, the lowest points, and the trials that fit."""
    lowest, highest = profile.loss.min(), profile.trials[:, 1].max(initial=profile.loss[0])
    top = float(max(profile.change, min(highest, -_HIGHEST * lowest), 0.0))
    promised = min(profile.parabola.min(), profile.tangent[profile.t == 1][0])
    bottom = float(min(lowest, max(promised, lowest - max(-lowest, top / 3))))
    margin = 0.08 * (top - bottom) or 1.0
    return bottom - margin, top + margin
