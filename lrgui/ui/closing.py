"""What comes before the window closes: files being written are finished, and unsaved work is asked about."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QWidget

from lrgui.app.notice import Notice
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.ui.dialogs.question import Answers, Button, ask
from lrgui.ui.file_menu import FileMenu
from lrgui.ui.translation import tr

_TOPIC = "closing"


class Closing(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, files: FileMenu, close_now: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._files, self._close_now = window, workspace, files, close_now
        workspace.jobs.finished.connect(self._go_on_once_written)
        workspace.jobs.failed.connect(self._stay_open)

    @property
    def would_lose_something(self) -> bool:
        self._files.saving.forget_lost_saves()
        return bool(self._workspace.jobs.outputs or self._workspace.document.unsaved)

    def begin(self) -> None:
        """Starts closing. It ends in `close_now`, unless the user cancels or a file cannot be written."""
        self._workspace.runs.pause()
        if outputs := self._workspace.jobs.outputs:
            line = Message("lrgui will quit once {file} is written.", file=outputs[0].name)
            offers = (Message("Stop writing and quit"), self._ask), (Message("Stay open"), self._stay_open)
            self._workspace.tell(Notice((line,), offers, topic=_TOPIC))
        else:
            self._ask()

    @Slot()
    def _go_on_once_written(self) -> None:
        """Goes on closing after the last file, unless the user has dismissed the notice."""
        workspace = self._workspace
        if not workspace.jobs.outputs and any(notice.topic == _TOPIC for notice in workspace.frame.notices):
            workspace.drop_notice(_TOPIC)
            self._ask()

    @Slot()
    def _stay_open(self) -> None:
        self._workspace.drop_notice(_TOPIC)

    def _ask(self, answered: frozenset[str] = frozenset()) -> None:
        """Asks about each unsaved work in turn. `answered` holds the ids of those that are dealt with."""
        document = self._workspace.document
        remaining = [work for work in document.unsaved if work.id not in answered]
        if not remaining:
            self._close_now()
            return
        work = remaining[0]
        ask_about_next = partial(self._ask, answered | {work.id})
        answers: Answers = {
            Button.Save: (tr("Save"), partial(self._files.save, work, ask_about_next)),
            Button.Discard: (tr("Discard"), ask_about_next),
        }
        if len(remaining) > 1:
            answers[Button.NoToAll] = tr("Discard all {count}", count=len(remaining)), self._close_now
        title = document.title_of(work)
        question = (
            tr("Save your work on “{title}” before closing?", title=title)
            if work.id == document.work_id
            else tr(
                "Save your earlier work on “{title}”, with {count:,} points? Other data took its place.",
                title=title,
                count=len(work.dataset),
            )
        )
        ask(self._window, "unsaved", question, answers)
