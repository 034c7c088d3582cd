"""Batches of NumPy or Arrow work, on all cores. Both let go of the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST = 4
"""More would mostly wait for the lock."""


def mapped(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. It runs only a little ahead of its caller, so results do not pile up in memory."""
    workers = min(len(items), os.cpu_count() or 1, MOST)
    if workers < 2:
        yield from map(function, items)
        return
    from threadpoolctl import threadpool_limits

    pending: deque[Future[Result]] = deque()
    # BLAS's own threads would only fight ours for the cores.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)
