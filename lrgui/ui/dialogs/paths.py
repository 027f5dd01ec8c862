"""File dialogs. They do not block, so a run plays on behind them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

Take = Callable[[Path], object]


def ask_to_open(parent: QWidget, title: str, filters: str, take: Take, folder: Path | None = None) -> None:
    dialog = _dialog(parent, title, take, folder)
    dialog.setNameFilter(filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(parent: QWidget, title: str, kinds: dict[str, str], suggestion: Path, take: Take) -> None:
    """`kinds` names each suffix on offer. The suffix of the chosen kind is added to a name that has none."""
    dialog = _dialog(parent, title, take, suggestion.parent)
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(suggestion.name + (next(iter(kinds)) if len(kinds) == 1 else ""))
    dialog.open()


def _dialog(parent: QWidget, title: str, take: Take, folder: Path | None) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: take(Path(dialog.selectedFiles()[0])))
    return dialog
