"""What the scenarios have learnt from past storms. `scripts/fit_scenarios.py` fits it."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from forecasting.support.resources import DATA

FILE = DATA / "models/scenarios.npz"
PERIODS = ((1985, 2024), (1985, 2015), (2016, 2024))
"""The first and last seasons of each fit. A start uses the first fit that did not see its season."""


@dataclass(frozen=True)
class Constants:
    """Weights on the terms of `error_terms` and `sizes`. An axis is east or north, and a kind a `TrackKind`."""

    drift_km: np.ndarray
    """(kind, term, axis, lead) the mean error of a track."""
    log_spread_km: np.ndarray
    """(kind, term, axis, lead) the logarithm of its standard deviation."""
    track_correlation: np.ndarray
    """(kind, axis and lead, axis and lead)."""
    track_tail: np.ndarray
    """(kind) how much the logarithm of the spread varies from one forecast to the next."""
    wind_correlation: np.ndarray
    """(lead, lead) of the errors in wind."""
    root_radius: np.ndarray
    """(threshold, quadrant, term) the square root of the usual radius in km."""
    size_spread: np.ndarray
    """(threshold) the standard deviation of a storm's departure from that, as a mean of its quadrants."""
    size_memory: np.ndarray
    """(point) the share of the present departure that is left at each lead."""
    shape_memory: np.ndarray
    """(point) likewise for what is particular to each quadrant."""


def stored_name(period: tuple[int, int], name: str) -> str:
    return f"{period[0]}-{period[1]}/{name}"


@cache
def of_period(period: tuple[int, int]) -> Constants:
    with np.load(FILE) as arrays:
        return Constants(*(arrays[stored_name(period, field.name)] for field in fields(Constants)))


def for_season(season: int) -> Constants:
    return of_period(next((first, last) for first, last in PERIODS if not first <= season <= last))
