"""Running the independent parts of a training side by side."""

from typing import Any

from forecasting.support import processes
from forecasting.support.progress import Progress


def run_jobs(task: str, jobs: dict[Any, Any], progress: Progress) -> dict[Any, Any]:
    """The result of each of joblib's delayed calls, under the same key. `progress` hears of each as it ends."""
    results: dict[Any, Any] = {}
    progress(task, 0, len(jobs))
    for key, result in zip(jobs, processes.results(jobs.values()), strict=True):
        results[key] = result
        progress(task, len(results), len(jobs))
    return results
