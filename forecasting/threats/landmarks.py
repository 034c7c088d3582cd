"""A stretch of coast in words, by the towns that stand on it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.threats import coast
from forecasting.tracks.fixes import distance_km, wrap

NEAR_KM = 50
SPAN_KM = 100
"""A shorter stretch is named by one town, and not by one at each end."""
FAME_KM = 12
"""A town with ten times the people is the better landmark even if it is this much further away."""
OFFSHORE_KM = 150
"""A town on another landmass must be this much closer to be the better landmark."""
SHARED = ("Africa", "New Guinea", "Timor")
"""Landmasses of several countries, where the country says more."""
_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")

Point = tuple[float, float]
"""Latitude and longitude."""


@dataclass(frozen=True)
class Landmarks:
    place: np.ndarray
    country: np.ndarray
    lat: np.ndarray
    lon: np.ndarray
    fame_km: np.ndarray
    landmass: np.ndarray

    @staticmethod
    def of(places: pd.DataFrame) -> "Landmarks":
        """From a table like the gazetteer's."""
        lat, lon, people = (places[name].to_numpy(np.float32, na_value=0) for name in ("lat", "lon", "population"))
        fame_km = FAME_KM * np.log10(people.clip(100, 100_000))
        return Landmarks(places["place"].array, places["country"].array, lat, lon, fame_km, _landmass_beside(lat, lon))

    def describe(self, landmass: int, middle: Point, ends: tuple[Point, Point]) -> str:
        """Such as "Efate, near Port Vila" or "Madagascar, between Mahanoro and Manakara"."""
        town, first, last = self._best(landmass, [middle, *ends])
        name = coast.name(landmass)
        if not name:
            return self._lesser_island(landmass, town, middle)
        if name in SHARED:
            name = " and ".join(dict.fromkeys(filter(None, self.country[[first, last]]))) or name
        is_long = distance_km(*ends[0], *ends[1]) > SPAN_KM
        if is_long and first != last and (self.landmass[[first, last]] == landmass).all():
            return f"{name}, {self._span(first, last, ends)}"
        if self.landmass[town] != landmass or self.place[town] == name:
            return name
        return f"{name}, {self._from_town(town, middle)}"

    def _best(self, landmass: int, points: list[Point]) -> list[int]:
        lat, lon = np.array(points, np.float32).T[..., None]
        handicap_km = OFFSHORE_KM * (self.landmass != landmass) - self.fame_km
        return (distance_km(lat, lon, self.lat, self.lon) + handicap_km).argmin(axis=1).tolist()

    def _km(self, town: int, point: Point) -> float:
        return float(distance_km(self.lat[town], self.lon[town], *point))

    def _lesser_island(self, landmass: int, town: int, point: Point) -> str:
        country = f" ({self.country[town]})" if self.country[town] else ""
        is_on_it = self.landmass[town] == landmass
        if is_on_it and not coast.is_group(landmass):
            return f"{self.place[town]}{country}"
        where = self._from_town(town, point) if is_on_it else self._bearing(town, point)
        return f"{'Islands' if coast.is_group(landmass) else 'An island'} {where}{country}"

    def _span(self, first: int, last: int, ends: tuple[Point, Point]) -> str:
        start, end = self._end(first, ends[0]), self._end(last, ends[1])
        are_towns = (start, end) == (self.place[first], self.place[last])
        return f"between {start} and {end}" if are_towns else f"from {start} to {end}"

    def _end(self, town: int, point: Point) -> str:
        return self.place[town] if self._km(town, point) <= NEAR_KM else self._bearing(town, point)

    def _from_town(self, town: int, point: Point) -> str:
        return f"near {self.place[town]}" if self._km(town, point) <= NEAR_KM else self._bearing(town, point)

    def _bearing(self, town: int, point: Point) -> str:
        lat, lon = point
        east, north = wrap(lon - self.lon[town]) * math.cos(math.radians(lat)), lat - self.lat[town]
        direction = _COMPASS[round(math.degrees(math.atan2(east, north)) / 45) % len(_COMPASS)]
        return f"{max(round(self._km(town, point), -1), 10):.0f} km {direction} of {self.place[town]}"


def _landmass_beside(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """A port may fall in a cell of sea, and then takes the landmass of a cell next to it."""
    landmass = coast.landmass_at(lat, lon)
    afloat = landmass == coast.SEA
    north, east = np.mgrid[-1:2, -1:2].reshape(2, -1, 1) / coast.CELLS_PER_DEGREE
    landmass[afloat] = coast.landmass_at(lat[afloat] + north, lon[afloat] + east).max(axis=0)
    return landmass
