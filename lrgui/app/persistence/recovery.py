"""Keeps a copy of unsaved points, and offers back those of a window that never closed.

Each window has a file and a lock. A lock whose process is gone marks a file as abandoned.
"""

import uuid
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Slot

from lrgui.app.background.jobs import INLINE_ROWS, Latest, Task
from lrgui.app.document.source import Source
from lrgui.app.notice import Notice
from lrgui.app.persistence import snapshots
from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.files.experiment import saved as experiment

_LARGE_DELAY_MILLISECONDS = 1000  # so that a drag does not write megabytes for each frame


class Recovery(QObject):
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__()
        self._workspace, self._folder = workspace, folder
        self._path = folder / f"{uuid.uuid4().hex}{experiment.SUFFIX}"
        self._lock = _lock_for(self._path)
        self._claimed: list[tuple[Path, QLockFile]] = []  # abandoned files that this window offers
        self._superseded: list[Path] = []  # restored ones, deleted once this window has its own copy
        self._kept_revision: object | None = None
        self._writing: Latest[list[Path]] = Latest(workspace.jobs, self, self._forget)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._keep)
        workspace.document.points_edited.connect(self._follow)
        workspace.document.points_replaced.connect(self._follow)
        workspace.document.saved.connect(self._follow)

    def offer_abandoned(self) -> None:
        """One at a time, so that a second window can offer the next."""
        for path in sorted(self._folder.glob(f"*{experiment.SUFFIX}")):
            if path != self._path and (lock := _lock_for(path)).tryLock(0):
                self._claimed.append((path, lock))
                offers = (
                    (Message("Restore them"), partial(self._restore, path)),
                    (Message("Discard"), partial(self._discard, path)),
                )
                line = Message("lrgui stopped last time with points that were not saved.")
                self._workspace.tell(Notice((line,), offers, topic="recovery"))
                return

    def close(self, *, keep_copy: bool) -> None:
        """Call it after the jobs have ended."""
        self._delay.stop()
        document = self._workspace.document
        if keep_copy and document.has_unsaved_points and self._hold_lock():
            _write(self._path, self._copy(), self._superseded, Task())
        elif self._lock.isLocked() and not (keep_copy and document.replaced_unsaved_place is not None):
            for path in (self._path, *self._superseded):
                path.unlink(missing_ok=True)
        for lock in (self._lock, *(lock for _, lock in self._claimed)):
            lock.unlock()

    @Slot()
    def _follow(self) -> None:
        if len(self._workspace.document.dataset) <= INLINE_ROWS:
            self._keep()
        else:
            self._delay.start(_LARGE_DELAY_MILLISECONDS)

    @Slot()
    def _keep(self) -> None:
        """Points that were replaced but never saved keep their copy, as they do their undo step."""
        document, path = self._workspace.document, self._path
        if document.has_unsaved_points and self._hold_lock():
            self._kept_revision = document.revision
            self._writing.request(partial(_write, path, self._copy(), list(self._superseded)))
        elif self._kept_revision is not None and document.is_saved(self._kept_revision):
            self._kept_revision = None
            self._writing.request(partial(_write, path, None, list(self._superseded)))

    def _copy(self) -> experiment.Experiment:
        document, view = self._workspace.document, self._workspace.view
        return experiment.Experiment(document.dataset, document.settings, window={"view": view.to_saved()})

    def _hold_lock(self) -> bool:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return False  # a read-only home must not make every click an error
        return self._lock.isLocked() or self._lock.tryLock(0)

    def _forget(self, deleted: list[Path]) -> None:
        self._superseded = [path for path in self._superseded if path not in deleted]

    def _restore(self, path: Path) -> None:
        def done(saved: experiment.Experiment) -> None:
            self._superseded.append(path)
            snapshots.restore(self._workspace, saved, Source(Message("Recovered points")), unsaved=True)

        self._workspace.jobs.start(
            lambda task: experiment.load(path, task.progress), done, afterward=self.offer_abandoned
        )

    def _discard(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self.offer_abandoned()


def _write(path: Path, copy: experiment.Experiment | None, superseded: list[Path], task: Task) -> list[Path]:
    try:
        if copy:
            experiment.save(path, copy, task.progress)
    except InputError as error:
        raise InputError(
            "No spare copy of your points could be kept, so save them. {problem}", problem=error.message
        ) from None
    for each in superseded if copy else (path, *superseded):
        each.unlink(missing_ok=True)
    return superseded


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old
    return lock
