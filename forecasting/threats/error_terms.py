"""What tells how a track will go astray. `scripts/fit_scenarios.py` finds each term's weight."""

import numpy as np

from forecasting.predictors import path
from forecasting.predictors.build import year_fraction
from forecasting.predictors.windows import Windows

_REGIONS_LON, _REGION_WIDTH = (45, 70, 95, 120, 145, 170, 195), 20


def _recent_motions(windows: Windows) -> list[np.ndarray]:
    """Over 6, 12, 24 and 36 hours. Where the fixes do not reach so far back, the longest that they give."""
    motions = [np.nan_to_num(path.motion(windows, 1))]
    for steps in (2, 4, 6):
        motion = path.motion(windows, steps)
        motions.append(np.where(np.isnan(motion), motions[-1], motion).clip(-4, 4))
    return motions


class ErrorTerms:
    """The terms of some starts."""

    def __init__(self, windows: Windows) -> None:
        self._windows = windows
        self._motions = _recent_motions(windows)
        self._latitude = (np.abs(windows.lat[:, 0]).clip(5, 35) - 17) / 7

    def _regions(self) -> list[np.ndarray]:
        """How near each start is to each of a few longitudes, alone and by latitude."""
        lon = self._windows.lon[:, 0] % 360
        nearness = [np.exp(-(((lon - middle) / _REGION_WIDTH) ** 2)) for middle in _REGIONS_LON]
        return nearness + [each * self._latitude for each in nearness]

    def of_drift(self) -> np.ndarray:
        """(start, term) for the mean error of an extrapolated track."""
        latitude, wind = self._latitude, (self._windows.wind_kt[:, 0] - 55) / 30
        date = 2 * np.pi * year_fraction(self._windows.time)
        state = [np.ones(len(wind)), latitude, latitude**2, wind, wind * latitude, np.cos(date), np.sin(date)]
        _, over_12h, _, _ = self._motions
        motions = [*self._motions, over_12h * latitude, over_12h * wind]
        components = [component for motion in motions for component in motion]
        return np.stack(state + components + self._regions(), axis=1)

    def of_spread(self, age_h: np.ndarray) -> np.ndarray:
        """(start, term) for the size of any track's error, given the age of its run. Weak storms are hard to place."""
        _, over_12h, _, _ = self._motions
        speed = np.hypot(*over_12h).clip(max=2.5)
        log_wind = np.log(self._windows.wind_kt[:, 0] / 50)
        return np.stack([np.ones(len(speed)), log_wind, self._latitude, speed - 0.9, age_h / 24], axis=1)
