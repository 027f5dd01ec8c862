"""Work on several cores."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from lrgui.common.cancellation import check_cancelled

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 4)  # past that, memory is the limit


def map_in_parallel(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """The results in the items' order, so that their sum does not depend on the number of threads."""
    if len(items) == 1:
        check_cancelled()
        return [work(items[0])]
    results: dict[int, R] = {}
    waiting = iter(range(len(items)))  # shared, so that a thread which starts late takes fewer

    def work_through() -> None:
        for index in waiting:
            check_cancelled()
            results[index] = work(items[index])

    # The context carries NumPy's error state, and the way to cancel.
    others = range(min(threads, len(items)) - 1)
    futures = [_pool(os.getpid()).submit(copy_context().run, work_through) for _ in others]
    try:
        work_through()
    finally:
        list(waiting)  # after an error or Ctrl+C this leaves the others nothing more to do
        for future in futures:
            if not future.cancel():
                future.result()
    return [results[index] for index in range(len(items))]


@cache
def _pool(process: int) -> "Executor":
    """One for each process, since threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(CORES - 1)


class _OneBlasThread:
    """Inside it BLAS starts no threads, from whichever of our threads it is entered.

    They gain little on a block that fits in the cache, and they spin while they wait for each other, which on
    a busy computer makes a fit a hundred times slower.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._threads_before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._threads_before = [library.get_num_threads() for library in _blas_libraries()]
                _set_blas_threads([1] * len(self._threads_before))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                _set_blas_threads(self._threads_before)


def _set_blas_threads(counts: list[int]) -> None:
    for library, count in zip(_blas_libraries(), counts, strict=True):
        library.set_num_threads(count)
        if library.internal_api == "openblas":
            library.clear_controlling_thread()  # or threadpoolctl ignores all other threads from now on


@cache
def _blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


one_blas_thread = _OneBlasThread()
