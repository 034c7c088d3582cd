"""Where and when a storm was, and how far one can go."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks import groups
from forecasting.tracks.fixes import distance_km, hours, instants

# JTWC's best tracks of 1945-2024 have one step of 1,023 km in 6 hours, and no other above 630 km.
LEEWAY_KM, TOP_SPEED_KM_H = 450, 100
FIRST_HOURS = np.timedelta64(12, "h")
"""So far into a run, its positions still say which storm it is about."""


def reach_km(gap_h: Any) -> Any:
    """The furthest that a storm's reported centre can move in this time."""
    return LEEWAY_KM + TOP_SPEED_KM_H * gap_h


@dataclass(frozen=True)
class Approach:
    """Two courses, at the times when they are nearest in time."""

    gap_h: float
    apart_km: float
    """NaN if either has no position."""
    concurrent: bool
    """Whether one began before the other ended."""


@dataclass(frozen=True)
class Course:
    """Arrays in order of time, which is in hours since 1970."""

    time_h: np.ndarray
    lat: np.ndarray
    lon: np.ndarray
    wind: np.ndarray
    """As given, in any unit."""

    def __len__(self) -> int:
        return len(self.time_h)

    def take(self, rows: Any) -> "Course":
        return Course(self.time_h[rows], self.lat[rows], self.lon[rows], self.wind[rows])

    def located(self) -> "Course":
        """Its points that have a position, unless none has."""
        known = np.isfinite(self.lat)
        return self if known.all() or not known.any() else self.take(known)

    def approach(self, other: "Course") -> Approach:
        ours, theirs = self.located(), other.located()
        after = np.searchsorted(theirs.time_h, ours.time_h).clip(max=len(theirs) - 1)
        before = (after - 1).clip(min=0)
        gaps_h = np.abs(theirs.time_h[[before, after]] - ours.time_h)
        nearest, gap_h = np.where(gaps_h[0] < gaps_h[1], before, after), gaps_h.min(axis=0)
        rows = gap_h == gap_h.min()
        apart_km = distance_km(ours.lat[rows], ours.lon[rows], theirs.lat[nearest[rows]], theirs.lon[nearest[rows]])
        concurrent = ours.time_h[0] <= theirs.time_h[-1] and theirs.time_h[0] <= ours.time_h[-1]
        return Approach(float(gap_h.min()), float(np.sort(apart_km)[(len(apart_km) - 1) // 2]), bool(concurrent))


def joined(parts: Sequence[Course]) -> Course:
    """One storm's course, from what several sources say of it."""
    whole = Course(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(Course)))
    return whole.take(np.argsort(whole.time_h, kind="stable"))


def courses(points: pd.DataFrame, by: str = "storm") -> dict[Any, Course]:
    """A course for each value of a column, from rows with `time`, `lat`, `lon` and `wind`."""
    codes, keys = groups.coded(points[by])
    whole = Course(hours(points["time"]), *(points[name].to_numpy() for name in ("lat", "lon", "wind")))
    order = np.lexsort((whole.time_h, codes))
    edges, whole = np.searchsorted(codes[order], np.arange(len(keys) + 1)).tolist(), whole.take(order)
    return {
        key: whole.take(slice(first, end)) for key, first, end in zip(keys.tolist(), edges[:-1], edges[1:], strict=True)
    }


def run_origins(guidance: pd.DataFrame, by: str = "storm") -> pd.DataFrame:
    """One point for each cycle of guidance: the earliest position of its runs, or else none at its start time."""
    lead = instants(guidance["time"]) - instants(guidance["base_time"])
    usable = guidance["lat"].notna().to_numpy() & (lead <= FIRST_HOURS)
    cycle, earliness = groups.by(guidance, [by, "base_time"]), -np.where(usable, lead, 2 * FIRST_HOURS)
    earliest = np.flatnonzero(earliness == groups.greatest(cycle, earliness))
    first = earliest[np.unique(cycle[earliest], return_index=True)[1]]
    origins, usable = guidance.take(first), usable[first]
    if usable.all():
        return origins
    return origins.assign(
        time=origins["time"].where(usable, origins["base_time"]),
        lat=origins["lat"].where(usable),
        lon=origins["lon"].where(usable),
    )
