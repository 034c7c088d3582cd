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
    return series[:, 1:] + (here[:, None] - series[:, :1]) * np.exp(-LEADS_H / POSITION_MEMORY_H)


def forecast_tracks(starts: pd.DataFrame, runs: Runs) -> tuple[GivenTrack, np.ndarray]:
    """Each start's track, and whose it is: an official one, then a consensus, then the newest, then the longest."""
    given, source = GivenTrack.none(len(starts)), np.full(len(starts), "", object)
    if not len(runs):
        return given, source
    lat, lon = (starts[name].to_numpy()[runs.start] for name in ("lat", "lon"))
    reach = (
        np.isfinite(runs.lat[:, 1:]).sum(axis=1)
        * np.isfinite(lat)
        * ~runs.are(AidKind.BASELINE, AidKind.CHANCE, AidKind.OWN)
    )
    age_h = runs.age_h + runs.facts("delay_h").astype(float)
    precedence = (
        runs.name.astype(str),
        runs.members,
        ~runs.are(AidKind.SKILLED),
        -reach,
        age_h,
        ~runs.are(AidKind.TRACK),
        ~runs.are(AidKind.OFFICIAL),
    )
    order = np.lexsort(precedence)
    order = order[reach[order] > 0]
    rows, first = np.unique(runs.start[order], return_index=True)
    best = order[first]
    given.lat[rows] = from_here(runs.lat[best], lat[best])
    given.lon[rows] = from_here(lon[best, None] + wrap(runs.lon[best] - lon[best, None]), lon[best])
    error_rate = np.array([MEASURED_ERRORS.get(aid.family, FORECAST_ERROR) for aid in runs.aid[best]])
    given.error_rate[rows] = np.where(np.isfinite(given.lat[rows]), error_rate[:, None], np.nan)
    source[rows] = runs.name[best]
    return given, source
