"""Opens a window: for the command line and for `lrgui.show`."""

import atexit
from functools import partial
from typing import TYPE_CHECKING, Any

from lrgui.app.background import collector
from lrgui.common.messages import Message
from lrgui.files.request import FileRequest
from lrgui.model.data.dataset import Dataset, empty_canvas
from lrgui.model.training.given import refuse_unusable
from lrgui.model.training.settings import Settings
from lrgui.ui.startup.application import start_qt

if TYPE_CHECKING:
    from lrgui.ui.window import MainWindow

_open_windows: set["MainWindow"] = set()  # they must outlive a caller who drops them


def launch(points: Dataset | FileRequest | None, options: dict[str, Any], *, block: bool) -> "MainWindow":
    """Opens a window on these points. `options` holds only the Settings fields that the user named."""
    window = _open(points, options)
    if block:
        from lrgui.ui.startup.event_loop import run_until_closed

        run_until_closed(window)
    return window


@collector.paused()
def _open(points: Dataset | FileRequest | None, options: dict[str, Any]) -> "MainWindow":
    settings = Settings.of(**{"solver": "gd", **options})
    start_qt(needs_display=True)

    from lrgui.app.document.defaults import WINDOW_DEFAULTS, WRONG_LINE
    from lrgui.app.document.source import OWN_POINTS, Generated, Source
    from lrgui.app.workspace import Workspace
    from lrgui.ui.window import MainWindow

    if isinstance(points, FileRequest):
        # Typed weights may not suit the empty canvas that is shown while the file is read.
        workspace = Workspace(empty_canvas(), OWN_POINTS, WINDOW_DEFAULTS)
    else:
        source = Source(Message("Your data")) if points is not None else Generated().source()
        if points is None and "start" not in options and settings.degree == 1:
            settings = settings.updated(start=WRONG_LINE)
        dataset = Generated().make() if points is None else points
        settings.check_fits(dataset)
        dataset = settings.points(dataset.table)
        refuse_unusable(dataset, settings)
        workspace = Workspace(dataset, source, settings)
    window = MainWindow(workspace)
    _open_windows.add(window)
    for signal in (window.closed, window.destroyed):  # a program may delete it without closing it
        signal.connect(partial(_forget, window))
    if isinstance(points, FileRequest):
        window.files.open_request(points, options)
    if not window.preferences.get("has_launched", False):
        window.preferences.set("has_launched", True)
        window.lesson_player.offer(points is None)
    atexit.unregister(_forget_all)
    atexit.register(_forget_all)  # runs before Qt's own handler deletes everything, in no fixed order
    window.show()
    return window


def _forget(window: "MainWindow", *_: object) -> None:
    if window in _open_windows:
        _open_windows.remove(window)
        window.workspace.close()


def _forget_all() -> None:
    for window in list(_open_windows):
        _forget(window)
