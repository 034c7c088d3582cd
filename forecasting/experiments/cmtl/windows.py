"""State-space reconstruction (section 3.1)."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

TIMESPANS = (3, 5, 7)
STRIDE = 2


@dataclass(frozen=True)
class SeriesWindows:
    """Cases that every subtask shares: each predicts the same target from its own newest points."""

    history: np.ndarray
    """(case, lag), newest first."""
    target: np.ndarray

    def __len__(self) -> int:
        return len(self.target)

    def rmse(self, predicted: np.ndarray) -> float:
        return float(np.sqrt(np.mean((predicted - self.target) ** 2)))


def windows(series: np.ndarray, timespan: int = TIMESPANS[-1], stride: int = STRIDE) -> SeriesWindows:
    """Every `stride`th run of `timespan` points and the point after it, less those that hold a gap."""
    if len(series) <= timespan:
        return SeriesWindows(np.empty((0, timespan)), np.empty(0))
    runs = sliding_window_view(series, timespan + 1)[::stride, ::-1]
    runs = runs[np.isfinite(runs).all(axis=1)]
    return SeriesWindows(runs[:, 1:], runs[:, 0])
