"""Long work is done in blocks, so that it can show its progress and be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

Progress = Callable[[float], object]  # takes the fraction that is done

BLOCK_ROWS = 10_000  # stays in the cache, and below the size at which BLAS starts threads

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)
_progress: ContextVar[Progress] = ContextVar("progress", default=lambda fraction: None)


def cancellable(check: Callable[[], object]) -> AbstractContextManager[None]:
    """Work done inside calls `check` often, which may raise to cancel it."""
    return _set(_check, check)


def reporting_to(progress: Progress) -> AbstractContextManager[None]:
    """Work done inside tells `progress` how far it has come."""
    return _set(_progress, progress)


def part_of_progress(start: float, end: float) -> AbstractContextManager[None]:
    """Work done inside reports 0 to 1, which stands for `start` to `end` of the whole."""
    whole = _progress.get()
    return reporting_to(lambda fraction: whole(start + fraction * (end - start)))


def check_cancelled() -> None:
    _check.get()()


def report_progress(fraction: float) -> None:
    """Says how much of the work is done, and checks for a cancel."""
    _progress.get()(fraction)
    check_cancelled()


def blocks(rows: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    for start in range(0, rows, size):
        check_cancelled()
        yield slice(start, start + size)


@contextmanager
def _set(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
