"""Many series side by side, and the scaled windows that a network learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.methods.descent import CaseArrays


@dataclass(frozen=True)
class PanelWindows:
    """Values either side of some forecast origins. Time is the last axis."""

    past: np.ndarray
    future: np.ndarray
    """NaN in gaps and beyond the panel's end."""

    def level(self, anchor: int) -> np.ndarray:
        return self.past[..., -anchor:].mean(axis=-1, keepdims=True)

    @property
    def size(self) -> np.ndarray:
        """The usual magnitude. An error divided by it is close to WAPE, and is defined for zeros too."""
        return np.abs(self.past).mean(axis=-1, keepdims=True) + np.finfo(np.float32).tiny

    @property
    def spread(self) -> np.ndarray:
        return self.past.std(axis=-1, keepdims=True) + 1e-3 * self.size

    def error(self, forecast: np.ndarray) -> float:
        """The mean absolute error as a share of each window's size, counting no miss as over 1000%."""
        misses = np.abs(forecast - self.future) / self.size
        return float(np.ma.masked_invalid(misses).clip(max=10).mean())

    def cases(self, anchor: int) -> CaseArrays:
        """HLNet's (history, context, future, weight), each window scaled by its own past alone.

        The weights turn the scaled errors back into shares of the window's size.
        """
        level, spread = self.level(anchor), self.spread
        history = (self.past - level) / spread
        future = np.clip((self.future - level) / spread, -1e3, 1e3)
        no_context = history[..., :0]
        weight = np.minimum(spread / self.size, 1)
        arrays = history[..., None], no_context, future, weight
        return tuple(array.astype(np.float32) for array in arrays)


@dataclass(frozen=True)
class Panel:
    """(series, time) values that all end in the last column. Shorter series start with NaN."""

    observed: np.ndarray
    filled: np.ndarray
    """The same with each gap holding the value before it, and the first value repeated before the start."""

    @classmethod
    def of(cls, series: Sequence[np.ndarray]) -> "Panel":
        longest = max(map(len, series))
        observed = np.stack([np.pad(row, (longest - len(row), 0), constant_values=np.nan) for row in series])
        filled = pd.DataFrame(observed.T).ffill().bfill().fillna(0)
        return cls(observed, filled.to_numpy().T)

    def __len__(self) -> int:
        return len(self.observed)

    @property
    def lengths(self) -> np.ndarray:
        return self.observed.shape[1] - np.isnan(self.observed).argmin(axis=1)

    def without_last(self, steps: int) -> "Panel":
        return Panel(self.observed[:, :-steps], self.filled[:, :-steps])

    def windows(self, rows: np.ndarray, back: np.ndarray | int, history: int, horizon: int) -> PanelWindows:
        """The windows of these series whose origins lie `back` steps before the end."""
        end = self.observed.shape[1]
        origins = end - np.asarray(back)[..., None]
        past = self.filled[rows[..., None], np.maximum(origins + np.arange(-history, 0), 0)]
        ahead = origins + np.arange(horizon)
        future = self.observed[rows[..., None], ahead.clip(0, end - 1)]
        return PanelWindows(past, np.where(ahead < end, future, np.nan))

    def latest(self, history: int, horizon: int) -> PanelWindows:
        """Each series' window for a forecast beyond the end."""
        return self.windows(np.arange(len(self)), 0, history, horizon)

    def draw(self, shape: tuple[int, ...], history: int, horizon: int, rng: np.random.Generator) -> PanelWindows:
        """Random windows with at least a horizon of real past.

        Each series counts equally, as in the score, and its later windows more than its earlier ones.
        """
        rows = rng.integers(len(self), size=shape)
        reach = np.maximum(self.lengths - horizon, 1)[rows]
        back = 1 + (reach * rng.triangular(0, 0, 1, shape)).astype(int)
        return self.windows(rows, back, history, horizon)
