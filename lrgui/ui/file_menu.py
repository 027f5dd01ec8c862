"""What the File menu's entries do: ask for a name, then hand over to the app layer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Slot
from PySide6.QtWidgets import QWidget

from lrgui.app.document.source import Source
from lrgui.app.document.work import Work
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
from lrgui.ui.dialogs.question import Answers, Button, ask
from lrgui.ui.translation import tr

_OPENABLE = (
    "*.csv *.tsv *.txt *.dat *.data *.tab *.xlsx *.xls *.ods *.arff *.libsvm *.svm "
    f"*.sav *.zsav *.por *.dta *.mat *{SUFFIX}"
)


class FileMenu(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, preferences: Preferences, lesson_player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._lesson_player = lesson_player
        self._written_folder: Path | None = None
        self.window, self._workspace, self._preferences = window, workspace, preferences
        self.opening = Opening(workspace, preferences)
        self.saving = Saving(workspace, preferences)
        self.opening.needs_choice.connect(self.choose_columns)

    def open(self) -> None:
        self.ask_for_table(tr("Open"), self.open_path)

    def test(self) -> None:
        self.ask_for_table(tr("Test on another file…"), self.opening.test_on)

    def ask_for_table(self, title: str, take: Callable[[Path], object]) -> None:
        filters = f"{tr('All files')} (*);;{tr('Tables and experiments')} ({_OPENABLE})"
        ask_to_open(self.window, title, filters, take, self._folder())

    def open_lesson(self) -> None:
        filters = f"{tr('Lessons')} (*{lessons.SUFFIX});;{tr('All files')} (*)"
        ask_to_open(self.window, tr("Open a lesson"), filters, self._lesson_player.open, self._folder())

    def open_path(self, path: Path) -> None:
        self.open_request(FileRequest(path))

    def open_request(self, request: FileRequest, options: dict[str, Any] | None = None) -> None:
        if lessons.is_lesson(request.path):
            self._lesson_player.open(request.path)
        else:
            self.opening.open(request, options)

    def take_in(self, data: QMimeData | None) -> None:
        """Opens what was dropped or pasted. Of two files, the smaller holds the labels."""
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

        ImportDialog(self.window, self._workspace.jobs, self.opening, source, question).open()

    def save(self, work: Work | None = None, then: Callable[[], object] | None = None) -> None:
        """Saves `work`, by default that on screen. `then` is called if that succeeds."""
        document = self._workspace.document
        file = document.file_of(work or document.work)
        if file is None:
            self.save_as(work, then)
        elif self.saving.was_changed_elsewhere(file):
            question = tr(
                "{file} was changed by another window or program. Saving over it would lose those changes.",
                file=file.path.name,
            )
            answers: Answers = {
                Button.Save: (tr("Save as…"), partial(self.save_as, work, then)),
                Button.Discard: (tr("Save over it"), partial(self.saving.save, file.path, work, then)),
            }
            ask(self.window, "changed_elsewhere", question, answers)
        else:
            self.saving.save(file.path, work, then)

    def save_as(self, work: Work | None = None, then: Callable[[], object] | None = None) -> None:
        take = partial(self.saving.save, work=work, then=then)
        self.ask_for_name(tr("Save"), {tr("lrgui experiment"): SUFFIX}, "", take, work)

    def ask_for_name(
        self,
        title: str,
        kinds: dict[str, str],
        ending: str,
        take: Callable[[Path], object],
        work: Work | None = None,
    ) -> None:
        """Asks where to write. It suggests the name of `work` (or that on screen), then `ending`."""
        document = self._workspace.document
        name = document.title_of(work or document.work)
        stem = Path(name).stem if isinstance(name, str) else "lrgui"

        def take_and_remember(path: Path, kind: str) -> None:
            self._written_folder = path.parent
            take(path)

        folder = self._written_folder or self._folder() or Path.cwd()
        ask_to_save(self.window, title, kinds, folder / f"{stem}{ending}", take_and_remember)

    def _folder(self) -> Path | None:
        return next((path.parent for path in self._preferences.recent_files if path.parent.is_dir()), None)
