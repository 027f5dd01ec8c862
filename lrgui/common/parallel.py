"""Work on several cores."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """A thread for each part. They are made anew each time, since a lasting pool would not survive a fork."""
    if len(parts) == 1:
        return [work(parts[0])]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(parts) - 1) as pool:
        # The context carries NumPy's error state.
        others = [pool.submit(copy_context().run, work, part) for part in parts[1:]]
        return [work(parts[0]), *(other.result() for other in others)]


def shared(parts: list[T], threads: int) -> list[list[T]]:
    """The parts in order, in one run for each thread."""
    each = -(-len(parts) // threads)
    return [parts[start : start + each] for start in range(0, len(parts), each)]
