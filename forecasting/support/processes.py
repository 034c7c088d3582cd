"""Independent jobs in worker processes."""

import signal
import threading
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from joblib import Parallel, parallel_config


def results(jobs: Iterable[Any], workers: int = -1, *, ordered: bool = True) -> Iterator[Any]:
    """The results of `joblib.delayed` calls, each made on one thread. By default there is a worker for each core."""
    # JAX's compiled code looks like a leak to loky, which then replaces the worker and warns of it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    with parallel_config("loky", inner_max_num_threads=1):
        parallel = Parallel(workers, return_as="generator" if ordered else "generator_unordered", batch_size=1)
    if threading.current_thread() is not threading.main_thread():
        return iter(parallel(jobs))
    # Workers started now inherit this, so that Ctrl-C reaches only us, and we stop them without a traceback from each.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return iter(parallel(jobs))
    finally:
        signal.signal(signal.SIGINT, handler)
