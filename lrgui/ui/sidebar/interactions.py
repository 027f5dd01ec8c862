"""The controls under Model that add and remove interactions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lrgui.app.workspace import Workspace
from lrgui.ui.translation import tr
from lrgui.ui.view import Changed
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.layout import STRETCH, Readout, box, column, label, row

Pairs = tuple[tuple[str, str], ...]


class Interactions(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._pairs = workspace, Pairs()
        tip = tr("One of the two features to multiply")
        self._sides: list[Choices[str]] = [
            Choices(name, tip, lambda _: self._enable_add())
            for name in (tr("First feature"), tr("Second feature"))
        ]
        tip = tr("Add the product of these two, so that the effect of each can depend on the other")
        self._add = button(tr("Add"), tip, lambda: self._set((*self._pairs, self._chosen)), "link")
        self._add.setAccessibleName(tr("Add interaction"))
        self._added = QWidget()
        head = row(label(tr("Interactions"), "muted"), STRETCH, self._add)
        pair = row(
            self._sides[0], label("×", "muted"), self._sides[1], spacing=4, grow=dict.fromkeys(self._sides, 1)
        )
        self.setLayout(layout := column(head, pair, self._added, spacing=2))
        self._layout, self._names_changed = layout, Changed()

    def show_pairs(self, names: tuple[str, ...], pairs: Pairs) -> None:
        self.setHidden(len(names) < 2)
        if self._names_changed(names):
            for place, side in enumerate(self._sides):
                side.set_entries((name, name) for name in names)
                side.show_value(names[place % len(names)])
        if pairs != self._pairs:
            self._pairs, old = pairs, self._added
            self._added = box(column(*map(self._line, pairs), spacing=0))
            self._layout.replaceWidget(old, self._added)
            old.hide()
            old.deleteLater()
        self._enable_add()

    @property
    def _chosen(self) -> tuple[str, str]:
        return self._sides[0].value or "", self._sides[1].value or ""

    def _line(self, pair: tuple[str, str]) -> QWidget:
        name, others = Readout(), tuple(each for each in self._pairs if each != pair)
        name.setText(" × ".join(pair))
        title = tr("Remove {name}", name=name.text())
        return box(row(name, button(title, title, partial(self._set, others), "quiet", icon="close")))

    def _enable_add(self) -> None:
        chosen = set(self._chosen)
        self._add.setEnabled(len(chosen) == 2 and chosen not in map(set, self._pairs))

    def _set(self, pairs: Pairs) -> None:
        self._workspace.update_settings(interactions=pairs)
