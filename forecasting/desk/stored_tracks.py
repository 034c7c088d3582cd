"""The fixes, guidance and shear of the storms on the desk and in the archive."""

import math
import sqlite3
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from forecasting.desk import catalogue, cycles, loading
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry, StormState
from forecasting.desk.sql import AMONG, listed
from forecasting.tracks import archive, working
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.tables import FIXES, GUIDANCE, Tracks
from forecasting.tracks.units import OVERALL_FACTOR


def kept_fixes(desk: Desk, key: int, agency: str | None = None, factor: float | None = None) -> pd.DataFrame:
    """One track of a storm, whatever has become of the storm."""
    with desk.reading() as db:
        return working.working_tracks(loading.record(db, {key: str(key)}), agency, factor).fixes


def _turns(db: sqlite3.Connection, storm_of: dict[int, str]) -> dict[str, int]:
    """Removed and merged storms count too, so that a storm's turn never changes."""
    keys = db.execute("SELECT key FROM storms ORDER BY key")
    return {storm_of[key]: turn for turn, [key] in enumerate(keys) if key in storm_of}


def turns(desk: Desk, storm_of: dict[int, str]) -> dict[str, int]:
    """`Tracks.turns` of the storms with these keys, under these ids."""
    with desk.reading() as db:
        return _turns(db, storm_of)


def _guidance_within(
    db: sqlite3.Connection, storm_of: dict[int, str], spans: cycles.Spans | None, until: float = math.inf
) -> pd.DataFrame:
    """The runs that began in each storm's span, and a mark for each aid whose runs all began before it."""
    points = cycles.load(db, storm_of, spans, until)
    parts = [points]
    for key, (first, _) in (spans or {}).items():
        own_points = points if len(storm_of) == 1 else points[points["storm"] == storm_of[key]]
        parts.append(cycles.bygone(db, key, storm_of[key], first, own_points))
    return GUIDANCE.joined(parts)


def guidance(
    desk: Desk, storm: Entry, factor: float, span: tuple[pd.Timestamp, pd.Timestamp] | None = None
) -> pd.DataFrame:
    """A storm's runs as they stood at its `change`; with `span`, only those that began within it."""
    spans = {storm.key: span} if span else None
    with desk.reading() as db:
        points = _guidance_within(db, {storm.key: storm.storm}, spans, until=storm.change)
    return working.with_knots(points, {storm.storm: factor})


def bundled_tracks(desk: Desk, storm: str | None = None) -> Tracks:
    """One bundled storm, or all."""
    fixes = archive.southern() if storm is None else archive.southern_among(frozenset([storm]))
    if not (labels := catalogue.archive_labels(desk)):
        return Tracks(FIXES.of(fixes))
    given = pd.DataFrame.from_dict(labels, "index", columns=["name", "atcf_id"])
    given = given.reindex(fixes["storm"], fill_value="").set_axis(fixes.index)
    names = fixes["name"].where(fixes["name"] != "", given["name"])
    return Tracks(FIXES.of(fixes, name=names, atcf_id=given["atcf_id"]))


def _spans_before_last_fix(
    fixes: pd.DataFrame, storm_of: dict[int, str], at: pd.Timestamp | None, length: pd.Timedelta
) -> cycles.Spans:
    known = fixes if at is None else fixes[fixes["time"] <= at]
    last = known.groupby("storm")["time"].max().to_dict()
    return {key: (last[storm] - length, last[storm]) for key, storm in storm_of.items() if storm in last}


def _storm_of(db: sqlite3.Connection, keys: Iterable[int] | None) -> dict[int, str]:
    """The ids of the storms with these keys, or of every storm on the desk."""
    chosen = ("state = ?", StormState.KEPT) if keys is None else (f"key {AMONG}", listed(keys))
    return {each.key: each.storm for each in loading.entries(db, *chosen)}


def desk_fixes(desk: Desk, keys: Iterable[int]) -> pd.DataFrame:
    """The working tracks of these storms, without the cost of their guidance."""
    with desk.reading() as db:
        return working.working_tracks(loading.record(db, _storm_of(db, keys))).fixes


def desk_tracks(
    desk: Desk,
    keys: Iterable[int] | None = None,
    *,
    agency: str | None = None,
    factor: float | None = None,
    at: pd.Timestamp | None = None,
    runs_within: pd.Timedelta | None = None,
) -> Tracks:
    """The working tracks of these storms, or of every storm on the desk. The options are those of `working_tracks`.

    With `runs_within`, the only guidance is the runs that began within so long before each storm's last fix by `at`.
    """
    with desk.reading() as db:
        storm_of = _storm_of(db, keys)
        found = working.working_tracks(loading.record(db, storm_of), agency, factor, at)
        spans = None if runs_within is None else _spans_before_last_fix(found.fixes, storm_of, at, runs_within)
        points = _guidance_within(db, storm_of, spans)
        turn_of = _turns(db, storm_of)
    factor_of = dict.fromkeys(storm_of.values(), factor or OVERALL_FACTOR)
    first_fixes = found.fixes.drop_duplicates("storm")
    factor_of |= dict(zip(first_fixes["storm"], first_fixes["factor"], strict=True))
    return replace(found, guidance=working.with_knots(points, factor_of), turns=turn_of)


def final_tracks(desk: Desk, *, worldwide: bool = False) -> pd.DataFrame:
    """What may be trained and verified on: the archive, and the desk's reanalysed tracks of other storms."""
    with desk.reading() as db:
        storm_of = {
            each.key: each.storm for each in loading.entries(db, "state = ? AND archive_id = ''", StormState.KEPT)
        }
        record = loading.record(db, storm_of)
    reports = record.reports[record.reports["final"] & record.reports["agency"].isin([JTWC, ""])]
    added = working.working_tracks(replace(record, reports=reports)).fixes
    past = archive.worldwide() if worldwide else archive.southern()
    return FIXES.joined([past, added[added["final"] & ~added["storm"].isin(past["storm"].unique())]])
