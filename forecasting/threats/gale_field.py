"""The chance of gales on a grid, and its contours, for a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.guidance.runs import HOURS
from forecasting.threats import reach
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import KM_PER_DEGREE

LEVELS = (0.05, 0.1, 0.3, 0.5, 0.7, 0.9)
GALE_KT = 34
QUICK_POINTS, FINE_POINTS = 1600, 6400
QUICK_SCENARIOS = 250
_JUST_UNDER = 4e-4
"""A contour runs this far below its level, so that it takes in points whose chance is exactly that."""

Polygon = list[np.ndarray]
"""Closed (point, 2) rings of longitude and latitude: the outline, anticlockwise, and then any holes, clockwise."""


@dataclass(frozen=True)
class GaleField:
    lat: np.ndarray
    """(row) from south to north."""
    lon: np.ndarray
    """(column) running on unbroken past 180°, as the scenarios' does. If the grid spans 180°, a column lies on it."""
    chance: np.ndarray
    """(row, column) the chance of 1-minute winds of 34 kt or more, from 0 to 1."""
    lead_h: int = 120

    def contours(self, levels: Sequence[float] = LEVELS) -> dict[float, list[Polygon]]:
        """For each level, the areas where the chance is at least that. A level's areas lie within the last one's."""
        import contourpy

        if min(self.chance.shape) < 2:
            return {level: [] for level in levels}
        generator = contourpy.contour_generator(self.lon, self.lat, self.chance, fill_type="OuterOffset")
        return {level: _polygons(*generator.filled(level - _JUST_UNDER, np.inf)) for level in levels}


def _polygons(points: list[np.ndarray], offsets: list[np.ndarray]) -> list[Polygon]:
    return [np.split(rings, starts[1:-1]) for rings, starts in zip(points, offsets, strict=True)]


def gale_field(scenarios: Scenarios, lead_h: int = 120, *, fine: bool = False) -> GaleField:
    """The chance that gales reach each point of a grid. The grid is empty if no scenario has gales.

    Args:
        scenarios: The storm's possible futures.
        lead_h: Count the gales up to so many hours after the start.
        fine: Use every scenario and a closer grid, which takes longer.
    """
    sample = scenarios if fine else scenarios.first(QUICK_SCENARIOS)
    lat, lon = _grid(sample, lead_h, FINE_POINTS if fine else QUICK_POINTS)
    if not len(lat):
        return GaleField(lat, lon, np.empty((0, 0)), lead_h)
    grid_lat, grid_lon = np.meshgrid(lat, lon, indexing="ij")
    onset_h = reach.onset_h(sample, grid_lat.ravel(), grid_lon.ravel(), thresholds=1)[0]
    return GaleField(lat, lon, (onset_h <= lead_h).mean(axis=0).reshape(grid_lat.shape), lead_h)


def _grid(scenarios: Scenarios, lead_h: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    """The axes of about so many points, which hold all the scenarios' gales."""
    blows = (scenarios.wind_kt >= GALE_KT) & (lead_h >= HOURS)
    if not blows.any():
        return np.empty(0), np.empty(0)
    lat, lon = scenarios.lat[blows], scenarios.lon[blows]
    north_degrees = scenarios.radii_km[0].max(axis=0)[blows] / KM_PER_DEGREE
    east_degrees = north_degrees / np.cos(np.radians(lat))
    south, north = (lat - north_degrees).min(), (lat + north_degrees).max()
    west, east = (lon - east_degrees).min(), (lon + east_degrees).max()
    step = max(float(np.sqrt((north - south) * (east - west) / points)), 0.05)
    return _axis(south, north, step), 180 + _axis(west - 180, east - 180, step)


def _axis(low: float, high: float, step: float) -> np.ndarray:
    """Multiples of the step, with one to spare at each end."""
    return step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2)
