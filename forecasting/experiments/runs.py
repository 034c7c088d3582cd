"""Independent runs, in parallel, that pick up where an interrupted study stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from inspect import getsource
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numpy as np
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from forecasting.support import processes
from forecasting.support.errors import InputError
from forecasting.support.progress import Progress, silent

Result = TypeVar("Result")


@dataclass(frozen=True)
class Runner:
    """How to carry out a study's runs. None of this changes their results."""

    jobs: int | None = None
    """How many run at once; by default, one for each core."""
    store: Path | None = None
    """The folder that keeps each finished run; by default, none is kept."""
    fresh: bool = False
    """Repeat even the runs that the store has."""
    progress: Progress = silent

    def map(self, task: str, function: Callable[..., Result], calls: Sequence[tuple]) -> list[Result]:
        """`[function(*call) for call in calls]`, for a module-level function.

        A stored run is reused when its arguments, the function's source and Cyclocast's version are
        the same, so pass the data, the settings and the seed as arguments.
        """
        stored = self._memory().cache(_compute, ignore=["function", "call"])
        # Hashed here, because an array that has travelled to a worker may be laid out differently.
        keyed = [(joblib.hash((function, getsource(function), call)), function, call) for call in calls]
        results, waiting = {}, {}
        for place, run in enumerate(keyed):
            if not self.fresh and stored.check_call_in_cache(*run):
                results[place] = stored(*run)
            else:
                waiting[place] = run
        if results:
            task = f"{task} ({len(results)} of {len(calls)} kept from before)"
        self.progress(task, len(results), len(calls))
        jobs = max(1, min(self.jobs or joblib.cpu_count(), len(waiting)))
        runs = (joblib.delayed(_run)(stored, *item) for item in waiting.items())
        for place, result in processes.results(runs, jobs, ordered=False):
            results[place] = result
            self.progress(task, len(results), len(calls))
        return [results[place] for place in range(len(calls))]

    def _memory(self) -> joblib.Memory:
        try:
            return joblib.Memory(self.store and self.store / version("cyclocast"), verbose=0)
        except OSError as error:
            raise InputError(
                f"Cannot keep runs in {self.store} ({error.strerror}). Point CYCLOCAST_HOME elsewhere."
            ) from None


def _compute(key: str, function: Callable[..., Result], call: tuple) -> Result:
    # Threads only slow these small products down, and would make the sums depend on the machine.
    with threadpool_limits(1):
        return function(*call)


def _run(stored: Any, place: int, run: tuple) -> tuple[int, Any]:
    result, _metadata = stored.call(*run)
    return place, result


def ci95(values: Sequence[float] | np.ndarray) -> float:
    """Half the width of Student's 95% interval for the mean of independent runs; NaN for one run."""
    count = len(values)
    if count < 2:
        return np.nan
    return float(stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / np.sqrt(count))
