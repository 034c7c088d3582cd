"""Lag windows: each fix with the consecutive 6-hourly fixes that lead up to it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.predictors.inputs import LEADS_H, STEP_H, SUBTASKS
from forecasting.support import array_records
from forecasting.tracks.fixes import CYCLE, hours, instants, wrap

LONGEST = SUBTASKS[-1]
_STORM_SPAN_H, _INSTANT_H = 10**7, 0.005


@dataclass(frozen=True)
class Windows:
    """Arrays of (case, lag), newest first, and NaN from the first gap back."""

    time: np.ndarray
    wind_kt: np.ndarray
    lat: np.ndarray
    lon: np.ndarray

    def __len__(self) -> int:
        return len(self.time)

    @property
    def depth(self) -> np.ndarray:
        return np.isfinite(self.wind_kt).sum(axis=1)

    @property
    def subtask(self) -> np.ndarray:
        """The largest subtask that each case supports."""
        return np.array(SUBTASKS)[np.searchsorted(SUBTASKS, self.depth, side="right") - 1]

    @property
    def located(self) -> np.ndarray:
        return np.isfinite(self.lat[:, 0])

    def take(self, rows: np.ndarray) -> "Windows":
        return array_records.take(self, rows)


def usable(fixes: pd.DataFrame) -> pd.DataFrame:
    """For training and scoring: the fixes on the cycle or, for a storm with none, 6-hour steps back from its last."""
    offset = (instants(fixes["time"]) - np.datetime64(0, "us")) % CYCLE
    if offset.any():
        by_storm = pd.Series(offset).groupby(fixes["storm"].array, sort=False)
        grid = by_storm.transform("last").where(by_storm.transform("min") > pd.Timedelta(0), pd.Timedelta(0))
        fixes = fixes[offset == grid.to_numpy()]
    return fixes.reset_index(drop=True)


def _clock(fixes: pd.DataFrame) -> np.ndarray:
    """A number for each usable fix that rises by 1 every 6 hours, and leaps between storms."""
    steps = (instants(fixes["time"]) - np.datetime64(0, "us")) // CYCLE
    return pd.factorize(fixes["storm"])[0] * 10**8 + steps


def shifted(fixes: pd.DataFrame, steps: np.ndarray, *columns: str) -> list[np.ndarray]:
    """Columns of usable fixes as (fix, step) arrays, that many cycles later; NaN where there is no fix."""
    clock = _clock(fixes)
    wanted = clock[:, None] + steps
    rows = np.searchsorted(clock, wanted).clip(max=len(clock) - 1)
    found = clock[rows] == wanted
    return [np.where(found, fixes[name].to_numpy(np.float32)[rows], np.nan) for name in columns]


def _at(clock_h: np.ndarray, wanted_h: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The values at these times: exact, or between two fixes at most 6 hours apart; otherwise NaN."""
    after = np.searchsorted(clock_h, wanted_h - _INSTANT_H).clip(max=len(clock_h) - 1)
    exact = np.abs(clock_h[after] - wanted_h) < _INSTANT_H
    before = (after - 1).clip(min=0)
    gap_h = clock_h[after] - clock_h[before]
    between = (gap_h <= STEP_H + _INSTANT_H) & (clock_h[before] < wanted_h) & (wanted_h < clock_h[after])
    share = (wanted_h - clock_h[before]) / np.maximum(gap_h, _INSTANT_H)
    interpolated = np.where(between, values[before] + share * (values[after] - values[before]), np.nan)
    return np.where(exact, values[after], interpolated)


def _unwrapped(lon: np.ndarray) -> np.ndarray:
    """Longitudes that run on past 180°, so that they can be interpolated."""
    result, is_known = lon.copy(), np.isfinite(lon)
    result[is_known] = np.unwrap(lon[is_known], period=360)
    return result


def windows(fixes: pd.DataFrame, rows: np.ndarray | slice = slice(None)) -> Windows:
    """The windows of these fixes, in 6-hour steps back from each. Where a fix has a position, one without is a gap."""
    clock_h = pd.factorize(fixes["storm"])[0] * _STORM_SPAN_H + hours(fixes["time"])
    wanted_h = clock_h[rows, None] - STEP_H * np.arange(LONGEST)
    wind_kt = _at(clock_h, wanted_h, fixes["wind_kt"].to_numpy())
    lat = _at(clock_h, wanted_h, fixes["lat"].to_numpy())
    lon = wrap(_at(clock_h, wanted_h, _unwrapped(fixes["lon"].to_numpy())).round(6))
    is_wind_only = np.isnan(lat[:, :1])
    is_present = np.isfinite(wind_kt) & (np.isfinite(lat) | is_wind_only)
    is_unbroken = np.logical_and.accumulate(is_present, axis=1)

    def until_gap(values: np.ndarray) -> np.ndarray:
        return np.where(is_unbroken, values, np.nan).astype(np.float32)

    return Windows(instants(fixes["time"])[rows], until_gap(wind_kt), until_gap(lat), until_gap(lon))


def future(fixes: pd.DataFrame, *columns: str) -> list[np.ndarray]:
    """What happened at each lead after every usable fix. For training and scoring only."""
    return shifted(fixes, np.arange(1, len(LEADS_H) + 1), *columns)


def ended(fixes: pd.DataFrame) -> np.ndarray:
    """Whether the storm's track is over by each lead, as (fix, lead). For training and scoring only."""
    left = fixes.groupby("storm", sort=False)["time"].transform("last") - fixes["time"]
    return (left / pd.Timedelta(hours=1)).to_numpy()[:, None] < LEADS_H
