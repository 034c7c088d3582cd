"""What a network is shown and asked for, and where its search starts: the paper's way, and ours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.experiments.cmtl.windows import SeriesWindows


@dataclass(frozen=True)
class Absolute:
    """The paper's coding: values in, the next value out, all within [0, 1]."""

    reach = 1.0
    centred = False
    penalty = 0.0

    @classmethod
    def of(cls, train: SeriesWindows) -> "Absolute":
        return cls()

    def inputs(self, history: np.ndarray) -> np.ndarray:
        return _with_bias(history.T)

    def origin(self, history: np.ndarray) -> np.ndarray:
        return np.zeros(len(history))


@dataclass(frozen=True)
class Relative:
    """The newest value and the changes before it in, the next change out. Zero weights give persistence."""

    level: float
    level_gain: float
    change_gain: float
    reach: float
    """How far the prediction moves from `origin` as the output goes from 0 to 1."""
    penalty: float
    """The precision of a Gaussian prior on each weight."""
    centred = True

    @classmethod
    def of(cls, train: SeriesWindows) -> "Relative":
        newest = train.history[:, 0]
        change = train.target - newest
        explained, reversion = _autoregression(train.history, change)
        return cls(
            level=newest.mean(),
            # A series that does not return to its mean will wander to levels that training never saw.
            level_gain=1 / newest.std() if reversion < -2 else 0.0,
            change_gain=1 / (np.sqrt(np.mean(change**2)) or 1.0),
            reach=4 * np.abs(change).max() or 1.0,
            # The less of the change that can be explained, the smaller the weights should be: 1 to 100.
            penalty=1 / max(explained**3, 0.01),
        )

    def inputs(self, history: np.ndarray) -> np.ndarray:
        """(input, case). A shorter history gives the first rows of a longer one's."""
        level = (history[:, 0] - self.level) * self.level_gain
        # A rare jump is more often a break in the record than a trend, so large changes are compressed.
        changes = np.arcsinh(-np.diff(history).T * self.change_gain)
        return _with_bias(np.vstack([level, changes]))

    def origin(self, history: np.ndarray) -> np.ndarray:
        """The prediction when the output is 0."""
        return history[:, 0] - self.reach / 2


Coding = Absolute | Relative


@dataclass(frozen=True)
class TrainingRecipe:
    coding: Callable[[SeriesWindows], Coding]
    start_range: float
    """Weights start uniformly within this of zero: the alpha of Algorithm 2."""
    step: float
    """CMA-ES's first step size."""


PAPER = TrainingRecipe(Absolute.of, start_range=1.0, step=0.5)
IMPROVED = TrainingRecipe(Relative.of, start_range=0.0, step=0.3)


def _with_bias(rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.vstack([np.ones(rows.shape[1]), rows]), np.float32)


def _autoregression(history: np.ndarray, change: np.ndarray) -> tuple[float, float]:
    """The adjusted R squared of the Dickey-Fuller regression, and the t statistic of the level in it."""
    if not change.any() or not np.ptp(history[:, 0]):
        return 0.0, 0.0
    design = np.column_stack([history[:, 0], np.diff(history)])
    inverse = np.linalg.pinv(design - design.mean(axis=0))
    slopes = inverse @ change
    noise = np.var(change - design @ slopes, ddof=design.shape[1] + 1)
    # The floor keeps an exactly linear series from dividing by zero.
    error = max(np.sqrt(noise * inverse[0] @ inverse[0]), 1e-9)
    return 1 - noise / np.mean(change**2), slopes[0] / error
