"""Work on several cores."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from lrgui.common.cancellation import check_cancelled

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 4)  # past that, memory is the limit
_FEWEST_EACH = 8  # items, or starting a thread costs more than it saves


def map_in_parallel(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """The results in the items' order, so that their sum does not depend on the number of threads."""

    def work_through(share: Sequence[T]) -> list[R]:
        results = []
        for item in share:
            check_cancelled()
            results.append(work(item))
        return results

    threads = min(threads, len(items) // _FEWEST_EACH)
    if threads < 2:
        return work_through(items)

    from concurrent.futures import ThreadPoolExecutor

    each = -(-len(items) // threads)
    first, *others = (items[start : start + each] for start in range(0, len(items), each))
    # A lasting pool would not survive a fork. The context carries NumPy's error state.
    with ThreadPoolExecutor(len(others)) as pool:
        futures = [pool.submit(copy_context().run, work_through, share) for share in others]
        return work_through(first) + [result for future in futures for result in future.result()]


class _OneBlasThread:
    """Inside it BLAS starts no threads, from whichever of our threads it is entered.

    They gain little on a block that fits in the cache, and they spin while they wait for each other, which on
    a busy computer makes a fit a hundred times slower.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limit = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._limit.enter_context(_blas().limit(limits=1))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


one_blas_thread = _OneBlasThread()
