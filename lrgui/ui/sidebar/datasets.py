"""The list of made-up and real datasets, under a heading for each kind."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QStandardItem, QStandardItemModel

from lrgui.app.document.source import Generated
from lrgui.app.frame import Frame
from lrgui.app.persistence.opening import Opening
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.files.samples import SAMPLES, Sample
from lrgui.model.data.generators import GENERATORS, KINDS
from lrgui.ui import theme
from lrgui.ui.translation import tr, words
from lrgui.ui.view import on_change
from lrgui.ui.widgets.controls import Choices

Title = Message | str

_GENERATORS: dict[Title, str] = {generator.title: name for name, generator in GENERATORS.items()}
_SAMPLES: dict[Title, Sample] = {sample.title: sample for sample in SAMPLES}
_GROUPS: dict[Title, list[Title]] = {
    **{kind: [each.title for each in generators.values()] for kind, generators in KINDS.items()},
    Message("Real data"): list(_SAMPLES),
}
_OWN = Message("Yours")


class DatasetList(Choices[Title]):
    """Choosing the dataset on screen brings it back as it was before any edit."""

    def __init__(self, workspace: Workspace, opening: Opening) -> None:
        super().__init__(tr("Data"), tr("Made-up and real datasets"), self._choose, repeats=True)
        self._workspace, self._opening = workspace, opening
        self.generated = Generated()  # the latest made-up points, whose size and noise the next ones get
        self.setObjectName("source")
        self.setMaxVisibleItems(30)
        self.setStyleSheet("QAbstractItemView::item { padding: 2px 4px; }")

    # A notice may mean that a choice was refused, and then the list has to go back.
    @on_change("source", "notices")
    def show_frame(self, frame: Frame) -> None:
        title, self.generated = frame.source.title, frame.source.generated or self.generated
        groups = _GROUPS if title in _GENERATORS | _SAMPLES else {_OWN: [title], **_GROUPS}
        titles = [each for heading, members in groups.items() for each in (heading, *members)]
        self.set_entries((words(each), each) for each in titles)
        model, bold = self.model(), theme.current().font(11)
        assert isinstance(model, QStandardItemModel)
        bold.setBold(True)
        # Never ask for an item that Qt made: PySide misses its deletion, and crashes later.
        with QSignalBlocker(self):
            for heading in groups:
                item, row = QStandardItem(words(heading)), titles.index(heading)
                item.setEnabled(False)
                item.setFont(bold)
                model.removeRow(row)
                model.insertRow(row, item)
        self.show_value(title)

    def _choose(self, title: Title) -> None:
        if title in _GENERATORS:
            self._workspace.generate(replace(self.generated, name=_GENERATORS[title]))
        elif title in _SAMPLES:
            self._opening.open_sample(_SAMPLES[title])
        elif (source := self._workspace.frame.source).request and title == source.title:
            self._opening.open(source.request)
