"""File dialogs. They do not block, so a run plays on behind them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from lrgui.ui.dialogs.question import Button, ask
from lrgui.ui.translation import tr

Take = Callable[[Path], object]

# Whoever types one of these means it as the file's ending. Anything else after a dot is part of the name.
_USUAL_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".xlsx", ".jpg", ".jpeg", ".bmp", ".gif", ".eps")


def ask_to_open(parent: QWidget, title: str, filters: str, take: Take, folder: Path | None = None) -> None:
    dialog = _dialog(parent, title, take, folder)
    dialog.setNameFilter(filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, kinds: dict[str, str], suggestion: Path, take: Callable[[Path, str], object]
) -> None:
    """`kinds` has each kind's suffix, by its name. `take` gets a path with a suffix, and the chosen kind."""
    names = {f"{name} (*{suffix})": name for name, suffix in kinds.items()}
    suffixes = {entry: kinds[name] for entry, name in names.items()}

    def take_with_suffix(path: Path) -> None:
        """Qt's default suffix is not added to a name with a dot in it, such as week.3."""
        kind = names[dialog.selectedNameFilter()]
        if path.suffix.lower() in (*kinds.values(), *_USUAL_SUFFIXES):
            take(path, kind)
            return
        whole = path.with_name(f"{path.name.rstrip('.')}.{dialog.defaultSuffix()}")
        if whole.exists():
            question = tr("{file} already exists. Replace it?", file=whole.name)
            ask(parent, "replace", question, {Button.Yes: (tr("Replace"), lambda: take(whole, kind))})
        else:
            take(whole, kind)

    dialog = _dialog(parent, title, take_with_suffix, suggestion.parent)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(first := next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(suggestion.name + (first if set(kinds.values()) == {first} else ""))
    dialog.open()


def _dialog(parent: QWidget, title: str, take: Take, folder: Path | None) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
    dialog.accepted.connect(lambda: take(Path(dialog.selectedFiles()[0])))
    return dialog
