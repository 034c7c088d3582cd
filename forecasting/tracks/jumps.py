"""Fixes that no storm could have reached from their neighbours, in position, wind or time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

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


class Jump(NamedTuple):
    row: int
    """The place of the doubtful fix in the table."""
    text: str


class _StepLimits(NamedTuple):
    """Which steps are possible between fixes. They are in order of track and time, with their winds in knots."""

    course: Course
    longest_gap_h: np.ndarray

    def faults(self, earlier: Any, later: Any) -> dict[str, Any]:
        course = self.course
        gap_h = course.time_h[later] - course.time_h[earlier]
        rise_kt = course.wind[later] - course.wind[earlier]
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
        ours = f"{fix['wind']:g} {fix['unit']} at {iso(fix['time'])}"
        theirs = f"{other['wind']:g} {other['unit']} of {since}"
        return f"a wind of {ours} is too far from the {theirs}. Check the wind and its unit."
    apart_km = distance_km(fix["lat"], fix["lon"], other["lat"], other["lon"])
    return f"the position at {iso(fix['time'])} is {apart_km:,.0f} km from {since}. Check it, and E or W."


def _outliers(limits: _StepLimits, stretches: list[np.ndarray], suspect: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """Walk both ways from one track's soundest stretch. Gives each fix out of reach, the last sound one, and why."""
    sound = max(stretches, key=lambda rows: (np.sum(~suspect[rows]), len(rows)))
    first, last = stretches[0][0], stretches[-1][-1]
    onward = range(sound[-1] + 1, last + 1)
    backward = range(sound[0] - 1, first - 1, -1)
    for trusted, outward in ((sound[-1], onward), (sound[0], backward)):
        for row in outward:
            if suspect[row] and (kind := limits.fault(trusted, row)):
                yield row, trusted, kind
            else:
                trusted = row


def _limits(fixes: pd.DataFrame, continues: np.ndarray) -> _StepLimits:
    """`continues` marks the steps from one row to the next that stay on one track."""
    wind_kt = to_knots(fixes["wind"], fixes["unit"], fixes["minutes"], OVERALL_FACTOR).to_numpy()
    course = Course(hours(fixes["time"]), fixes["lat"].to_numpy(), fixes["lon"].to_numpy(), wind_kt)
    is_short = continues & (np.diff(course.time_h) <= LONE_GAP_H)
    has_neighbour = np.r_[is_short, False] | np.r_[False, is_short]
    return _StepLimits(course, longest_gap_h=np.where(has_neighbour, GAP_H, LONE_GAP_H))


def jumps(fixes: pd.DataFrame, suspect: np.ndarray) -> list[Jump]:
    """The jumps among the `suspect` rows of a table of `IN_FORCE`. The other rows are taken to be right."""
    if len(fixes) < 2:
        return []
    track = groups.by(fixes, ["storm", "agency"])
    continues = np.diff(track) == 0
    limits = _limits(fixes, continues)
    steps = np.arange(len(fixes) - 1)
    is_impossible = np.any(list(limits.faults(steps, steps + 1).values()), axis=0)
    breaks = np.flatnonzero(continues & is_impossible) + 1
    suspect = suspect & (fixes["rank"].to_numpy() > Rank.LEAD_ZERO)
    found = []
    for number in np.unique(track[breaks]):
        first, end = np.searchsorted(track, [number, number + 1])
        stretches = np.split(np.arange(first, end), breaks[track[breaks] == number] - first)
        for row, neighbour, kind in _outliers(limits, stretches, suspect):
            found.append(Jump(row, _described(fixes, row, neighbour, kind)))
    return sorted(found, key=lambda jump: jump.row)
