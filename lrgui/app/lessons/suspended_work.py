"""Holds the user's work while a lesson has the window. Their points lie in the undo stack meanwhile."""

from lrgui.app.document.source import OWN_POINTS, Source
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message

LESSON_POINTS = Source(Message("Lesson points"))


class SuspendedWork:
    def __init__(self, workspace: Workspace) -> None:
        document = workspace.document
        self._workspace, self._document = workspace, document
        self._frame, self._place = workspace.frame, document.undo_stack.index()
        self.is_unsaved = document.has_unsaved_points
        self._saved_revision = None if self.is_unsaved else document.revision
        if self._frame.is_live:
            workspace.runs.set_live(False)  # brings out the compared runs, which no frame shows meanwhile
        self._compared = workspace.runs.recorder.runs[1:]

    @property
    def is_back(self) -> bool:
        return self._document.dataset is self._frame.dataset

    def excuse_lesson_points(self) -> None:
        """Counted as saved, they raise no question on quitting and never replace the user's spare copy."""
        source = self._document.source
        if source.generated or source is OWN_POINTS or source is LESSON_POINTS:
            self._mark_saved(self._document.revision)

    def bring_points_back(self) -> None:
        document, frame = self._document, self._frame
        if document.has_unsaved_points:  # brought in during the lesson; they stay one undo away
            document.replace_points(frame.dataset, frame.source, unsaved=self.is_unsaved)
        else:
            document.undo_stack.setIndex(self._place)

    def restore_the_rest(self) -> None:
        """Call it once the points are back."""
        workspace, runs, frame = self._workspace, self._workspace.runs, self._frame
        self._mark_saved(self._saved_revision)
        self._document.set_settings(frame.settings)
        workspace.update_view(**vars(frame.view))
        runs.set_speed(frame.speed)
        if frame.recording and not frame.is_live:
            runs.restore(frame.recording, frame.compared_runs, frame.cursor)
        else:
            runs.set_live(False)
            runs.keep_compared(self._compared)
            runs.set_live(frame.is_live)
        runs.previous_loss = frame.previous_loss

    def _mark_saved(self, revision: object | None) -> None:
        source = self._document.source
        self._document.mark_saved(revision, source, source)
