"""What the scenarios bring to each place: the chance of strong winds, when they begin, and the closest approach."""

from dataclasses import dataclass

import numpy as np

from forecasting.predictors.inputs import STEP_H, USUAL_LEADS_H
from forecasting.support import array_records
from forecasting.threats import reach
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import distance_km

CHANCES = ("p34", "p50", "p64")
LEAST_CHANCE = 0.02
"""A place is threatened from this chance of gales. Below it, too few scenarios bring them to say when."""
EARLIEST_SHARE = 0.1
"""Of the scenarios that bring gales, no more than this share bring them before the earliest reasonable onset."""


@dataclass(frozen=True)
class AtPlaces:
    """Each array's first axis is the place. Times are whole hours after the start."""

    chances: np.ndarray
    """(place, lead, threshold) of winds of 34, 50 and 64 kt at any time up to each of `USUAL_LEADS_H`."""
    earliest_h: np.ndarray
    """The onset of gales, if they come. NaN where the place is not threatened."""
    likeliest_h: np.ndarray
    closest_km: np.ndarray
    closest_h: np.ndarray

    def take(self, rows: np.ndarray) -> "AtPlaces":
        return array_records.take(self, rows)


def _chances(onset_h: np.ndarray) -> np.ndarray:
    counts = [np.count_nonzero(onset_h <= lead_h, axis=1) for lead_h in USUAL_LEADS_H]
    return np.transpose(counts, (2, 0, 1)) / onset_h.shape[1]


def _onsets_h(gales_h: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The earliest reasonable and the median onset, among the (scenario, place) onsets that come."""
    in_order_h, coming = np.sort(gales_h.T), np.isfinite(gales_h).sum(axis=0)
    ranks = np.array([EARLIEST_SHARE * coming, (coming - 1) / 2]).astype(int)
    onsets_h = in_order_h[np.arange(len(coming)), ranks]
    earliest_h, likeliest_h = np.where(coming / len(gales_h) >= LEAST_CHANCE, onsets_h, np.nan)
    return np.floor(earliest_h), np.round(likeliest_h)


def _closest(scenarios: Scenarios, lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The central track's least distance and its hour, for as long as the system more likely lasts than not."""
    points_h = STEP_H * np.arange(len(scenarios.centre_lat))
    lasts = (scenarios.wind_kt > 0).mean(axis=0) >= 0.5
    hours = np.arange(points_h[lasts].max(initial=0) + 1)
    track = (np.interp(hours, points_h, degrees) for degrees in (scenarios.centre_lat, scenarios.centre_lon))
    apart_km = distance_km(lat[:, None], lon[:, None], *track)
    return apart_km.min(axis=1), apart_km.argmin(axis=1)


def at_places(scenarios: Scenarios, lat: np.ndarray, lon: np.ndarray) -> AtPlaces:
    """For places at these degrees north and east, in either convention of longitude."""
    onset_h = reach.onset_h(scenarios, lat, lon)
    reached = np.flatnonzero(np.isfinite(onset_h[0].min(axis=0)))
    onset_h = onset_h[:, :, reached]
    chances = np.zeros((len(lat), len(USUAL_LEADS_H), len(CHANCES)))
    earliest_h, likeliest_h = np.full((2, len(lat)), np.nan)
    chances[reached] = _chances(onset_h)
    earliest_h[reached], likeliest_h[reached] = _onsets_h(onset_h[0])
    closest_km, closest_h = _closest(scenarios, lat, lon)
    return AtPlaces(chances, earliest_h, likeliest_h, closest_km, closest_h)
