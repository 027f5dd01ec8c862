"""The Scores tab: how well the model on screen sorts the rows, and the table of its coefficients."""

from lrgui.ui.panels.scores.panel import ScoresPanel

__all__ = ["ScoresPanel"]
