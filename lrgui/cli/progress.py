"""A line of progress, for a person at a terminal."""

import sys
from collections.abc import Callable

from lrgui.model.training.recording import Recording


def progress_line() -> Callable[[Recording], None] | None:
    return _show if sys.stderr.isatty() else None


def _show(recording: Recording) -> None:
    """The last line is wiped with spaces, because Windows' console prints escape codes as they are."""
    line = f"iteration {recording.last:,} of {recording.settings.iterations:,} (Ctrl+C stops)"
    print(" " * len(line) if recording.is_finished else line, end="\r", file=sys.stderr, flush=True)
