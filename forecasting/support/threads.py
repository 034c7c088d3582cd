"""Batches of NumPy or Arrow work, on all cores. Both let go of the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST = 4
"""More would mostly wait for the lock."""


class CachedProperty(cached_property[Result]):
    """As in Python 3.12. Before that, all instances share one lock, so only one thread can work at a time."""

    def __init__(self, function: Callable[[Any], Result]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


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
