"""The canvas's layer of faint boundaries, each the best fit of a resampling of the points."""

from dataclasses import dataclass

from PySide6.QtGui import QPainter

from lrgui.app.background.jobs import Jobs, Latest
from lrgui.app.frame import Frame
from lrgui.common.arrays import Floats
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import InputError
from lrgui.model.results.predictor import Predictor
from lrgui.ui.canvas.model_painting import trace
from lrgui.ui.plots.drawing import draw_line
from lrgui.ui.plots.plot import Plot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.view import forget_inputs, on_change


@dataclass(frozen=True, eq=False)
class _Boundaries:
    source: object  # the points and the model
    fits: list[Predictor]
    lines: list[tuple[Floats, Floats]]  # in the data's units, so that they stay in place while the view moves


class OtherSamples:
    """Without `jobs` the plot is a figure, and all is worked out at once."""

    def __init__(self, plot: Plot, jobs: Jobs | None) -> None:
        self._plot = plot
        self._boundaries: _Boundaries | None = None
        self._layer = plot.add_layer(self._paint, cached=True)
        self._fitting = jobs and Latest(jobs, plot, self._show)

    def show_frame(self, frame: Frame) -> None:
        is_wanted = frame.view.other_samples and frame.dataset.can_train and not frame.shows_probabilities
        self._clear(frame, is_wanted)
        if is_wanted:
            self._request(frame, self._plot.area)

    @on_change("source", "dataset.feature_names", "view.axes")
    def _clear(self, frame: Frame, is_wanted: bool) -> None:
        """After an edit the old lines stay a moment, but other data clears them."""
        if self._fitting:
            self._fitting.cancel()
        forget_inputs(self)
        self._show(None)

    @on_change("plane", "settings.model", "settings.seed", "view.threshold")
    def _request(self, frame: Frame, viewport: Viewport) -> None:
        known = self._boundaries
        if self._fitting:
            self._fitting.request(lambda: _boundaries(frame, viewport, known))
        else:
            self._show(_boundaries(frame, viewport, known))

    def _show(self, boundaries: _Boundaries | None) -> None:
        self._boundaries = boundaries
        self._layer.setVisible(boundaries is not None)
        self._layer.update()

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        theme = self._plot.theme
        for line in self._boundaries.lines if self._boundaries else ():
            draw_line(painter, viewport.pixels(*line), theme.pen(theme.accent_ink, 1, alpha=0.3))


def _boundaries(frame: Frame, viewport: Viewport, known: _Boundaries | None) -> _Boundaries | None:
    from lrgui.model.results.report.resampling import resampled_fits

    source, lines = (frame.dataset, frame.settings.model, frame.settings.seed), []
    try:
        known = known if known and known.source == source else None
        fits = known.fits if known else resampled_fits(frame.dataset, frame.settings)
    except InputError:  # the run meets it too, and reports it
        return None
    for fit in fits:
        check_cancelled()
        lines += [viewport.values(*line.T) for line in trace(fit, frame, viewport)]
    return _Boundaries(source, fits, lines)
