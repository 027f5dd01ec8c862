"""Choosing the points: a generator, a sample or a file; and which features are on the axes."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from lrgui.app.document.source import Generated
from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.common import limits
from lrgui.common.messages import Message
from lrgui.common.ranges import Range
from lrgui.model.data.class_words import is_from_file
from lrgui.model.data.dataset import Dataset
from lrgui.model.data.generators import GENERATORS
from lrgui.ui.canvas.captions import point_counts
from lrgui.ui.sidebar.datasets import DatasetList
from lrgui.ui.translation import tr
from lrgui.ui.view import Actions, on_change
from lrgui.ui.widgets.controls import Choices, Slider, action_button, button
from lrgui.ui.widgets.field import Field
from lrgui.ui.widgets.layout import STRETCH, Fold, box, column, label, labeled, row

_COUNT = Range(Message("The number of points"), int, 2, limits.MAX_ROWS)


class DataSection(QWidget):
    def __init__(self, workspace: Workspace, opening: Opening, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._source = workspace, DatasetList(workspace, opening)
        self._counts = label(role="muted", wrap=True)
        self._columns = box(row(action_button(actions["columns"], "link"), STRETCH))
        self._axes = [
            Choices(name, tr("The feature on this axis"), partial(self._choose_axis, place))
            for place, name in enumerate((tr("Across"), tr("Up")))
        ]
        self._axes_box = box(column(*(labeled(axis, 160) for axis in self._axes)))

        self._count = Field(tr("Count"), tr("How many points to make"), self._set_count)
        tip = tr("How much the points scatter")
        self._noise = Slider(tr("Noise"), tip, lambda percent: self._vary(noise=percent / 100), 0, 100)
        tip = tr("Other random points of the same kind")
        again = button(tr("New points"), tip, lambda: self._vary(seed=self._source.generated.seed + 1))
        self._size_fold = Fold(tr("Size and noise"), tr("Change the made-up points"), "size")
        self._size_fold.fill(labeled(self._count), labeled(self._noise, 150), again)

        choice = row(self._source, action_button(actions["open"]), grow=self._source)
        heading = label(tr("Data"), "heading")
        self.setLayout(column(heading, choice, self._counts, self._columns, self._axes_box, self._size_fold))

    def show_frame(self, frame: Frame) -> None:
        self._source.show_frame(frame)
        self._show_source(frame)
        self._show_counts(frame.dataset)
        self._show_axes(frame.dataset.feature_names, frame.view.axes, frame.view.page == "train")

    @on_change()
    def _show_counts(self, dataset: Dataset) -> None:
        self._counts.setText(point_counts(dataset))
        self._columns.setVisible(is_from_file(dataset))

    @on_change()
    def _show_axes(self, names: tuple[str, ...], axes: tuple[int, ...], has_canvas: bool) -> None:
        self._axes_box.setVisible(len(names) > 2 and has_canvas)
        for choices, axis in zip(self._axes, axes, strict=False):
            choices.set_entries((name, index) for index, name in enumerate(names))
            choices.show_value(axis)

    @on_change("source", "notices")
    def _show_source(self, frame: Frame) -> None:
        generated = frame.source.generated
        self._size_fold.setVisible(generated is not None and GENERATORS[generated.name].adjustable)
        if generated:
            self._count.show_value(f"{generated.count:,}")
            self._noise.show_value(percent := round(100 * generated.noise))
            is_default = generated.noise == Generated.noise
            self._size_fold.summary.setText("" if is_default else tr("noise {percent}%", percent=percent))

    def _set_count(self, text: str) -> None:
        with self._workspace.attempt():
            self._vary(count=_COUNT.parse(text))

    def _vary(self, **changes: Any) -> None:
        self._workspace.generate(replace(self._source.generated, **changes))

    def _choose_axis(self, place: int, feature: int) -> None:
        axes = list(self._workspace.view.axes)
        if axes[1 - place] == feature:
            axes.reverse()
        axes[place] = feature
        self._workspace.fit_view(tuple(axes))
