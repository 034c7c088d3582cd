"""How near two tracks came to being in the same place at the same time."""

import numpy as np
import pandas as pd

from forecasting.tracks import fixes

SAME_PLACE_KM = 200
TOP_SPEED_KM_H = 35
MAX_GAP = np.timedelta64(12, "h")
"""Tracks that do not overlap in time can still be compared across this gap."""
_HOUR = np.timedelta64(1, "h")


def anchors(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that say where a storm was: observations, and the first hours of forecasts."""
    return rows[rows["lat"].notna() & ~(rows["time"] - rows["base_time"] > MAX_GAP)]


def _points(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    points = rows[[key, "lat", "lon"]].assign(time=fixes.instants(rows["time"]), group=rows.get("group", 0.0))
    return points.rename(columns={key: "key"}).drop_duplicates(["key", "time"]).sort_values("time", kind="stable")


def _slots(points: pd.DataFrame) -> pd.Series:
    return (points["time"] - np.datetime64(0, "us")) // MAX_GAP


def separations(left: pd.DataFrame, right: pd.DataFrame, key: str) -> pd.Series:
    """How far apart, in km, each pair of tracks is that were about at once, allowing for their motion.

    If the rows have a `group`, only tracks of the same group are compared. The nearest pair comes first.
    """
    ours, theirs = _points(left, key), _points(right, key).rename(columns={"key": "other"})
    present = theirs[["group", "other"]].assign(slot=_slots(theirs)).drop_duplicates()
    about = pd.concat(present.assign(slot=present["slot"] + step) for step in (-1, 0, 1)).drop_duplicates()
    pairs = pd.merge_asof(
        ours.assign(slot=_slots(ours)).merge(about, on=["group", "slot"]).sort_values("time", kind="stable"),
        theirs.assign(their_time=theirs["time"]),
        on="time",
        by="other",
        direction="nearest",
    )
    gap_h, tracks = (pairs["time"] - pairs["their_time"]).abs() / _HOUR, [pairs["key"], pairs["other"]]
    apart_km = fixes.distance_km(*(pairs[name].to_numpy() for name in ("lat_x", "lon_x", "lat_y", "lon_y")))
    closest = (gap_h == gap_h.groupby(tracks).transform("min")) & (gap_h <= MAX_GAP / _HOUR)
    return (
        (apart_km - TOP_SPEED_KM_H * gap_h)[closest].clip(lower=0).groupby(tracks).median().sort_values(kind="stable")
    )
