"""Keeps a spare copy of each piece of unsaved work, and offers back those of a window that never closed.

A copy is an experiment named by its work's id. The window that it belongs to holds a lock beside it.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Slot

from lrgui.app.background.jobs import INLINE_ROWS
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice
from lrgui.app.persistence.experiments import experiment_of, file_stamp, work_from
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.files.experiment import saved as experiment

_DELAY_MILLISECONDS = 1000
# Qt takes over a lock at once if its process is gone, but cannot know that of another machine's process.
# So it also takes over a lock of this age, unless the system says that the lock's file is still held open.
_STALE_LOCK_MILLISECONDS = 30_000


class Recovery(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__()
        self._workspace, self._document, self._folder = workspace, workspace.document, folder
        self._locks: dict[str, QLockFile] = {}  # by id: of this window's copies, and of those that it offers
        self._copied: dict[str, object] = {}  # by id: what `_version_to_copy` gave for the copy
        self._is_writing = False
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._delay.timeout.connect(self._update_copies)
        workspace.frame_changed.connect(self._follow_change)

    def offer_abandoned(self) -> None:
        """Offers one copy, the newest, so that a second window can offer the next."""
        is_first = not self._locks
        paths = self._folder.glob(f"*{experiment.SUFFIX}")
        for path in sorted(paths, key=lambda path: file_stamp(path) or (), reverse=True):
            if path.stem not in self._locks and self._lock(path.stem):
                offers = (
                    (Message("Restore it"), partial(self._restore, path)),
                    (Message("Discard"), partial(self._discard, path)),
                )
                first = Message("lrgui stopped last time with work that was not saved.")
                line = first if is_first else Message("There is also earlier work that was not saved.")
                self._workspace.tell(Notice((line,), offers, topic="recovery"))
                return

    def close(self, *, keep_copies: bool) -> None:
        """Call it after the jobs have ended. A copy that was offered but not restored always stays."""
        self._delay.stop()
        self._is_writing = True  # for good, so that nothing more is started
        kept = self._document.unsaved if keep_copies else []
        try:
            self._write([work for work in kept if self._lock(work.id)])
            self._delete_copies_except(kept)
        finally:
            self._copied.clear()
            while self._locks:
                self._locks.popitem()[1].unlock()

    @Slot()
    def _follow_change(self) -> None:
        if len(self._document.dataset) > INLINE_ROWS and self._outdated():
            self._delay.start()  # wait for a pause, so that a drag does not write megabytes for each frame
        else:
            self._update_copies()

    @Slot()
    def _update_copies(self) -> None:
        if self._is_writing:
            return
        if outdated := [work for work in self._outdated() if self._lock(work.id)]:
            self._is_writing = True
            self._copied |= {work.id: self._version_to_copy(work) for work in outdated}
            self._workspace.jobs.start(partial(self._write, outdated), lambda _: None, afterward=self._go_on)
        else:
            self._delete_copies_except(self._document.unsaved)

    def _go_on(self) -> None:
        self._is_writing = False
        self._follow_change()

    def _outdated(self) -> list[Work]:
        unsaved = self._document.unsaved
        return [work for work in unsaved if self._copied.get(work.id) != self._version_to_copy(work)]

    def _version_to_copy(self, work: Work) -> object:
        """A run that is under way grows with each frame, so its steps are copied only once it has stopped."""
        playback = self._workspace.runs.playback
        is_growing = work.id == self._document.work_id and (playback.is_playing or playback.is_seeking)
        return (work.revision, work.settings) if is_growing else work.version

    def _write(self, works: list[Work]) -> None:
        try:
            for work in works:
                experiment.save(self._path(work.id), experiment_of(work))
        except InputError as error:
            raise InputError(
                "No spare copy of your work could be kept, so save it. {problem}", problem=error.message
            ) from None

    def _delete_copies_except(self, kept: list[Work]) -> None:
        for work_id in self._copied.keys() - {work.id for work in kept}:
            del self._copied[work_id]
            self._delete(work_id)

    def _restore(self, path: Path) -> None:
        def read() -> Work:
            work = work_from(experiment.load(path), Message("Recovered work"), path.parent)
            return replace(work, id=path.stem)  # so that the file goes on as its spare copy

        def take(work: Work) -> None:
            with self._workspace.attempt():
                self._document.replace_work(work)
                self._copied[work.id] = work.version

        self._workspace.jobs.start(read, take, afterward=self.offer_abandoned)

    def _discard(self, path: Path) -> None:
        self._delete(path.stem)
        self.offer_abandoned()

    def _path(self, work_id: str) -> Path:
        return self._folder / f"{work_id}{experiment.SUFFIX}"

    def _lock(self, work_id: str) -> bool:
        """Whether this window holds the lock of that copy, which it takes if it can."""
        if work_id not in self._locks:
            with suppress(OSError):  # a read-only home must not make every click an error
                self._folder.mkdir(parents=True, exist_ok=True)
            lock = QLockFile(str(self._path(work_id).with_suffix(".lock")))
            lock.setStaleLockTime(_STALE_LOCK_MILLISECONDS)
            if lock.tryLock(0):
                self._locks[work_id] = lock
        return work_id in self._locks

    def _delete(self, work_id: str) -> None:
        with suppress(OSError):  # at worst, the next launch offers it
            self._path(work_id).unlink()
        self._locks.pop(work_id).unlock()
