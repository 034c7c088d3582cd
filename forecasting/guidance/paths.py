"""The forecast track to follow from each start."""

import numpy as np
import pandas as pd

from forecasting.guidance.aids import AidKind
from forecasting.guidance.runs import Runs, joined_to_now
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.path import FORECAST_ERROR, GivenTrack
from forecasting.tracks.fixes import wrap

POSITION_MEMORY_H = 48
"""A run's error in the present position fades by a factor of e in this time."""
MEASURED_ERRORS = {"FNV3": 1.6, "GenCast": 1.9}
"""Growth of the error along each axis in km per hour, on northern storms of 2025-2026. Others' is assumed."""


def from_here(series: np.ndarray, here: np.ndarray) -> np.ndarray:
    """Runs as (pair, lead), moved to begin at the present position."""
    series = joined_to_now(series, here)
    present_error = here[:, None] - series[:, :1]
    return series[:, 1:] + present_error * np.exp(-LEADS_H / POSITION_MEMORY_H)


def _leads_reached(runs: Runs, start_lat: np.ndarray) -> np.ndarray:
    """(run) how many leads its track can be followed for: none if it is no forecast, or its fix has no position."""
    can_be_followed = np.isfinite(start_lat) & ~runs.are(AidKind.BASELINE, AidKind.CHANCE, AidKind.OWN)
    return np.where(can_be_followed, np.isfinite(runs.lat[:, 1:]).sum(axis=1), 0)


def _best_runs(runs: Runs, leads_reached: np.ndarray) -> np.ndarray:
    """The run to follow from each start that has one."""
    age_h = runs.age_h + runs.facts("delay_h").astype(float)
    # The first key decides, and the smaller value wins. False is smaller than True.
    precedence = [
        ~runs.are(AidKind.OFFICIAL),
        ~runs.are(AidKind.TRACK),
        age_h,
        -leads_reached,
        ~runs.are(AidKind.SKILLED),
        runs.members,
        runs.name.astype(str),
    ]
    best_first = np.lexsort(precedence[::-1])
    best_first = best_first[leads_reached[best_first] > 0]
    _, first_of_each_start = np.unique(runs.start[best_first], return_index=True)
    return best_first[first_of_each_start]


def forecast_tracks(starts: pd.DataFrame, runs: Runs) -> tuple[GivenTrack, np.ndarray]:
    """Each start's track, and whose it is: an official one, then a consensus, then the newest, then the longest."""
    given = GivenTrack.none(len(starts))
    source = np.full(len(starts), "", object)
    if not len(runs):
        return given, source
    lat, lon = starts["lat"].to_numpy(), starts["lon"].to_numpy()
    best = _best_runs(runs, _leads_reached(runs, lat[runs.start]))
    rows = runs.start[best]
    unbroken_lon = lon[rows, None] + wrap(runs.lon[best] - lon[rows, None])
    error_rate = np.array([MEASURED_ERRORS.get(aid.family, FORECAST_ERROR) for aid in runs.aid[best]])
    given.lat[rows] = from_here(runs.lat[best], lat[rows])
    given.lon[rows] = from_here(unbroken_lon, lon[rows])
    given.error_rate[rows] = np.where(np.isfinite(given.lat[rows]), error_rate[:, None], np.nan)
    source[rows] = runs.name[best]
    return given, source
