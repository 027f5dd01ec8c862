"""How long work lets itself be cancelled."""

from collections.abc import Callable, Iterator

Poll = Callable[[], object]  # called often during long work; it may raise to cancel

BLOCK_ROWS = 10_000  # stays in the cache, and below the size at which BLAS starts threads


def keep_going() -> None:
    """The Poll of work that nobody cancels."""


def blocks(rows: int, poll: Poll, size: int = BLOCK_ROWS) -> Iterator[slice]:
    for start in range(0, rows, size):
        poll()
        yield slice(start, start + size)
