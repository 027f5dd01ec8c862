"""The dialog that renames the features, the label and the classes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lrgui.app.renaming import renamed
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError
from lrgui.ui.dialogs.dialog import Dialog
from lrgui.ui.plots.markers import class_icon
from lrgui.ui.translation import tr, words
from lrgui.ui.widgets.controls import button
from lrgui.ui.widgets.focus_policy import control
from lrgui.ui.widgets.layout import STRETCH, Scroller, column, label, row


class NamesDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "names", tr("Names"))
        self._workspace = workspace
        self._dataset = dataset = workspace.document.dataset
        self._names = [*dataset.feature_names, dataset.label_name, *dataset.class_names]
        self._fields = [
            control(QLineEdit(name), name, tr("A new name for {name}", name=name)) for name in self._names
        ]
        *features, label_field = self._fields[: dataset.feature_count + 1]
        classes = self._fields[dataset.feature_count + 1 :]
        for place, field in enumerate(classes):
            field.addAction(class_icon(place), QLineEdit.ActionPosition.LeadingPosition)
        groups = {tr("Features"): features, tr("Label"): [label_field], tr("Classes"): classes}
        parts = (part for title, fields in groups.items() for part in (label(title, "muted"), *fields))
        scroll = Scroller()
        scroll.fill(column(*parts, STRETCH, spacing=4))
        self._problem = label(wrap=True)
        rename = button(
            tr("Rename"), tr("Use these names everywhere. The run stays."), self.accept, "primary"
        )
        buttons = row(STRETCH, button(tr("Cancel"), tr("Keep the names"), self.reject), rename)
        self.setLayout(column(scroll, self._problem, buttons, grow=scroll, margins=(14, 12, 14, 12)))
        rename.setDefault(True)
        self.resize(320, min(160 + 32 * len(self._fields), 500))

    def accept(self) -> None:
        document, count = self._workspace.document, self._dataset.feature_count + 1
        names = [
            field.text().strip() if field.isModified() else name
            for field, name in zip(self._fields, self._names, strict=True)
        ]
        try:
            if names != self._names and document.dataset is self._dataset:
                document.revise(renamed(document.work, names[:count], names[count:]))
        except InputError as error:
            self._problem.setText(words(error.message))
        else:
            super().accept()
