"""Where the storm will probably be at each lead, and how far out that may be."""

from dataclasses import dataclass

import numpy as np

from forecasting.predictors.inputs import LEADS_H, STEP_H
from forecasting.predictors.windows import Windows
from forecasting.support import array_records
from forecasting.tracks.fixes import wrap

# Mean motion in degrees per 6 hours, by distance from the equator, read from seasons before 2016.
_LATITUDES = (7, 12, 17, 22, 27, 32, 40)
_EASTWARD = (-0.4, -0.45, -0.38, -0.14, 0.25, 0.8, 1.3)
_POLEWARD = (0.16, 0.2, 0.3, 0.5, 0.75, 1.05, 1.3)
# South Pacific storms, in the monsoon westerlies and the convergence zone, drift further south-east.
_PACIFIC_LON = (125, 175)
_PACIFIC_EASTWARD, _PACIFIC_POLEWARD = 0.6, 0.15
_MEMORY = 0.9
"""The share of a storm's departure from the mean motion that is left after 6 hours."""

# Growth of the error in position along each axis, in km per hour.
CLIMATOLOGY_ERROR, EXTRAPOLATION_ERROR, FORECAST_ERROR = 9.0, 5.5, 2.3


@dataclass(frozen=True)
class GivenTrack:
    """A track from elsewhere, as (case, lead) positions: NaN from where it ends, or if there is none."""

    lat: np.ndarray
    lon: np.ndarray
    error_rate: np.ndarray
    """(case, lead) growth of its error in km per hour; NaN where that is the extrapolation's own."""

    @staticmethod
    def none(cases: int) -> "GivenTrack":
        return GivenTrack(*np.full((3, cases, len(LEADS_H)), np.nan, np.float32))

    def take(self, rows: np.ndarray) -> "GivenTrack":
        return array_records.take(self, rows)


@dataclass(frozen=True)
class Path:
    """Arrays of (case, 1 + lead), beginning at the fix. Longitude runs on unbroken past 180°."""

    lat: np.ndarray
    lon: np.ndarray
    error_km: np.ndarray

    def at(self, lead_h: int) -> tuple[np.ndarray, np.ndarray]:
        """Each case's latitude and longitude at 0 hours, or at one of `LEADS_H`."""
        return self.lat[:, lead_h // STEP_H], self.lon[:, lead_h // STEP_H]


def _mean_motion(lat: np.ndarray, pacific: np.ndarray) -> np.ndarray:
    eastward = np.interp(np.abs(lat), _LATITUDES, _EASTWARD) + _PACIFIC_EASTWARD * pacific
    poleward = np.interp(np.abs(lat), _LATITUDES, _POLEWARD) + _PACIFIC_POLEWARD * pacific
    return np.stack([poleward * np.sign(lat), eastward])


def motion(windows: Windows, steps: int) -> np.ndarray:
    """Northward and eastward degrees per 6 hours, over the last `steps`; NaN if the window is shorter."""
    northward = windows.lat[:, 0] - windows.lat[:, steps]
    eastward = wrap(windows.lon[:, 0] - windows.lon[:, steps])
    return np.stack([northward, eastward]) / steps


def expected(windows: Windows, given: GivenTrack, *, moving: bool) -> Path:
    """The given track while it lasts, then the latest motion turning towards the climatological one."""
    here = np.stack([windows.lat[:, 0], windows.lon[:, 0]])
    pacific = np.interp(here[1] % 360, _PACIFIC_LON, (0, 1)) * (here[0] < 0)
    departure = np.nan_to_num(motion(windows, 1) - _mean_motion(here[0], pacific)) * moving
    points = [here]
    for lat, lon in zip(given.lat.T, given.lon.T, strict=True):
        mean = _mean_motion(here[0], pacific)
        step = np.where(np.isnan(lat), mean + _MEMORY * departure, [lat - here[0], wrap(lon - here[1])])
        here, departure = here + step, step - mean
        points.append(here)
    own_rate = EXTRAPOLATION_ERROR if moving else CLIMATOLOGY_ERROR
    growth_km = STEP_H * np.nan_to_num(given.error_rate, nan=own_rate)
    lat, lon = np.stack(points, axis=-1, dtype=np.float32)
    return Path(lat.clip(-70, 70), lon, np.pad(growth_km.cumsum(axis=1), ((0, 0), (1, 0))))
