"""Writing files, off the GUI thread, and never over the table that the points came from."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lrgui.app.background.jobs import Task
from lrgui.app.notice import Notice
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.persistence.snapshots import experiment_of
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.files.experiment import saved as experiment


class Saving:
    def __init__(self, workspace: Workspace, preferences: Preferences) -> None:
        self._workspace, self._preferences = workspace, preferences

    def save(self, path: Path, then: Callable[[], object] | None = None) -> None:
        workspace, document = self._workspace, self._workspace.document
        frame, revision = workspace.frame, document.revision

        def done() -> None:
            document.mark_saved(
                revision, frame.source, replace(frame.source, title=path.name, experiment=path)
            )
            workspace.drop_notice("news")  # such as why the last try failed
            workspace.mark_saved(frame)
            self._preferences.remember_file(path)
            if then:
                then()

        self.write(path, lambda task: experiment.save(path, experiment_of(frame), task.progress), done)

    def write(
        self,
        path: Path,
        work: Callable[[Task], object],
        done: Callable[[], object] | None = None,
        afterward: Callable[[], object] | None = None,
    ) -> None:
        """Unless `done` is given, the user is told when the file is there."""
        workspace, request = self._workspace, self._workspace.document.source.request

        def checked(task: Task) -> None:
            if request:
                request.refuse_overwriting(path)
            work(task)

        written = done or (lambda: workspace.tell(Notice((Message("Wrote {file}.", file=str(path)),))))
        workspace.jobs.start(
            checked, lambda _: written(), Message("Writing {file}", file=path.name), afterward
        )
