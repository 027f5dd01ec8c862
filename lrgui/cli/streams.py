"""Standard output and error: safe to print any name to, with warnings and a line of progress."""

import io
import os
import sys
from collections.abc import Callable

from lrgui.model.training.recording import Recording


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # it was closed, or the program has no console
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its code page, which may have no Chinese.
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="backslashreplace")


def warn(*lines: object) -> None:
    """Prints each on standard error, but for None."""
    for line in lines:
        if line is not None:
            print(line, file=sys.stderr)


def progress_line() -> Callable[[Recording], None] | None:
    """Only for a person at a terminal."""
    return _show if sys.stderr.isatty() else None


def _show(recording: Recording) -> None:
    """The last line is wiped with spaces, because Windows' console prints escape codes as they are."""
    line = f"iteration {recording.last:,} of {recording.settings.iterations:,} (Ctrl+C stops)"
    print(" " * len(line) if recording.is_finished else line, end="\r", file=sys.stderr, flush=True)
