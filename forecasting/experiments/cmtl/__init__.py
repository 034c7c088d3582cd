"""The study in the CMTL paper, and CMTL for any series."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from forecasting.experiments.cmtl import training
from forecasting.experiments.cmtl.problems import FEWEST_WINDOWS, CmtlProblem, load
from forecasting.experiments.cmtl.recipes import IMPROVED
from forecasting.experiments.cmtl.study import Study, run
from forecasting.experiments.cmtl.training import SeriesModel
from forecasting.experiments.cmtl.windows import TIMESPANS, SeriesWindows, windows
from forecasting.support.errors import InputError

__all__ = ["CmtlProblem", "Problem", "SeriesModel", "Study", "fit", "load", "run"]

Problem = CmtlProblem
"""Its public name is `cmtl.Problem`."""


def fit(
    series: Sequence[float] | np.ndarray,
    timespans: Sequence[int] = TIMESPANS,
    *,
    seed: int = 0,
    evaluations: int = training.EVALUATIONS,
) -> SeriesModel:
    """Train a cascade on every window of a series, in its own units and with NaN for gaps.

    Each subtask has two more hidden units than its timespan, as in the authors' code. The source is
    Chandra, Ong and Goh, *Co-evolutionary multi-task learning for dynamic time series prediction*.

    Args:
        series: Values at even steps, oldest first.
        timespans: How many past values each subtask reads, in increasing order.
        seed: The same seed gives the same model.
        evaluations: The search's budget for each subtask.

    Example:
        >>> model = fit(np.sin(np.arange(200) / 5), evaluations=1000)
        >>> round(model.predict(np.sin(np.arange(4) / 5)), 1)  # sin(0.8) is 0.72
        0.7
    """
    values = np.asarray(series, float)
    train = _training_windows(values, timespans)
    network = training.cascade(timespans, [timespan + 2 for timespan in timespans])
    models = training.evolve(network, training.by_module, IMPROVED, train, np.random.default_rng(seed), evaluations)
    return deque(models, maxlen=1).pop()


def _training_windows(values: np.ndarray, timespans: Sequence[int]) -> SeriesWindows:
    if values.ndim != 1:
        raise InputError(f"The series must have one dimension, but its shape is {values.shape}.")
    if not len(timespans) or min(np.diff([0, *timespans])) < 1:
        raise InputError(f"Timespans must be positive and increasing, such as {TIMESPANS}, not {timespans}.")
    train = windows(values, timespans[-1], stride=1)
    needed = max(FEWEST_WINDOWS, 2 * timespans[-1])
    if len(train) < needed:
        raise InputError(
            f"The series gives {len(train)} unbroken windows of {timespans[-1] + 1} values, "
            f"and training needs {needed}. Use a longer series or shorter timespans."
        )
    return train
