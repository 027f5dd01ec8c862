"""Making figures beside a live window: painting on the GUI thread in short pieces, all else in the pool."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtGui import QImage

from lrgui.app.frame import Frame
from lrgui.app.persistence.saving import Saving
from lrgui.app.workspace import Workspace
from lrgui.common.cancellation import check_cancelled
from lrgui.common.messages import Message
from lrgui.ui.figures import animation, stills
from lrgui.ui.figures.figure import Figure, Resumable

T = TypeVar("T")

_AHEAD = 4  # pictures that wait for the encoder


def draw(
    workspace: Workspace, view: str, suffix: str, use: Callable[[Any], object], output: Path | None = None
) -> None:
    """Draws the present frame and hands it to `use`. `output` is the file that it is for, if any."""
    frame = workspace.frame

    def painting(figure: Figure) -> Resumable[QImage | bytes]:
        with closing(figure):
            return (yield from stills.drawn(figure, suffix))

    paint(workspace, lambda: painting(Figure(view, frame)), use, output)


def paint(
    workspace: Workspace, prepare: Callable[[], Resumable[T]], use: Callable[[T], object], output: Path | None
) -> None:
    """`prepare` does the slow part in a job, and returns the painting, which has yet to begin."""

    def resume(work: Resumable[T]) -> None:
        try:
            next(work)
        except StopIteration as end:
            use(end.value)
        else:
            workspace.jobs.start(lambda: work, resume, output=output)  # back through the event loop

    def begin(work: Resumable[T]) -> None:
        workspace.jobs.closed.connect(lambda: work.close())  # frees the plots while Qt is still there
        resume(work)

    workspace.jobs.start(prepare, begin, Message("Drawing"), output=output)


class AnimationExport(QObject):
    """Paints a GIF's pictures on the GUI thread, and queues them for a job that encodes them."""

    def __init__(self, workspace: Workspace, saving: Saving, frame: Frame, path: Path) -> None:
        super().__init__(workspace)
        self._jobs, self._saving, self._path = workspace.jobs, saving, path
        self._queue: Queue[QImage | None] = Queue()
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._paint_next)

        def prepare() -> Figure:
            return Figure("run", animation.played_out(frame))

        workspace.jobs.start(prepare, self._begin, Message("Finishing the run"), output=path)

    def _begin(self, figure: Figure) -> None:
        self._figure, self._images = figure, animation.images(figure)
        self._timer.start()
        self._jobs.closed.connect(self._end)
        path, frame = self._path, figure.frame

        def write() -> None:
            animation.write(path, self._received(), frame)

        self._saving.write(path, write, afterward=self._end)

    @Slot()
    def _paint_next(self) -> None:
        if self._queue.qsize() < _AHEAD:
            image = next(self._images, None)
            self._queue.put(image)
            if image is None:
                self._timer.stop()

    def _received(self) -> Iterator[QImage]:
        while True:
            check_cancelled()
            with suppress(Empty):
                if (image := self._queue.get(timeout=0.02)) is None:
                    return
                yield image

    @Slot()
    def _end(self) -> None:
        self._timer.stop()
        self._figure.close()
        self.deleteLater()
