"""The past storms that were most like this one, and what they did next."""

from functools import cache

import numpy as np
import pandas as pd

from forecasting.predictors import path
from forecasting.predictors.build import year_fraction
from forecasting.predictors.inputs import lead_index
from forecasting.predictors.windows import Windows, shifted, windows
from forecasting.tracks import archive
from forecasting.tracks.fixes import instants

SHOWN_LEADS_H = (24, 48, 72)
_UNKNOWN_TRAIT = 2
"""A past fix that lacks a trait, such as a trend at the start of its track, is so many units off."""
_FIXES_PER_STORM = 40
"""So many of the nearest fixes are ranked for each storm that is wanted, since one storm has many."""


def _traits(cases: Windows) -> np.ndarray:
    """(trait, case), each in units of a difference that a forecaster would notice."""
    wind_kt, angle = cases.wind_kt, 2 * np.pi * year_fraction(cases.time)
    trends = [(wind_kt[:, 0] - wind_kt[:, lag]) / scale_kt for lag, scale_kt in ((2, 7), (4, 14))]
    place = [cases.lat[:, 0] / 2.5, cases.lon[:, 0] % 360 / 8]
    motion = path.motion(cases, 1) / 0.6
    return np.array([wind_kt[:, 0] / 6, *trends, *place, *motion, np.sin(angle), np.cos(angle)], np.float32)


@cache
def _past() -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Every archive fix with its later winds, its traits, and the time at which its storm ended."""
    fixes = archive.southern()
    [later_kt] = shifted(fixes, 1 + lead_index(SHOWN_LEADS_H), "wind_kt")
    table = fixes[["storm", "name", "time", "lat", "lon", "wind_kt"]].assign(
        **{f"wind_{lead_h}h_kt": winds.astype(float) for lead_h, winds in zip(SHOWN_LEADS_H, later_kt.T, strict=True)}
    )
    return table, _traits(windows(fixes)), instants(fixes.groupby("storm")["time"].transform("last"))


def _squared_distance(past_traits: np.ndarray, own_traits: np.ndarray) -> np.ndarray:
    """(past fix) over the traits that this storm has."""
    known = np.isfinite(own_traits)
    squares = np.square(past_traits[known] - own_traits[known, None])
    return np.nan_to_num(squares, nan=_UNKNOWN_TRAIT**2).sum(axis=0, dtype=float)


def similar_storms(cases: Windows, row: int, count: int = 5) -> pd.DataFrame:
    """The best moment of each of the nearest archive storms that were over a week before the start."""
    table, traits, ends = _past()
    own_traits = _traits(cases.take(np.array([row])))[:, 0]
    distance = _squared_distance(traits, own_traits)
    distance[ends > cases.time[row] - np.timedelta64(7, "D")] = np.inf
    ranked = _FIXES_PER_STORM * count
    nearest = np.argpartition(distance, ranked)[:ranked]
    nearest = nearest[np.isfinite(distance[nearest])]
    nearest_first = nearest[np.lexsort((nearest, distance[nearest]))]
    return table.iloc[nearest_first].drop_duplicates("storm").head(count).reset_index(drop=True)
