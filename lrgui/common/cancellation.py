"""Long work is done in blocks, so that it can show its progress and be cancelled."""

from collections.abc import Callable, Iterator

Poll = Callable[[], object]  # called often during long work; it may raise to cancel
Progress = Callable[[float], object]  # the same, with the fraction that is done

BLOCK_ROWS = 10_000  # stays in the cache, and below the size at which BLAS starts threads


def keep_going() -> None:
    """The Poll of work that nobody cancels."""


def no_progress(fraction: float) -> None:
    """The Progress of work that nobody watches."""


def blocks(rows: int, poll: Poll, size: int = BLOCK_ROWS) -> Iterator[slice]:
    for start in range(0, rows, size):
        poll()
        yield slice(start, start + size)
