"""The plot, with a line that says what it shows and a choice of its two weights."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.ui.panels.landscape.captions import weight_names
from lrgui.ui.panels.landscape.framing import axes_of
from lrgui.ui.panels.landscape.plot import LandscapePlot
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.layout import box, column, label, row


class LandscapePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._axes = (0, 1)
        self.plot = LandscapePlot("landscape", workspace)
        note = label("", "muted", wrap=True)
        self.plot.described.connect(note.setText)
        self._choices: tuple[Choices[int], ...] = (
            Choices(tr("Weight across"), tr("The weight on the horizontal axis"), partial(self._choose, 0)),
            Choices(tr("Weight up"), tr("The weight on the vertical axis"), partial(self._choose, 1)),
        )
        chooser = box(row(*self._choices))
        chooser.hide()
        unfold = button(
            tr("Axes"), tr("Choose the two weights"), lambda: chooser.setHidden(chooser.isVisible()), "quiet"
        )
        unfold.setCheckable(True)
        note.setStyleSheet(f"font-size: {self.plot.theme.font(11.5).pixelSize()}px")
        self.setLayout(column(self.plot, chooser, row(note, unfold, grow=note), spacing=2, grow=self.plot))
        self._names_changed = Changed()

    def show_frame(self, frame: Frame) -> None:
        self.plot.show_frame(frame)
        run = frame.recording
        if run and self._names_changed(run.transform.terms, run.layout, axes_of(frame)):
            self._axes = axes_of(frame)
            names = [f"{symbol}: {term}" for symbol, term in weight_names(run)]
            for choices, index in zip(self._choices, self._axes, strict=True):
                choices.set_entries(zip(names, range(len(names)), strict=True))
                choices.show_value(index)

    def _choose(self, side: int, index: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        axes = list(self._axes[::-1] if index in self._axes else self._axes)
        axes[side] = index
        self._workspace.update_view(landscape_axes=tuple(axes))
