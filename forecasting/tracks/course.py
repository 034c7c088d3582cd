"""Where and when a storm was, and how far one can go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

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


class Approach(NamedTuple):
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
        nearest, gaps_h = theirs._nearest_in_time(ours.time_h)
        closest = gaps_h == gaps_h.min()
        beside = nearest[closest]
        apart_km = distance_km(ours.lat[closest], ours.lon[closest], theirs.lat[beside], theirs.lon[beside])
        median_km = np.sort(apart_km)[(len(apart_km) - 1) // 2]
        concurrent = ours.time_h[0] <= theirs.time_h[-1] and theirs.time_h[0] <= ours.time_h[-1]
        return Approach(float(gaps_h.min()), float(median_km), bool(concurrent))

    def _nearest_in_time(self, time_h: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each time, the place of this course's nearest point, and the hours between the two."""
        after = np.searchsorted(self.time_h, time_h).clip(max=len(self) - 1)
        before = (after - 1).clip(min=0)
        before_h, after_h = np.abs(self.time_h[[before, after]] - time_h)
        return np.where(before_h < after_h, before, after), np.minimum(before_h, after_h)


def joined(parts: Sequence[Course]) -> Course:
    """One storm's course, from what several sources say of it."""
    whole = Course(
        time_h=np.concatenate([part.time_h for part in parts]),
        lat=np.concatenate([part.lat for part in parts]),
        lon=np.concatenate([part.lon for part in parts]),
        wind=np.concatenate([part.wind for part in parts]),
    )
    return whole.take(np.argsort(whole.time_h, kind="stable"))


def courses(points: pd.DataFrame, by: str = "storm") -> dict[Any, Course]:
    """A course for each value of a column, from rows with `time`, `lat`, `lon` and `wind`."""
    codes, keys = groups.coded(points[by])
    whole = Course(hours(points["time"]), points["lat"].to_numpy(), points["lon"].to_numpy(), points["wind"].to_numpy())
    order = np.lexsort((whole.time_h, codes))
    in_order = whole.take(order)
    edges = np.searchsorted(codes[order], np.arange(len(keys) + 1)).tolist()
    spans = [slice(first, end) for first, end in pairwise(edges)]
    return {key: in_order.take(span) for key, span in zip(keys.tolist(), spans, strict=True)}


def run_origins(guidance: pd.DataFrame, by: str = "storm") -> pd.DataFrame:
    """One point for each cycle of guidance: the earliest position of its runs, or else none at its start time."""
    lead = instants(guidance["time"]) - instants(guidance["base_time"])
    usable = guidance["lat"].notna().to_numpy() & (lead <= FIRST_HOURS)
    cycle = groups.by(guidance, [by, "base_time"])
    earliness = -np.where(usable, lead, 2 * FIRST_HOURS)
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
