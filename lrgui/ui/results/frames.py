"""Frames that stand at the best fit, for the views and exports that Results shares with Train."""

from dataclasses import replace

from lrgui.app.frame import Frame
from lrgui.model.results.report.best_fit import BestFit


def at_best_fit(frame: Frame, fit: BestFit | None = None) -> Frame:
    """The frame with the best fit as its only run. Without `fit` it may be slow."""
    fit = fit or BestFit.shared(frame.dataset, frame.settings)
    still = replace(frame, iteration=0, cursor=0, is_playing=False, is_live=True)
    alone = replace(still, compared_runs=(), checked=None, previous_loss=None)
    return replace(alone, recording=fit.recording, predictor=fit.predictor)


def as_on_page(frame: Frame) -> Frame:
    """The frame with the model that its page shows."""
    return at_best_fit(frame) if frame.view.page == "results" and frame.dataset.can_train else frame
