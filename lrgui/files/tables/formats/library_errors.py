"""One plain message for whatever a library raises on a damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager

from lrgui.common.messages import InputError, Message


@contextmanager
def library_errors(problem: Message) -> Iterator[None]:
    """A damaged file can raise nearly anything, even a Rust panic, which is no Exception."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException:
        raise InputError(problem.template, **problem.arguments) from None
