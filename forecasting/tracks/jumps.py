"""Fixes that no storm could have reached from their neighbours, in position, wind or time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forecasting.support.wording import iso
from forecasting.tracks import groups
from forecasting.tracks.course import Course, reach_km
from forecasting.tracks.fixes import distance_km, hours
from forecasting.tracks.record import Rank
from forecasting.tracks.units import OVERALL_FACTOR, to_knots

# In 6 hours, JTWC's southern winds have risen by 55 kt at most, and fallen by 60. Its longest gap is 10 days.
RISE_KT, FALL_KT, MORE_KT_PER_H = 65, 80, 2.5
GAP_H, LONE_GAP_H = 30 * 24, 7 * 24


@dataclass(frozen=True)
class Jump:
    row: int
    """The place of the doubtful fix in the table."""
    text: str


@dataclass(frozen=True)
class _Tracks:
    """Fixes in order of track and time, with their winds in knots."""

    course: Course
    longest_gap_h: np.ndarray

    def faults(self, earlier: Any, later: Any) -> dict[str, Any]:
        course = self.course
        gap_h, rise_kt = (values[later] - values[earlier] for values in (course.time_h, course.wind))
        apart_km = distance_km(course.lat[earlier], course.lon[earlier], course.lat[later], course.lon[later])
        leeway_kt = MORE_KT_PER_H * np.maximum(gap_h - 6, 0)
        return {
            "time": gap_h > np.minimum(self.longest_gap_h[earlier], self.longest_gap_h[later]),
            "position": apart_km > reach_km(gap_h),
            "wind": (rise_kt > RISE_KT + leeway_kt) | (-rise_kt > FALL_KT + leeway_kt),
        }

    def fault(self, one: int, other: int) -> str | None:
        return next((kind for kind, found in self.faults(min(one, other), max(one, other)).items() if found), None)


def _described(fixes: pd.DataFrame, row: int, neighbour: int, kind: str) -> str:
    fix, other = fixes.iloc[row], fixes.iloc[neighbour]
    gap_h = abs(fix["time"] - other["time"]) / pd.Timedelta(hours=1)
    if kind == "time":
        return f"{iso(fix['time'])} is {gap_h / 24:,.0f} days from the fix of {iso(other['time'])}. Check the date."
    since = f"the fix of {iso(other['time'])}, {gap_h:g} h {'earlier' if neighbour < row else 'later'}"
    if kind == "wind":
        winds = (
            f"{fix['wind']:g} {fix['unit']} at {iso(fix['time'])} is too far from the {other['wind']:g} {other['unit']}"
        )
        return f"a wind of {winds} of {since}. Check the wind and its unit."
    apart_km = distance_km(fix["lat"], fix["lon"], other["lat"], other["lon"])
    return f"the position at {iso(fix['time'])} is {apart_km:,.0f} km from {since}. Check it, and E or W."


def _outliers(tracks: _Tracks, stretches: list[np.ndarray], suspect: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """Walk both ways from one track's soundest stretch. Gives each fix out of reach, the last sound one, and why."""
    sound = max(stretches, key=lambda rows: (np.sum(~suspect[rows]), len(rows)))
    first, last = stretches[0][0], stretches[-1][-1]
    for trusted, outward in (
        (sound[-1], range(sound[-1] + 1, last + 1)),
        (sound[0], range(sound[0] - 1, first - 1, -1)),
    ):
        for row in outward:
            if suspect[row] and (kind := tracks.fault(trusted, row)):
                yield row, trusted, kind
            else:
                trusted = row


def jumps(fixes: pd.DataFrame, suspect: np.ndarray) -> list[Jump]:
    """The jumps among the `suspect` rows of a table of `IN_FORCE`. The other rows are taken to be right."""
    if len(fixes) < 2:
        return []
    wind_kt = to_knots(fixes["wind"], fixes["unit"], fixes["minutes"], OVERALL_FACTOR).to_numpy()
    course = Course(hours(fixes["time"]), fixes["lat"].to_numpy(), fixes["lon"].to_numpy(), wind_kt)
    track = groups.by(fixes, ["storm", "agency"])
    continues = np.diff(track) == 0
    close = continues & (np.diff(course.time_h) <= LONE_GAP_H)
    tracks = _Tracks(course, np.where(np.r_[close, False] | np.r_[False, close], GAP_H, LONE_GAP_H))
    steps = np.arange(len(fixes) - 1)
    breaks = np.flatnonzero(continues & np.any(list(tracks.faults(steps, steps + 1).values()), axis=0)) + 1
    suspect = suspect & (fixes["rank"].to_numpy() > Rank.LEAD_ZERO)
    found = []
    for number in np.unique(track[breaks]):
        rows = np.arange(*np.searchsorted(track, [number, number + 1]))
        stretches = np.split(rows, breaks[track[breaks] == number] - rows[0])
        found += [Jump(row, _described(fixes, row, *why)) for row, *why in _outliers(tracks, stretches, suspect)]  # type: ignore[arg-type]
    return sorted(found, key=lambda jump: jump.row)
