"""Writing a file so that a full disk, a cancel or a kill leaves the old one whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lrgui.common.messages import InputError
from lrgui.files.disk import is_open_elsewhere


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once the block has ended well."""
    try:
        target = Path(os.path.realpath(path))
        mode = _mode_to_keep(target, path.name or str(path))
        draft = target.with_name(f".lrgui-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if mode is not None:
                    with suppress(OSError):  # a USB stick has no permissions to set
                        draft.chmod(mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if is_open_elsewhere(path, error):
            raise InputError(
                "{file} is open in another program, such as Excel. Close it there, or choose another name.",
                file=path.name,
            ) from error
        reason = error.strerror or str(error)
        raise InputError("{file} cannot be written: {reason}.", file=path.name, reason=reason) from error


def _mode_to_keep(target: Path, name: str) -> int | None:
    """The permissions of the file that is there. A rename would go past them, so they are checked here."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise InputError("{file} is a folder or a device. Choose another name.", file=name)
    if not (mode & 0o222 and os.access(target, os.W_OK)):
        raise InputError("{file} is read-only. Choose another name.", file=name)
    return stat.S_IMODE(mode)
