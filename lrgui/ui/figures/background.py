"""Making figures beside a live window: painting on the GUI thread in short pieces, all else in the pool."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtGui import QImage

from lrgui.app.background.jobs import Task
from lrgui.app.frame import Frame
from lrgui.app.persistence.saving import Saving
from lrgui.app.workspace import Workspace
from lrgui.common.messages import Message
from lrgui.ui.figures import animation, stills
from lrgui.ui.figures.figure import LAYOUTS, Figure, FigureData, Resumable

_AHEAD = 4  # pictures that wait for the encoder


def draw(
    workspace: Workspace, view: str, suffix: str, use: Callable[[Any], object], output: Path | None = None
) -> None:
    """Draws the present frame and hands it to `use`. `output` is the file that it is for, if any."""
    frame, layout, title = workspace.frame, LAYOUTS[view], Message("Drawing")

    def painting(prepared: FigureData) -> Resumable[None]:
        with Figure(layout, prepared) as figure:
            use((yield from stills.drawn(figure, frame, suffix)))

    def resume(work: Resumable[None]) -> None:
        with suppress(StopIteration):
            next(work)
            workspace.jobs.start(lambda task: work, resume, output=output)  # back through the event loop

    def begin(prepared: FigureData) -> None:
        work = painting(prepared)
        workspace.jobs.closed.connect(lambda: work.close())  # frees the plots while Qt is still there
        resume(work)

    workspace.jobs.start(lambda task: FigureData.of(frame, layout), begin, title, output=output)


class AnimationExport(QObject):
    def __init__(self, workspace: Workspace, saving: Saving, frame: Frame, path: Path) -> None:
        super().__init__(workspace)
        self._jobs, self._saving, self._path = workspace.jobs, saving, path
        self._queue: Queue[QImage | None] = Queue()
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._paint_next)

        def prepare(task: Task) -> tuple[Frame, FigureData]:
            return animation.played_out(frame, task.progress), FigureData.of(frame, LAYOUTS["run"])

        workspace.jobs.start(
            prepare, lambda ready: self._begin(*ready), Message("Finishing the run"), output=path
        )

    def _begin(self, frame: Frame, prepared: FigureData) -> None:
        self._figure = Figure(LAYOUTS["run"], prepared)
        self._images = animation.images(self._figure, frame)
        self._timer.start()
        self._jobs.closed.connect(self._end)
        path = self._path
        self._saving.write(
            path,
            lambda task: animation.write(path, self._received(task), frame, task.progress),
            afterward=self._end,
        )

    @Slot()
    def _paint_next(self) -> None:
        if self._queue.qsize() < _AHEAD:
            image = next(self._images, None)
            self._queue.put(image)
            if image is None:
                self._timer.stop()

    def _received(self, task: Task) -> Iterator[QImage]:
        while True:
            task.poll()
            with suppress(Empty):
                if (image := self._queue.get(timeout=0.02)) is None:
                    return
                yield image

    @Slot()
    def _end(self) -> None:
        self._timer.stop()
        self._figure.close()
        self.deleteLater()
