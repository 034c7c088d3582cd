"""Each aid's latest run at each of our start times. An ensemble's members become one run with a spread."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import partial

import numpy as np
import pandas as pd

from forecasting.guidance import aids
from forecasting.guidance.aids import Aid, AidKind, Role
from forecasting.predictors.inputs import LEADS_H
from forecasting.tracks.fixes import hours, wrap

MAX_AGE_H = 24
MAX_AGE = pd.Timedelta(hours=MAX_AGE_H)
HOURS = np.r_[0, LEADS_H]
LASTING_SHARE = 0.5
"""An ensemble's mean ends when fewer than this share of its members remain."""
_RUN_SPAN_H = 10_000
"""How far apart runs are laid along one axis: far more than any of them lasts."""


@dataclass(frozen=True)
class Runs:
    """One row for each pair of a start and an aid that had begun a run by then."""

    start: np.ndarray
    """The row of the start."""
    name: np.ndarray
    aid: np.ndarray
    """Of `Aid`."""
    age_h: np.ndarray
    members: np.ndarray
    """0 for a single run."""
    wind_kt: np.ndarray
    """(pair, 1 + lead) as issued, from our start time on; NaN where the run does not reach, or is too old."""
    spread_kt: np.ndarray
    """The members' standard deviation."""
    lat: np.ndarray
    lon: np.ndarray
    member_points: np.ndarray
    """For an ensemble, a function that gives the table of its members' points. Few starts are ever asked for them."""

    @staticmethod
    def none() -> "Runs":
        objects, counts, series = np.empty(0, object), np.empty(0, int), np.empty((0, len(HOURS)))
        return Runs(
            start=counts,
            name=objects,
            aid=objects,
            age_h=np.empty(0),
            members=counts,
            wind_kt=series,
            spread_kt=series,
            lat=series,
            lon=series,
            member_points=objects,
        )

    def __len__(self) -> int:
        return len(self.start)

    def take(self, pairs: np.ndarray) -> "Runs":
        return Runs(*(getattr(self, field.name)[pairs] for field in fields(self)))

    def of(self, start: int) -> "Runs":
        """One start's runs, with that start as row 0."""
        own = self.take(self.start == start)
        own.start[:] = 0
        return own

    def facts(self, attribute: str) -> np.ndarray:
        """An attribute of each row's `Aid`."""
        return np.array([getattr(aid, attribute) for aid in self.aid], object)

    def are(self, *kinds: AidKind) -> np.ndarray:
        return np.array([aid.kind in kinds for aid in self.aid], bool)

    def called(self, words: Collection[str]) -> np.ndarray:
        """The rows of every family that one of these words names, or names an aid of."""
        plain = {word.casefold() for word in words}
        loaded = [aid for name, aid in zip(self.name, self.aid, strict=True) if name.casefold() in plain]
        named = [*loaded, *aids.identify(words).values()]
        families = plain | {aid.family.casefold() for aid in named}
        return np.array([aid.family.casefold() in families for aid in self.aid], bool)


def _named(guidance: pd.DataFrame) -> tuple[np.ndarray, list[str], list[Aid]]:
    """Each point's place in a list of names and of aids, in which each ensemble's members share one entry."""
    codes, given = pd.factorize(guidance["aid"])
    identified = aids.identify(given.tolist())
    entries: dict[str, Aid] = {}

    def place_of(name: str, aid: Aid) -> int:
        label = f"{aid.family} members" if aid.role == Role.MEMBER else name
        entries.setdefault(label, aid)
        return list(entries).index(label)

    # A point with a member's number belongs to an ensemble, whatever its aid's name stands for.
    places = [(place_of(name, aid), place_of(name, aids.as_member(aid))) for name, aid in identified.items()]
    as_named, as_member = np.array(places).T
    entry = np.where(guidance["member"] >= 0, as_member[codes], as_named[codes])
    return entry, list(entries), list(entries.values())


def _ensemble_means(members: pd.DataFrame) -> pd.DataFrame:
    first_lon = members.groupby("run")["lon"].transform("first")
    unbroken_lon = first_lon + wrap(members["lon"] - first_lon)
    by_lead = members.assign(lon=unbroken_lon).groupby(["run", "lead_h"], as_index=False)
    means = by_lead.agg(
        wind_kt=("wind_kt", "mean"),
        spread_kt=("wind_kt", "std"),
        lat=("lat", "mean"),
        lon=("lon", "mean"),
        members=("run", "size"),
    )
    most = means.groupby("run")["members"].transform("max")
    return means.assign(members=most)[means["members"] >= LASTING_SHARE * most]


def _resampled(points: pd.DataFrame, column: str, pairs: pd.DataFrame) -> np.ndarray:
    """All runs are laid end to end along one axis, so that one interpolation serves them all."""
    points = points[points[column].notna()]
    wanted_h = pairs["age_h"].to_numpy()[:, None] + HOURS
    if points.empty:
        return np.full(wanted_h.shape, np.nan)
    values = np.unwrap(points[column], period=360) if column == "lon" else points[column].to_numpy()
    run = pairs["run"].to_numpy(int)
    axis_h = _RUN_SPAN_H * points["run"] + points["lead_h"]
    resampled = np.interp(_RUN_SPAN_H * run[:, None] + wanted_h, axis_h, values)
    reach_h = points.groupby("run")["lead_h"].agg(["min", "max"]).reindex(run)
    is_reached = (wanted_h >= reach_h["min"].to_numpy()[:, None]) & (wanted_h <= reach_h["max"].to_numpy()[:, None])
    is_fresh = wanted_h[:, :1] <= MAX_AGE_H
    return np.where(is_reached & is_fresh, resampled, np.nan)


