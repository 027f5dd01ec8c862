"""One plain message for whatever a library raises on a damaged file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lrgui.common.messages import InputError


@contextmanager
def library_errors(refusal: Callable[[], InputError]) -> Iterator[None]:
    """Raises the refusal for any failure inside, even a Rust panic, which is no Exception."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException:
        raise refusal() from None
