"""A line of progress, for a person at a terminal."""

import sys
from collections.abc import Callable

from lrgui.model.training.recording import Recording


def progress_line() -> Callable[[Recording], None] | None:
    return _show if sys.stderr.isatty() else None


def _show(recording: Recording) -> None:
    line = f"iteration {recording.last:,} of {recording.settings.iterations:,} (Ctrl+C stops)"
    print("\r\033[K" + ("" if recording.is_finished else line), end="", file=sys.stderr, flush=True)
