"""Work on several cores."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import TypeVar

from lrgui.common.cancellation import check_cancelled

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 4)  # past that, memory is the limit
_FEWEST_EACH = 3  # items, or starting a thread costs more than it saves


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
