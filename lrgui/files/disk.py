"""What can go wrong with reading any file, in plain words."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lrgui.common.messages import InputError, Message

_SHARING_VIOLATION = 32  # Windows' error number


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """A failure inside comes out as an InputError that names the file."""
    kind = InputError
    try:
        yield
        return
    except InputError as error:
        kind, problem = type(error), error.message
    except FileNotFoundError:
        problem = Message("There is no such file.")
    except OSError as error:
        problem = Message("It cannot be read: {reason}.", reason=error.strerror)
        if is_open_elsewhere(path, error):
            problem = Message("It is open in another program, such as Excel. Close it there and try again.")
    except MemoryError:
        problem = Message("There is not enough memory to read it.")
    named = Message("{file}: {problem}", file=path.name or str(path), problem=problem)
    raise kind(named.template, **named.arguments)


def is_open_elsewhere(path: Path, error: OSError) -> bool:
    """True if `error` came from another program holding the file, as Excel does on Windows.

    There it reads "Permission denied", like a lack of rights. Renaming the file to itself tells them apart.
    """
    if isinstance(error, PermissionError):
        try:
            path.rename(path)
        except OSError as refusal:
            return getattr(refusal, "winerror", None) == _SHARING_VIOLATION
    return False


def checked_size(path: Path, limit: int) -> int:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError("It is a folder. Choose a file inside it.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError("It is a pipe or a device. Save the table to a file first.")
    if not status.st_size:
        raise InputError("The file is empty.")
    if status.st_size > limit:
        raise InputError(
            "The file has {size:,} bytes; the limit is {limit:,}.", size=status.st_size, limit=limit
        )
    return status.st_size
