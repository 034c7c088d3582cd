"""The study in the CMTL paper, and CMTL for any series."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from forecasting.experiments.cmtl import training
from forecasting.experiments.cmtl.problems import FEWEST_WINDOWS, Problem, load
from forecasting.experiments.cmtl.recipes import IMPROVED
from forecasting.experiments.cmtl.study import Study, run
from forecasting.experiments.cmtl.training import Model
from forecasting.experiments.cmtl.windows import TIMESPANS, windows
from forecasting.support.errors import InputError

__all__ = ["Model", "Problem", "Study", "fit", "load", "run"]


def fit(
    series: Sequence[float] | np.ndarray,
    timespans: Sequence[int] = TIMESPANS,
    *,
    seed: int = 0,
    evaluations: int = training.EVALUATIONS,
) -> Model:
    """Train a cascade on every window of a series, in its own units and with NaN for gaps.

    Each subtask has two more hidden units than its timespan, as in the authors' code.
    """
    values = np.asarray(series, float)
    if values.ndim != 1:
        raise InputError(f"The series must have one dimension, but its shape is {values.shape}.")
    if not len(timespans) or min(np.diff([0, *timespans])) < 1:
        raise InputError(f"Timespans must be positive and increasing, such as {TIMESPANS}, not {timespans}.")
    train = windows(values, timespans[-1], stride=1)
    if len(train) < (needed := max(FEWEST_WINDOWS, 2 * timespans[-1])):
        raise InputError(
            f"The series gives {len(train)} unbroken windows of {timespans[-1] + 1} values, "
            f"and training needs {needed}. Use a longer series or shorter timespans."
        )
    network = training.cascade(timespans, [timespan + 2 for timespan in timespans])
    models = training.evolve(network, training.by_module, IMPROVED, train, np.random.default_rng(seed), evaluations)
    return deque(models, maxlen=1).pop()
