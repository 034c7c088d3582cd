"""Confidence intervals from resampling whole storms, since one storm's errors are not independent."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

DRAWS = 1000
SAMPLE = 0
"""Among resampled totals, the row of the sample itself. The draws follow it."""


@dataclass(frozen=True)
class Storms:
    """The storms of some cases, drawn again and again with replacement."""

    order: np.ndarray
    """The cases, storm by storm."""
    firsts: np.ndarray
    """Where each storm begins in `order`."""
    counts: np.ndarray
    """(1 + draw, storm) how often each storm is drawn; the first row is the sample itself."""

    @staticmethod
    def of(storm: pd.Series) -> "Storms":
        codes, names = pd.factorize(storm)
        order = np.argsort(codes, kind="stable")
        drawn = np.random.default_rng(0).integers(len(names), size=(DRAWS, len(names)))
        counts = [np.ones(len(names)), *(np.bincount(row, minlength=len(names)) for row in drawn)]
        return Storms(order, np.searchsorted(codes[order], np.arange(len(names))), np.array(counts))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """(1 + draw, column) sums of (case, column) values."""
        return self.counts @ np.add.reduceat(values[self.order], self.firsts, dtype=float)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, np.nan)


def with_interval(name: str, draws: np.ndarray) -> dict[str, np.ndarray]:
    """A score and its 95% interval, as columns. There is no interval where every draw agrees, as with one storm."""
    percentile = np.nanpercentile if np.isnan(draws).any() else np.percentile
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # A lead may have no case at all.
        low, high = percentile(draws[SAMPLE + 1 :], (2.5, 97.5), axis=0)
    low, high = np.where(np.isclose(low, high), np.nan, [low, high])
    return {name: draws[SAMPLE], f"{name}_low": low, f"{name}_high": high}
