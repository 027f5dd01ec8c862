"""The map or the step, with a line that says what it shows and a choice of the map's two weights."""

from functools import partial

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QStackedLayout, QWidget

from lrgui.app.frame import Frame
from lrgui.app.workspace import Workspace
from lrgui.explain.landscape.weight_plane import FEW_WEIGHTS, Axes
from lrgui.ui.panels.landscape.captions import weight_names
from lrgui.ui.panels.landscape.framing import axes_of, has_plane
from lrgui.ui.panels.landscape.plot import LandscapePlot
from lrgui.ui.panels.landscape.step_plot import StepPlot
from lrgui.ui.translation import tr
from lrgui.ui.view import on_change
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.layout import box, column, label, row
from lrgui.ui.widgets.memory import keep
from lrgui.ui.widgets.switches import Switches

_AUTOMATIC = -1


class LandscapePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._axes: Axes = ()
        to_map, to_step = partial(self._switch, False), partial(self._switch, True)
        self._switches = (
            button(tr("Map"), tr("The loss over a plane of weights"), to_map, "switch"),
            button(tr("Along the step"), tr("The loss along the next step"), to_step, "switch"),
        )
        self._unfold = button(tr("Axes"), tr("Choose the two weights"), lambda: None, "quiet")
        keep(self._unfold, "axes", "checked").toggled.connect(self._show_chooser)
        for each in (*self._switches, self._unfold):
            each.setCheckable(True)
        self._choices: tuple[Choices[int], ...] = (
            Choices(tr("Weight across"), tr("The weight on the horizontal axis"), partial(self._choose, 0)),
            Choices(tr("Weight up"), tr("The weight on the vertical axis"), partial(self._choose, 1)),
        )
        self._chooser = box(row(*self._choices))
        self._chooser.hide()
        self._plots: list[LandscapePlot | StepPlot] = []
        self._notes: list[QLabel] = []
        self._stack = QStackedLayout()
        pages = box(self._stack)
        self.setLayout(column(pages, self._chooser, spacing=2, grow=pages))
        self._add_page(LandscapePlot("landscape", workspace))
        self._head = Switches(self, *self._switches, self._unfold)  # over the plot, in line with its legend

    def show_frame(self, frame: Frame) -> None:
        page = int(frame.view.along_step)
        if page == len(self._plots):  # built when first asked for, so that the launch does not wait for it
            self._add_page(StepPlot("along_step", self._workspace))
        for place, switch in enumerate(self._switches):
            switch.setChecked(place == page)
        self._show_page(page)
        self._plots[page].show_frame(frame)
        self._chooser.setEnabled(frame.dataset.can_train)
        if has_plane(frame):
            self._list_weights(frame, axes_of(frame))

    def show_captions(self, are_shown: bool) -> None:
        for note in self._notes:
            note.setVisible(are_shown)

    @on_change()
    def _show_page(self, page: int) -> None:
        self._stack.setCurrentIndex(page)
        self._unfold.setVisible(not page)
        self._plots[page].make_room_for(self._head)
        self._show_chooser()

    @on_change("recording.transform.terms", "recording.layout", "dataset.class_names", "dataset.label_name")
    def _list_weights(self, frame: Frame, axes: Axes) -> None:
        self._axes, run = axes, frame.recording
        assert run is not None
        entries = [(f"{symbol}: {term}", index) for index, (symbol, term) in enumerate(weight_names(run))]
        automatic = [(tr("Follow the path"), _AUTOMATIC)] * (run.layout.size > FEW_WEIGHTS)
        for choices, index in zip(self._choices, axes or (_AUTOMATIC, _AUTOMATIC), strict=True):
            choices.set_entries(automatic + entries)
            choices.show_value(index)

    def _add_page(self, plot: LandscapePlot | StepPlot) -> None:
        note = label("", "muted", wrap=True)
        self._notes.append(note)
        note.setStyleSheet(f"font-size: {plot.theme.font(11.5).pixelSize()}px")
        if isinstance(plot, StepPlot):  # its words change as a run plays, which must not resize the plot
            note.setMinimumHeight(2 * QFontMetrics(plot.theme.font(11.5)).lineSpacing())
        plot.described.connect(note.setText)
        self._plots.append(plot)
        self._stack.addWidget(box(column(plot, note, spacing=2, grow=plot)))
        if plot is not self._plots[0]:
            self.setTabOrder(self._plots[0], plot)

    def _switch(self, along_step: bool) -> None:
        self._workspace.update_view(along_step=along_step)
        self.show_frame(self._workspace.frame)  # a click on the one that is on has just unchecked it

    def _show_chooser(self) -> None:
        self._chooser.setVisible(self._unfold.isChecked() and not self._unfold.isHidden())

    def _choose(self, side: int, index: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        present = self._axes or (0, 1)
        axes = list(present[::-1] if index in present and present[side] != index else present)
        axes[side] = index
        self._workspace.update_view(landscape_axes=() if index == _AUTOMATIC else tuple(axes))