def _points_of(members: pd.DataFrame, run: int) -> pd.DataFrame:
    return members[members["run"] == run]


def _pairs(starts: pd.DataFrame, runs: pd.DataFrame, least_age_h: float) -> pd.DataFrame:
    """For each start and aid, the latest run that is old enough, and its age."""
    wanted = pd.DataFrame(
        {"storm": starts["storm"].array, "start": np.arange(len(starts)), "now_h": hours(starts["time"])}
    )
    wanted = wanted.assign(by_h=wanted["now_h"] - least_age_h).merge(runs[["storm", "entry"]].drop_duplicates())
    pairs = pd.merge_asof(
        wanted.sort_values("by_h"), runs.sort_values("base_h"), left_on="by_h", right_on="base_h", by=["storm", "entry"]
    )
    pairs = pairs.dropna(subset="run")
    return pairs.assign(age_h=pairs["now_h"] - pairs["base_h"]).sort_values(["start", "entry"])


def _numbered_by_run(guidance: pd.DataFrame, entry: np.ndarray) -> pd.DataFrame:
    """The points with their times in hours. All members of one ensemble from one start share a `run`."""
    base_h = hours(guidance["base_time"])
    points = guidance[["storm", "aid", "member", "wind_kt", "lat", "lon"]]
    points = points.assign(entry=entry, base_h=base_h, lead_h=hours(guidance["time"]) - base_h)
    return points.assign(run=points.groupby(["storm", "entry", "base_h"], sort=False).ngroup())


def _one_line_a_run(points: pd.DataFrame, identified: list[Aid]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The single runs with the ensembles' means, in order; and the members that the means came from."""
    is_member = np.array([aid.role == Role.MEMBER for aid in identified])[points["entry"]]
    members = points[is_member]
    lines = points[~is_member].assign(spread_kt=np.nan, members=0)
    if len(members):
        lines = pd.concat([lines, _ensemble_means(members)])
    return lines.sort_values(["run", "lead_h"]), members


def latest_runs(starts: pd.DataFrame, guidance: pd.DataFrame, least_age_h: float = 0) -> Runs:
    """From each start, each aid's latest run that is at least so old. On shift, runs arrive hours late."""
    if guidance.empty:
        return Runs.none()
    entry, names, identified = _named(guidance)
    points = _numbered_by_run(guidance, entry)
    runs = points.loc[points["lead_h"] > 0, ["storm", "entry", "base_h", "run"]].drop_duplicates("run")
    if runs.empty or (pairs := _pairs(starts, runs, least_age_h)).empty:
        return Runs.none()
    is_used = points["run"].isin(pairs["run"]) & (points["lead_h"] < _RUN_SPAN_H / 2)
    lines, members = _one_line_a_run(points[is_used], identified)
    return Runs(
        start=pairs["start"].to_numpy(),
        name=np.array(names, object)[pairs["entry"]],
        aid=np.array(identified, object)[pairs["entry"]],
        age_h=pairs["age_h"].to_numpy(),
        members=lines.groupby("run")["members"].first().reindex(pairs["run"], fill_value=0).to_numpy(int),
        wind_kt=_resampled(lines, "wind_kt", pairs),
        spread_kt=_resampled(lines, "spread_kt", pairs),
        lat=_resampled(lines, "lat", pairs),
        lon=_resampled(lines, "lon", pairs),
        member_points=np.array([partial(_points_of, members, run) for run in pairs["run"]], object),
    )


def _members(runs: Runs, pair: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One ensemble's points, with each member as a run of its own, and a row for each member."""
    points = runs.member_points[pair]()
    points = points.assign(run=points.groupby(["aid", "member"]).ngroup()).sort_values(["run", "lead_h"])
    return points, points.drop_duplicates("run").assign(age_h=runs.age_h[pair])


def members_resampled(runs: Runs, pair: int) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes of one ensemble's members, as (member, 1 + lead) from our start time on."""
    points, members = _members(runs, pair)
    return _resampled(points, "lat", members), _resampled(points, "lon", members)


def member_winds(runs: Runs, pair: int) -> tuple[list[str], np.ndarray]:
    """The names of one ensemble's members, and their winds in knots as (member, 1 + lead) from our start time on."""
    points, members = _members(runs, pair)
    names = members["aid"].astype(str)
    if names.nunique() == 1:
        names += " member " + members["member"].astype(str)
    return names.tolist(), _resampled(points, "wind_kt", members)


def joined_to_now(series: np.ndarray, now: np.ndarray) -> np.ndarray:
    """(pair, 1 + lead) runs, with any whose first point lies ahead joined to the present by a straight line."""
    first = np.isfinite(series).argmax(axis=1)[:, None]
    first_h, first_value = HOURS[first], np.take_along_axis(series, first, axis=1)
    line = now[:, None] + (first_value - now[:, None]) * HOURS / np.maximum(first_h, 1)
    return np.where(first_h > HOURS, line, series)
