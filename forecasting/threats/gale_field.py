"""The chance of gales on a grid, and its contours, for a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.guidance.runs import HOURS
from forecasting.predictors.inputs import STEP_H
from forecasting.threats import reach
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import KM_PER_DEGREE
from forecasting.tracks.radii import THRESHOLDS_KT

LEVELS = (0.05, 0.1, 0.3, 0.5, 0.7, 0.9)
GALE_KT = THRESHOLDS_KT[0]
QUICK_POINTS, FINE_POINTS = 1100, 6400
QUICK_SCENARIOS = 250
_STRAY_SHARE = 0.02
"""Beyond each edge of the grid the chance is at most this, which is well under the lowest level."""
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
    """The chance that gales reach each point of a grid. The grid is empty if next to no scenario has gales.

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
    """The axes of about so many points, which hold the gales of all but a few stray scenarios."""
    blows, strays = _may_blow(scenarios, lead_h), int(_STRAY_SHARE * len(scenarios))
    if blows.any(axis=1).sum() <= strays:
        return np.empty(0), np.empty(0)
    lat, lon = scenarios.lat, scenarios.lon
    north_degrees = scenarios.radii_km[0].max(axis=0) / KM_PER_DEGREE
    east_degrees = north_degrees / np.cos(np.radians(lat))

    def furthest(degrees: np.ndarray) -> float:
        return float(np.sort(np.where(blows, degrees, -np.inf).max(axis=1))[-1 - strays])

    south, north = -furthest(north_degrees - lat), furthest(north_degrees + lat)
    west, east = -furthest(east_degrees - lon), furthest(east_degrees + lon)
    step = float(np.sqrt(max((north - south) * (east - west), 1) / points))
    return _axis(south, north, step), 180 + _axis(west - 180, east - 180, step)


def _may_blow(scenarios: Scenarios, lead_h: int) -> np.ndarray:
    """(scenario, point) the points with gales, and those next to them, since gales begin and end between points."""
    is_gale = np.pad(scenarios.wind_kt.round() >= GALE_KT, ((0, 0), (1, 1)))
    return (is_gale[:, :-2] | is_gale[:, 1:-1] | is_gale[:, 2:]) & (lead_h + STEP_H > HOURS)


def _axis(low: float, high: float, step: float) -> np.ndarray:
    """Multiples of the step, with one to spare at each end."""
    return step * np.arange(np.floor(low / step) - 1, np.ceil(high / step) + 2)
