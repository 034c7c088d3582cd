"""Beginning a forecaster's own forecast from guidance, or from an earlier forecast by valid time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from forecasting.bands.spread import LEAST_WIND_KT
from forecasting.forecasts.predict import Forecast
from forecasting.forecasts.starts import Starts
from forecasting.guidance.runs import HOURS
from forecasting.own_forecast.forecast import OwnForecast
from forecasting.own_forecast.judgement import EXTRAPOLATED, WARNING_LEADS_H, Judgement, Position, Wind
from forecasting.own_forecast.track import aid_tracks, path_of
from forecasting.tracks.fixes import wrap
from forecasting.tracks.units import to_knots, whole


@dataclass(frozen=True)
class Units:
    """Those in which a forecaster works."""

    unit: str
    minutes: int
    factor: float

    def winds(self, wind_kt: np.ndarray, shift_h: float = 0) -> tuple[Wind, ...]:
        """In whole numbers at each warning lead that `wind_kt` reaches. It runs from lead 0, `shift_h` hours ago."""
        at_leads_kt = np.interp(np.add(WARNING_LEADS_H, shift_h), HOURS, wind_kt, right=np.nan)
        shown = whole(at_leads_kt / to_knots(1, self.unit, self.minutes, self.factor))
        return tuple(
            Wind(lead_h, float(value), self.unit, self.minutes)
            for lead_h, value, kt in zip(WARNING_LEADS_H, shown, at_leads_kt, strict=True)
            if kt >= LEAST_WIND_KT
        )


def likely_winds_kt(forecast: Forecast) -> np.ndarray:
    """One start's median from lead 0, and NaN once the system is likelier gone than not."""
    outlook = forecast.outlook
    return np.r_[forecast.starts.wind_kt, np.where(outlook.p_ended[0] <= 0.5, outlook.median_kt[0], np.nan)]


def _is_shaped(old_lead_h: float, given_h: list[int]) -> bool:
    """Whether a value was given at one of the warning leads on either side."""
    before = max((each for each in WARNING_LEADS_H if each <= old_lead_h), default=None)
    after = min((each for each in WARNING_LEADS_H if each >= old_lead_h), default=None)
    return after is not None and (before in given_h or after in given_h)


@dataclass(frozen=True, eq=False)
class Earlier:
    """A draft or an issued forecast as it stood. Its arrays run from lead 0."""

    base_time: pd.Timestamp
    judgement: Judgement
    wind_kt: np.ndarray
    lat: np.ndarray
    lon: np.ndarray

    @staticmethod
    def encode(forecast: Forecast) -> dict[str, Any]:
        judgement = forecast.judgement if isinstance(forecast, OwnForecast) else Judgement()
        ahead = path_of(forecast.starts)
        series = {"wind_kt": likely_winds_kt(forecast), "lat": ahead.lat[0], "lon": ahead.lon[0]}
        listed = {
            name: [None if np.isnan(value) else round(float(value), 3) for value in each]
            for name, each in series.items()
        }
        return listed | {"judgement": judgement.encoded()}

    @staticmethod
    def decoded(base_time: pd.Timestamp, stored: dict[str, Any]) -> "Earlier":
        series = (np.array(stored[name], float) for name in ("wind_kt", "lat", "lon"))
        return Earlier(base_time, Judgement.decoded(stored["judgement"]), *series)

    def _winds(self, shift_h: float, units: Units, every_lead: bool) -> tuple[Wind, ...]:
        given = {wind.lead_h: wind for wind in self.judgement.winds}
        winds = []
        for wind in units.winds(self.wind_kt, shift_h):
            old_h = wind.lead_h + shift_h
            if old_h in given:
                winds.append(replace(given[int(old_h)], lead_h=wind.lead_h))
            elif every_lead or _is_shaped(old_h, list(given)):
                winds.append(wind)
        return tuple(winds)

    def _positions(self, shift_h: float) -> tuple[Position, ...]:
        given = {each.lead_h: each for each in self.judgement.positions}

        def at(lead_h: int) -> Position:
            if (old_h := lead_h + shift_h) in given:
                return replace(given[int(old_h)], lead_h=lead_h)
            lat, lon = (float(np.interp(old_h, HOURS, each)) for each in (self.lat, self.lon))
            return Position(lead_h, round(lat, 1), round(float(wrap(lon)), 1))

        return tuple(at(lead_h) for lead_h in WARNING_LEADS_H if _is_shaped(lead_h + shift_h, list(given)))

    def carried(self, start: Starts, units: Units, *, every_lead: bool = False) -> Judgement:
        """What it said for the valid times of a later start's warning leads.

        A value that was given for that very time stays as it was given. Leads that followed the model still do,
        unless `every_lead`. A track that is no longer loaded gives way to the usual one.
        """
        shift_h = (start.fixes["time"].iloc[0] - self.base_time) / pd.Timedelta(hours=1)
        winds = self._winds(shift_h, units, every_lead)
        if not start.windows.located[0]:
            return Judgement(winds)
        track = self.judgement.track if self.judgement.track in (*aid_tracks(start), EXTRAPOLATED) else ""
        return Judgement(winds, track, self._positions(shift_h))
