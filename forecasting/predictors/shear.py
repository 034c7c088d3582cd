"""The deep-layer shear that was known at each start."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.predictors.inputs import LEADS_H
from forecasting.support import array_records
from forecasting.tracks.fixes import hours

FRESH_H, RECENT_H, FORECAST_AGE_H = 6, 12, 24
"""How old a value may be to count as the present one, or in the recent mean; and how old a forecast of it may be."""
TRIAL_H = 24
"""A trial's shear is reached in this time, and then holds."""
_STORM_SPAN_H = 10**7


@dataclass(frozen=True)
class Shear:
    """One entry for each start; NaN for what is not known."""

    present_kt: np.ndarray
    from_deg: np.ndarray
    """Where it blows from, clockwise from north."""
    recent_kt: np.ndarray
    """Its mean over the last 12 hours."""
    ahead_kt: np.ndarray
    """(start, lead) its forecast along the path."""

    @staticmethod
    def none(starts: int) -> "Shear":
        present_kt, from_deg, recent_kt = np.full((3, starts), np.nan)
        return Shear(present_kt, from_deg, recent_kt, ahead_kt=np.full((starts, len(LEADS_H)), np.nan))

    @property
    def known(self) -> np.ndarray:
        return np.isfinite(self.present_kt) | np.isfinite(self.ahead_kt).any(axis=1)

    def take(self, rows: np.ndarray) -> "Shear":
        return array_records.take(self, rows)

    def tried(self, present_kt: float | None, later_kt: float | None) -> "Shear":
        """With another present value, or one that it is to reach in a day and keep, or both."""
        shear = self if present_kt is None else self._with_present(present_kt)
        return shear if later_kt is None else shear._reaching(later_kt)

    def _with_present(self, present_kt: float) -> "Shear":
        """The present value is one of the three in the recent mean, so that moves by a third as much."""
        now_kt = np.full(len(self.present_kt), present_kt)
        moved_recent_kt = self.recent_kt + (now_kt - self.present_kt) / 3
        return replace(self, present_kt=now_kt, recent_kt=np.where(np.isnan(self.recent_kt), now_kt, moved_recent_kt))

    def _reaching(self, later_kt: float) -> "Shear":
        first_kt = np.nan_to_num(self.present_kt, nan=later_kt)[:, None]
        share_of_change = np.minimum(LEADS_H / TRIAL_H, 1)
        return replace(self, ahead_kt=first_kt + (later_kt - first_kt) * share_of_change)


def _clock(storms: pd.Index, table: pd.DataFrame, column: str) -> np.ndarray:
    """Hours on one axis, along which the storms lie far apart."""
    return _STORM_SPAN_H * storms.get_indexer(table["storm"]) + hours(table[column])


def _observe(shear: Shear, now_h: np.ndarray, observed: pd.DataFrame) -> None:
    """Fill in the present and recent shear of each start that has a fresh observation."""
    time_h, values_kt = observed["at_h"].to_numpy(), observed["shear_kt"].to_numpy()
    end = np.searchsorted(time_h, now_h, "right")
    has_fresh = end > np.searchsorted(time_h, now_h - FRESH_H)
    end = end[has_fresh]
    first_recent = np.searchsorted(time_h, now_h[has_fresh] - RECENT_H)
    totals_kt = np.r_[0, values_kt.cumsum()]
    shear.present_kt[has_fresh] = values_kt[end - 1]
    shear.from_deg[has_fresh] = observed["shear_from_deg"].to_numpy()[end - 1]
    shear.recent_kt[has_fresh] = (totals_kt[end] - totals_kt[first_recent]) / (end - first_recent)


def _look_ahead(shear: Shear, now_h: np.ndarray, forecasts: pd.DataFrame) -> None:
    """Each start takes the newest forecast, which also gives the present shear if nothing else has."""
    runs = [run.sort_values("at_h") for _, run in forecasts.groupby(["base_h", "source"])]
    bases_h = np.array([run["base_h"].iloc[0] for run in runs])
    newest = np.searchsorted(bases_h, now_h, "right") - 1
    for row in np.flatnonzero((newest >= 0) & (now_h - bases_h[newest] <= FORECAST_AGE_H)):
        run, present_kt = runs[newest[row]], shear.present_kt[row]
        times_h, values_kt = run["at_h"].to_numpy(), run["shear_kt"].to_numpy()
        if np.isnan(present_kt):
            shear.present_kt[row] = shear.recent_kt[row] = np.interp(now_h[row], times_h, values_kt, np.nan, np.nan)
            shear.from_deg[row] = run["shear_from_deg"].iloc[np.abs(times_h - now_h[row]).argmin()]
        elif times_h[0] > now_h[row]:
            times_h, values_kt = np.r_[now_h[row], times_h], np.r_[present_kt, values_kt]
        shear.ahead_kt[row] = np.interp(now_h[row] + LEADS_H, times_h, values_kt, np.nan, np.nan)


def known_shear(starts: pd.DataFrame, environment: pd.DataFrame) -> Shear:
    """From a table of `ENVIRONMENT`. No observation after a start, and no forecast that began after it, is used."""
    shear, storms = Shear.none(len(starts)), pd.Index(starts["storm"].unique())
    environment = environment[environment["storm"].isin(storms) & environment["shear_kt"].notna()]
    if environment.empty:
        return shear
    now_h, is_forecast = _clock(storms, starts, "time"), environment["base_time"].notna()
    environment = environment.assign(
        at_h=_clock(storms, environment, "time"), base_h=_clock(storms, environment, "base_time")
    )
    if not is_forecast.all():
        _observe(shear, now_h, environment[~is_forecast].drop_duplicates("at_h", keep="last").sort_values("at_h"))
    if is_forecast.any():
        _look_ahead(shear, now_h, environment[is_forecast])
    return shear
