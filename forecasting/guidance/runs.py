"""Each aid's latest run at each of our start times. An ensemble's members become one run with a spread."""

from dataclasses import dataclass, fields
from functools import partial
from typing import Any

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
        nothing, series = np.empty(0, object), np.empty((0, len(HOURS)))
        counts = np.empty(0, int)
        return Runs(counts, nothing, nothing, np.empty(0), counts, series, series, series, series, nothing)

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

    def called(self, words: Any) -> np.ndarray:
        """The rows of every family that one of these words names, or names an aid of."""
        plain = {word.casefold() for word in words}
        known = aids.identify(words)
        families = {aid.family for name, aid in zip(self.name, self.aid, strict=True) if name.casefold() in plain}
        families = {family.casefold() for family in (*families, *(aid.family for aid in known.values()))} | plain
        return np.array([aid.family.casefold() in families for aid in self.aid], bool)


def _named(guidance: pd.DataFrame) -> tuple[np.ndarray, list[str], list[Aid]]:
    """Each point's place in a list of names and of aids, in which each ensemble's members share one entry."""
    codes, given = pd.factorize(guidance["aid"])
    identified = aids.identify(given)
    places, entries = np.zeros((len(given), 2), int), dict[str, Aid]()
    for code, name in enumerate(given.tolist()):
        for numbered, aid in enumerate((identified[name], aids.as_member(identified[name]))):
            label = f"{aid.family} members" if aid.role == Role.MEMBER else name
            entries.setdefault(label, aid)
            places[code, numbered] = list(entries).index(label)
    return places[codes, (guidance["member"] >= 0).to_numpy(int)], list(entries), list(entries.values())


def _ensemble_means(members: pd.DataFrame) -> pd.DataFrame:
    reference = members.groupby("run")["lon"].transform("first")
    by_lead = members.assign(lon=reference + wrap(members["lon"] - reference)).groupby(
        ["run", "lead_h"], as_index=False
    )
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
    wanted_h, run = pairs["age_h"].to_numpy()[:, None] + HOURS, pairs["run"].to_numpy(int)
    if points.empty:
        return np.full(wanted_h.shape, np.nan)
    values = np.unwrap(points[column], period=360) if column == "lon" else points[column].to_numpy()
    resampled = np.interp(_RUN_SPAN_H * run[:, None] + wanted_h, _RUN_SPAN_H * points["run"] + points["lead_h"], values)
    first_h, last_h = points.groupby("run")["lead_h"].agg(["min", "max"]).reindex(run).to_numpy().T[..., None]
    is_fresh = wanted_h[:, :1] <= MAX_AGE_H
    return np.where((wanted_h >= first_h) & (wanted_h <= last_h) & is_fresh, resampled, np.nan)


def _points_of(members: pd.DataFrame, run: int) -> pd.DataFrame:
    return members[members["run"] == run]


def _pairs(starts: pd.DataFrame, runs: pd.DataFrame, least_age_h: float) -> pd.DataFrame:
    wanted = pd.DataFrame(
        {"storm": starts["storm"].array, "start": np.arange(len(starts)), "now_h": hours(starts["time"])}
    )
    wanted = wanted.assign(by_h=wanted["now_h"] - least_age_h).merge(runs[["storm", "entry"]].drop_duplicates())
    pairs = pd.merge_asof(
        wanted.sort_values("by_h"), runs.sort_values("base_h"), left_on="by_h", right_on="base_h", by=["storm", "entry"]
    )
    return (
        pairs.dropna(subset="run")
        .assign(age_h=lambda each: each["now_h"] - each["base_h"])
        .sort_values(["start", "entry"])
    )


def latest_runs(starts: pd.DataFrame, guidance: pd.DataFrame, least_age_h: float = 0) -> Runs:
    """From each start, each aid's latest run that is at least so old. On shift, runs arrive hours late."""
    if guidance.empty:
        return Runs.none()
    entry, names, identified = _named(guidance)
    base_h = hours(guidance["base_time"])
    points = guidance[["storm", "aid", "member", "wind_kt", "lat", "lon"]].assign(
        entry=entry, base_h=base_h, lead_h=hours(guidance["time"]) - base_h
    )
    points["run"] = points.groupby(["storm", "entry", "base_h"], sort=False).ngroup()
    runs = points.loc[points["lead_h"] > 0, ["storm", "entry", "base_h", "run"]].drop_duplicates("run")
    if runs.empty or (pairs := _pairs(starts, runs, least_age_h)).empty:
        return Runs.none()
    points = points[points["run"].isin(pairs["run"]) & (points["lead_h"] < _RUN_SPAN_H / 2)]
    is_member = np.array([aid.role == Role.MEMBER for aid in identified])[points["entry"]]
    singles, members = points[~is_member].assign(spread_kt=np.nan, members=0), points[is_member]
    points = pd.concat([singles, _ensemble_means(members)]) if len(members) else singles
    points = points.sort_values(["run", "lead_h"])
    return Runs(
        pairs["start"].to_numpy(),
        np.array(names, object)[pairs["entry"]],
        np.array(identified, object)[pairs["entry"]],
        pairs["age_h"].to_numpy(),
        points.groupby("run")["members"].first().reindex(pairs["run"], fill_value=0).to_numpy(int),
        **{column: _resampled(points, column, pairs) for column in ("wind_kt", "spread_kt", "lat", "lon")},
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
    is_one_aid = members["aid"].nunique() == 1
    names = members["aid"].astype(str) + (" member " + members["member"].astype(str) if is_one_aid else "")
    return names.tolist(), _resampled(points, "wind_kt", members)


def joined_to_now(series: np.ndarray, now: np.ndarray) -> np.ndarray:
    """(pair, 1 + lead) runs, with any whose first point lies ahead joined to the present by a straight line."""
    first = np.isfinite(series).argmax(axis=1)[:, None]
    line = now[:, None] + (np.take_along_axis(series, first, 1) - now[:, None]) * HOURS / np.maximum(HOURS[first], 1)
    return np.where(HOURS[first] > HOURS, line, series)
