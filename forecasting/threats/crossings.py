"""Where and when each scenario's centre comes ashore, and how strong it is then."""

from dataclasses import dataclass

import numpy as np

from forecasting.bands.outlook import logit
from forecasting.predictors.inputs import STEP_H
from forecasting.support import array_records
from forecasting.threats import coast
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import distance_km
from forecasting.tracks.units import ESTIMATE_ERROR, MAX_WIND_KT

SAMPLE_DEGREES = 0.8 / coast.CELLS_PER_DEGREE
"""A track is looked at more often than once a cell, so that it cannot hop over an island."""
AWAY_KM = 150
"""How far a centre must travel off a landmass before its return is another landfall, and not a bay crossed."""
TREND_KEPT, MAX_TREND_KT = 0.5, 20
"""The share of the last 6 hours' change in wind that goes on up to the coast, and the largest change believed."""


@dataclass(frozen=True)
class Crossings:
    """Points on the scenarios' tracks, by scenario and then by time."""

    scenario: np.ndarray
    lead_h: np.ndarray
    landmass: np.ndarray
    lat: np.ndarray
    lon: np.ndarray
    wind_kt: np.ndarray

    def take(self, rows: np.ndarray) -> "Crossings":
        return array_records.take(self, rows)


def crossings(scenarios: Scenarios) -> Crossings:
    """Every landfall of every scenario while it lasts. Being ashore at the start is not one."""
    scenario, step, share = _samples(scenarios)
    lat, lon = (_along(series, scenario, step, share) for series in (scenarios.lat, scenarios.lon))
    landmass = coast.landmass_at(lat, lon)
    edge = _arrivals(scenario, landmass, _along(_travelled_km(scenarios), scenario, step, share), share == 0)
    scenario, step, share = scenario[edge], step[edge], share[edge]
    wind_kt = _wind_at_coast_kt(scenarios.wind_kt, scenario, step, share)
    return Crossings(scenario, STEP_H * (step + share), landmass[edge], lat[edge], lon[edge], wind_kt)


def _samples(scenarios: Scenarios) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Close points from end to end of each step near a coast: their scenario, step, and share of the step.

    A step counts if the system lasts to its beginning, since the land that it meets may be what ends it.
    """
    lasts = scenarios.wind_kt[:, :-1] > 0
    scenario, step = np.nonzero(lasts & coast.may_meet_coast(scenarios.lat, scenarios.lon))
    degrees = np.maximum(np.abs(np.diff(scenarios.lat)), np.abs(np.diff(scenarios.lon)))[scenario, step]
    points = (degrees / SAMPLE_DEGREES).astype(int) + 2
    order = np.arange(points.sum()) - np.repeat(points.cumsum() - points, points)
    return np.repeat(scenario, points), np.repeat(step, points), order / np.repeat(points - 1, points)


def _along(series: np.ndarray, scenario: np.ndarray, step: np.ndarray, share: np.ndarray) -> np.ndarray:
    before = scenario * series.shape[1] + step
    return series.take(before) * (1 - share) + series.take(before + 1) * share


def _travelled_km(scenarios: Scenarios) -> np.ndarray:
    lat, lon = scenarios.lat, scenarios.lon
    step_km = distance_km(lat[:, :-1], lon[:, :-1], lat[:, 1:], lon[:, 1:])
    return np.pad(step_km.cumsum(axis=1), ((0, 0), (1, 0)))


def _arrivals(scenario: np.ndarray, landmass: np.ndarray, travelled_km: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """The samples at which a centre reaches a landmass that it has not lately been on.

    A sample that `opens` a step only repeats where the centre already was.
    """
    ashore = np.flatnonzero(landmass != coast.SEA)
    ashore = ashore[np.lexsort((landmass[ashore], scenario[ashore]))]
    is_first = (np.diff(scenario[ashore], prepend=-1) != 0) | (np.diff(landmass[ashore], prepend=-1) != 0)
    was_away = np.diff(travelled_km[ashore], prepend=0) > AWAY_KM
    return np.sort(ashore[(is_first | was_away) & ~opens[ashore]])


def _wind_at_coast_kt(wind_kt: np.ndarray, scenario: np.ndarray, step: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The last wind before the coast, carried on by its trend.

    The point after landfall has already decayed, so it counts only where it is the stronger of the two.
    """
    earlier, last, following = (wind_kt[scenario, point] for point in (np.maximum(step - 1, 0), step, step + 1))
    trend_kt = TREND_KEPT * (last - earlier).clip(-MAX_TREND_KT, MAX_TREND_KT)
    doubt_kt = np.where(step == 0, _present_error_kt(wind_kt)[scenario], 0)
    return (last + doubt_kt + share * np.maximum(trend_kt, following - last)).clip(0, MAX_WIND_KT)


def _present_error_kt(wind_kt: np.ndarray) -> np.ndarray:
    """(scenario) the present wind is itself an estimate. Its errors go in the order of the next winds."""
    level = (wind_kt[:, 1].argsort(kind="stable").argsort() + 0.5) / len(wind_kt)
    return ESTIMATE_ERROR * np.sqrt(wind_kt[:, 0]) * logit(level) * np.sqrt(3) / np.pi
