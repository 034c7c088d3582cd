"""When each scenario's strong winds first reach each place."""

import numpy as np

from forecasting.predictors.inputs import LEADS_H, STEP_H
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import KM_PER_DEGREE, wrap
from forecasting.tracks.radii import THRESHOLDS_KT

_SHARES = np.linspace(0, 1, 5, dtype=np.float32)[:, None]
"""The moments within a step at which a place is tested: every 90 minutes."""
_ROUNDING_KT = np.r_[0.5, np.full(len(LEADS_H), 1.5)].astype(np.float32)
"""(point) a wind this far short of a threshold counts. Forecasts are of winds that analysts round to 5 kt."""


def _offsets_km(
    lat: np.ndarray, lon: np.ndarray, to_lat: np.ndarray, to_lon: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """East and north, between longitudes of one convention."""
    return KM_PER_DEGREE * (to_lon - lon) * np.cos(np.radians(to_lat)), KM_PER_DEGREE * (to_lat - lat)


def _through_step(at_ends: np.ndarray) -> np.ndarray:
    """From (pair, 2) values at the ends of a step, (moment, pair) values."""
    return at_ends[:, 0] + _SHARES * (at_ends[:, 1] - at_ends[:, 0])


def _quadrant(east_km: np.ndarray, north_km: np.ndarray) -> np.ndarray:
    """Clockwise from the north-east, which is 0."""
    return np.where(east_km >= 0, north_km < 0, 2 + (north_km >= 0))


class _Step:
    """Six hours of every scenario that has gales in them."""

    def __init__(self, scenarios: Scenarios, step: int) -> None:
        ends = slice(step, step + 2)
        wind_kt = scenarios.wind_kt[:, ends] + _ROUNDING_KT[ends]
        self.rows = np.flatnonzero(wind_kt.max(axis=1) >= THRESHOLDS_KT[0])
        self.lat, self.lon = scenarios.lat[self.rows, ends], scenarios.lon[self.rows, ends]
        self.wind_kt, self.radii_km = wind_kt[self.rows], scenarios.radii_km[:, :, self.rows, ends]
        self.middle_lat, self.middle_lon = self.lat.mean(axis=1), self.lon.mean(axis=1)
        half_km = np.hypot(*_offsets_km(self.middle_lat, self.middle_lon, self.lat[:, 0], self.lon[:, 0]))
        is_strong = self.wind_kt.max(axis=1) >= np.array(THRESHOLDS_KT)[:, None]
        self.reach_km = (self.radii_km.max(axis=(1, 3)) + 1.1 * half_km) * is_strong
        """(threshold, scenario) no place further than this from the middle of the step can have such winds."""

    def places_near(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """Those within the box that holds every scenario's gales."""
        middle_lat, middle_lon = self.middle_lat, self.middle_lon
        reach = self.reach_km[0] / KM_PER_DEGREE
        wide = reach / np.cos(np.radians(np.minimum(np.abs(middle_lat) + reach, 85)))
        is_beside = (lat >= (middle_lat - reach).min()) & (lat <= (middle_lat + reach).max())
        return np.flatnonzero(is_beside & (lon >= (middle_lon - wide).min()) & (lon <= (middle_lon + wide).max()))

    def first_share(self, threshold: int, own: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """For pairs of a scenario and a place, how far through the step the wind arrives; infinite if it does not."""
        east_km, north_km = _offsets_km(_through_step(self.lat[own]), _through_step(self.lon[own]), lat, lon)
        quadrant = _quadrant(east_km, north_km)
        cell = quadrant * len(self.rows) + own
        before_km, after_km = (self.radii_km[threshold, ..., end].ravel()[cell] for end in (0, 1))
        is_inside = east_km**2 + north_km**2 <= (before_km + _SHARES * (after_km - before_km)) ** 2
        is_strong = _through_step(self.wind_kt[own]) >= THRESHOLDS_KT[threshold]
        return np.where(is_inside & is_strong, _SHARES, np.inf).min(axis=0)


def onset_h(scenarios: Scenarios, lat: np.ndarray, lon: np.ndarray, thresholds: int = len(THRESHOLDS_KT)) -> np.ndarray:
    """(threshold, scenario, place) hours until winds of 34, 50 and 64 kt begin: 0 if they blow now, infinite if never.

    `lat` and `lon` are the places' degrees, in either convention. Only the first `thresholds` are worked out.
    """
    first_lon = scenarios.lon[0, 0]
    lat, lon = np.asarray(lat, np.float32), (first_lon + wrap(np.asarray(lon, float) - first_lon)).astype(np.float32)
    onsets_h = np.full((thresholds, len(scenarios), len(lat)), np.inf, np.float32)
    for number in range(scenarios.lat.shape[1] - 1):
        step = _Step(scenarios, number)
        if not len(step.rows):
            continue
        near = step.places_near(lat, lon)
        east_km, north_km = _offsets_km(step.middle_lat[:, None], step.middle_lon[:, None], lat[near], lon[near])
        apart_km2 = east_km**2 + north_km**2
        own, column = np.nonzero(apart_km2 < step.reach_km[0, :, None] ** 2)
        apart_km2, row, place = apart_km2[own, column], step.rows[own], near[column]
        for threshold, found_h in enumerate(onsets_h):
            pairs = np.flatnonzero((apart_km2 < step.reach_km[threshold, own] ** 2) & np.isinf(found_h[row, place]))
            share = step.first_share(threshold, own[pairs], lat[place[pairs]], lon[place[pairs]])
            found_h[row[pairs], place[pairs]] = STEP_H * (number + share)
    return onsets_h
