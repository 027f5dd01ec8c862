"""Writing the user's files off the GUI thread, and never over something that they would miss."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lrgui.app.document.document import SavedFile
from lrgui.app.document.source import Source
from lrgui.app.document.work import Work
from lrgui.app.notice import Notice
from lrgui.app.persistence.experiments import experiment_of, file_stamp
from lrgui.app.persistence.preferences import Preferences
from lrgui.app.training.pending_run import PendingRun
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.common.wording import listing
from lrgui.files.experiment import saved as experiment
from lrgui.files.request import FileRequest
from lrgui.model.data.dataset import Dataset
from lrgui.model.formula.expression import names_in

Callback = Callable[[], object]


class Saving:
    def __init__(self, workspace: Workspace, preferences: Preferences) -> None:
        self._workspace, self._preferences = workspace, preferences
        self._saves: list[Callback] = []  # one at a time, so that an earlier save cannot finish last

    def was_changed_elsewhere(self, file: SavedFile) -> bool:
        """Whether another window or program has written the file since this one saved or opened it."""
        return not self._saves and file_stamp(file.path) not in (None, file.stamp)

    def forget_lost_saves(self) -> None:
        """A file that was deleted or written over no longer keeps its work safe."""
        if not self._saves:
            self._workspace.document.forget_saves(lambda file: file_stamp(file.path) != file.stamp)

    def save(self, path: Path, work: Work | None = None, then: Callback | None = None) -> None:
        """Saves `work`, by default that on screen, as an experiment. `then` is called if that succeeds."""
        workspace = self._workspace
        work = work or workspace.document.work

        def write() -> object:
            experiment.save(path, experiment_of(_with_run_begun(work)))
            return file_stamp(path)

        def done(stamp: object) -> None:
            workspace.drop_notice("news")  # such as why the last try failed
            before, unticked = workspace.document.file_of(work), _unticked_columns(work.dataset)
            if unticked and (before is None or before.path != path):  # people pass experiments around
                line = Message(
                    "{file} also holds the unticked columns: {columns}. "
                    "To keep one out, mark it Unused in Choose columns.",
                    file=path.name,
                    columns=listing(unticked),
                )
                workspace.tell(Notice((line,)))
            workspace.document.mark_saved(work, path, stamp)
            self._preferences.remember_file(path)
            if then:
                then()

        self._saves.append(partial(self._start, path, work.source, write, done, self._start_next_save))
        if len(self._saves) == 1:
            self._saves[0]()

    def write(self, path: Path, write: Callable[[], object], afterward: Callback | None = None) -> None:
        """Exports something of the work on screen and says so, with any notes that `write` returns."""

        def done(notes: object) -> None:
            wrote = Message("Wrote {file}.", file=str(path))
            self._workspace.tell(Notice((wrote, *notes) if isinstance(notes, list) else (wrote,)))

        self._start(path, self._workspace.document.source, write, done, afterward)

    def _start(
        self,
        path: Path,
        source: Source,
        write: Callable[[], object],
        done: Callable[[object], object],
        afterward: Callback | None,
    ) -> None:
        def check_and_write() -> object:
            for table in source.tables:
                FileRequest(table).refuse_overwriting(path)
            return write()

        title = Message("Writing {file}", file=path.name)
        self._workspace.jobs.start(check_and_write, done, title, afterward, output=path)

    def _start_next_save(self) -> None:
        del self._saves[0]
        if self._saves:
            self._saves[0]()


def _unticked_columns(dataset: Dataset) -> list[str]:
    used = {*dataset.formula.feature_names, *names_in(dataset.formula.outcome), dataset.table.counts}
    return [name for name in dataset.table.names if name not in used]


def _with_run_begun(work: Work) -> Work:
    """Just after an edit, the boundary that training goes on from is not yet in a recording."""
    run = work.runs.main
    if isinstance(run, PendingRun) and run.carried:
        return replace(work, runs=replace(work.runs, main=run.begin()))
    return work
