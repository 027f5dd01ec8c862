"""Long work is done in blocks, so that it can show its progress and be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], object]  # called often with the fraction that is done; it may raise to cancel

BLOCK_ROWS = 10_000  # stays in the cache, and below the size at which BLAS starts threads

_check: ContextVar[Callable[[], object] | None] = ContextVar("check", default=None)


@contextmanager
def cancellable(check: Callable[[], object]) -> Iterator[None]:
    """Work done inside calls `check` often, which may raise to cancel it."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_cancelled() -> None:
    if check := _check.get():
        check()


def no_progress(fraction: float) -> None:
    """The Progress of work that nobody watches."""


def blocks(rows: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    for start in range(0, rows, size):
        check_cancelled()
        yield slice(start, start + size)
