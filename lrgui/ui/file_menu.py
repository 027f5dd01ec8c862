"""What the File menu's entries do: ask for a name, then hand over to the app layer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Qt, Slot
from PySide6.QtWidgets import QMessageBox, QWidget

from lrgui.app.document.source import Source
from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.persistence.opening import Opening
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.persistence.saving import Saving
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.files import lessons
from lrgui.files.experiment.saved import SUFFIX
from lrgui.files.request import FileRequest
from lrgui.ui.dialogs.paths import ask_to_open, ask_to_save
from lrgui.ui.translation import tr

_OPENABLE = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.arff *.libsvm *.svm *" + SUFFIX


class FileMenu(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, preferences: Preferences, lesson_player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._lesson_player = lesson_player
        self._written_folder: Path | None = None
        self._window, self._workspace, self._preferences = window, workspace, preferences
        self.opening = Opening(workspace, preferences)
        self.saving = Saving(workspace, preferences)
        self.opening.needs_choice.connect(self.choose_columns)

    def open(self) -> None:
        filters = f"{tr('All files')} (*);;{tr('Tables and experiments')} ({_OPENABLE})"
        ask_to_open(self._window, tr("Open"), filters, self.open_path, self._folder())

    def open_lesson(self) -> None:
        filters = f"{tr('Lessons')} (*{lessons.SUFFIX});;{tr('All files')} (*)"
        ask_to_open(self._window, tr("Open a lesson"), filters, self._lesson_player.open, self._folder())

    def open_path(self, path: Path) -> None:
        self.open_request(FileRequest(path))

    def open_request(self, request: FileRequest, options: dict[str, Any] | None = None) -> None:
        if lessons.is_lesson(request.path):
            self._lesson_player.open(request.path)
        else:
            self.opening.open(request, options)

    def take_in(self, data: QMimeData | None) -> None:
        """What was dropped or pasted. Of two files, the smaller holds the labels."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
        with self._workspace.attempt():
            if len(paths) > 2:
                raise InputError(
                    "Drop one table, or a table and its labels, not {count} files.", count=len(paths)
                )
            if paths:
                paths.sort(key=lambda path: -path.stat().st_size if path.exists() else 0)
                self.open_request(FileRequest(paths[0], labels=paths[1] if paths[1:] else None))
            elif data and data.text().strip():
                self.opening.paste(data.text())
            else:
                raise InputError("There is nothing to paste. Copy some cells in a spreadsheet first.")

    @Slot(object, object)
    def choose_columns(self, source: Source, question: Message | None = None) -> None:
        from lrgui.ui.dialogs.importing import ImportDialog

        ImportDialog(self._window, self._workspace.jobs, self.opening, source, question).open()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if path := self._workspace.document.source.experiment:
            self.saving.save(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        self.ask_for_name(
            tr("Save"), {SUFFIX: tr("lrgui experiment")}, "", lambda path: self.saving.save(path, then)
        )

    def ask_for_name(
        self, title: str, kinds: dict[str, str], ending: str, take: Callable[[Path], object]
    ) -> None:
        source = self._workspace.document.source
        stem = Path(source.title).stem if isinstance(source.title, str) else "lrgui"

        def take_and_remember(path: Path) -> None:
            self._written_folder = path.parent
            take(path)

        folder = self._written_folder or self._folder() or Path.cwd()
        ask_to_save(self._window, title, kinds, folder / f"{stem}{ending}", take_and_remember)

    def ask_before_closing(self, close: Callable[[], object]) -> None:
        """About the points on screen, and then about those that a lesson or other data took the place of."""
        document = self._workspace.document

        def save_earlier(bring_back: Callable[[], object]) -> None:
            with self._workspace.attempt():
                bring_back()
            self.save(ask_about_earlier)

        def ask_about_earlier() -> None:
            place = document.replaced_unsaved_place
            if self._lesson_player.holds_unsaved_points:
                save = partial(save_earlier, self._lesson_player.close)
                self._ask(tr("Save the points that you had before the lesson?"), save, close)
            elif place is not None:
                save = partial(save_earlier, partial(document.undo_stack.setIndex, place))
                self._ask(tr("Save the points that you placed before switching to other data?"), save, close)
            else:
                close()

        if document.has_unsaved_points:
            save = partial(self.save, ask_about_earlier)
            self._ask(tr("Save your points before closing?"), save, ask_about_earlier)
        else:
            ask_about_earlier()

    def _ask(self, question: str, save: Callable[[], object], discard: Callable[[], object]) -> None:
        if self._window.findChild(QMessageBox, "unsaved"):
            return
        box = QMessageBox(QMessageBox.Icon.Question, "lrgui", question, parent=self._window)
        box.setObjectName("unsaved")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        kinds = QMessageBox.StandardButton
        for kind, text in (
            (kinds.Save, tr("Save")),
            (kinds.Discard, tr("Discard")),
            (kinds.Cancel, tr("Cancel")),
        ):
            box.addButton(kind).setText(text)
        box.setDefaultButton(kinds.Save)

        def follow(answer: int) -> None:
            box.setObjectName("")
            if answer == kinds.Save:
                save()
            elif answer == kinds.Discard:
                discard()

        box.finished.connect(follow)
        box.open()

    def _folder(self) -> Path | None:
        return next((path.parent for path in self._preferences.recent_files if path.parent.is_dir()), None)
