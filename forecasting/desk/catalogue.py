"""The archive and the desk as one collection of storms."""

import logging
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import pandas as pd

from forecasting.desk import bundled, cycles, facts, journal, loading
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry, State
from forecasting.desk.sql import AMONG, listed, query
from forecasting.support.errors import InputError
from forecasting.tracks import archive, selection, working
from forecasting.tracks import fixes as tracks
from forecasting.tracks.conflicts import Conflict, conflicts
from forecasting.tracks.notes import Note
from forecasting.tracks.record import Record
from forecasting.tracks.schema import COUNT, FLAG, KEY, NUMBER, TEXT, TIME, Schema
from forecasting.tracks.tables import FIXES, GUIDANCE, Tracks
from forecasting.tracks.units import OVERALL_FACTOR

SUMMARIES = Schema(
    {"storm": KEY, "name": TEXT, "season": COUNT, "basin": TEXT, "atcf_id": TEXT, "start": TIME, "end": TIME}
    | {"peak_kt": NUMBER, "factor": NUMBER, "agency": TEXT, "final": FLAG, "archive_id": TEXT, "conflicts": COUNT}
    | {"key": COUNT, "source": TEXT}
)
BUNDLED_PATIENCE_S = 1
"""How long a bundled storm waits for a locked desk, which could only have given it a name."""
_COLUMNS = ", ".join(f'"{name}"' for name in SUMMARIES.columns if name != "source")
_LATEST_FIRST = 'ORDER BY saved_at DESC, "end" DESC'

log = logging.getLogger("forecasting")


@dataclass(frozen=True)
class Kept:
    """A desk storm as it stood at one moment, but for its guidance."""

    entry: Entry
    record: Record

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return conflicts(self.record)


def desk_storms(desk: Desk, state: State = State.KEPT, limit: int = -1) -> pd.DataFrame:
    """The storms that were changed most recently come first."""
    with desk.reading() as db:
        sql = f"SELECT {_COLUMNS}, 'desk' source FROM storms WHERE state = ? {_LATEST_FIRST} LIMIT ?"
        return query(db, SUMMARIES, sql, state, limit)


def desk_entries(desk: Desk) -> list[Entry]:
    with desk.reading() as db:
        return loading.entries(db, "state = ?", State.KEPT)


@cache
def bundled_storms() -> pd.DataFrame:
    return SUMMARIES.of(tracks.summarise(archive.southern()), source="archive")


def archive_labels(desk: Desk) -> dict[str, tuple[str, str]]:
    try:
        with replace(desk, patience_s=BUNDLED_PATIENCE_S).reading() as db:
            return bundled.labels(db)
    except LockedError:
        return {}


def working_tracks_of(desk: Desk, archive_id: str) -> list[Entry]:
    """The desk's own tracks of a bundled storm."""
    try:
        with replace(desk, patience_s=BUNDLED_PATIENCE_S).reading() as db:
            return loading.entries(db, "state = ? AND archive_id = ?", State.KEPT, archive_id)
    except LockedError:
        return []


def archive_storms(desk: Desk) -> pd.DataFrame:
    """The bundled storms, with the names and ATCF ids that imports have given them."""
    storms = bundled_storms()
    if not (labels := archive_labels(desk)):
        return storms
    names, atcf_ids = zip(*(labels.get(storm, ("", "")) for storm in storms["storm"]), strict=True)
    return SUMMARIES.of(
        storms, name=[own or given for own, given in zip(storms["name"], names, strict=True)], atcf_id=atcf_ids
    )


def storms(desk: Desk) -> pd.DataFrame:
    """One row for each storm. A bundled storm has the `key` of JTWC's working track of it, if the desk has that."""
    kept, past = desk_storms(desk), archive_storms(desk)
    is_working_track = (kept["archive_id"] != "") & (kept["agency"] == tracks.JTWC)
    is_working_track &= ~kept["archive_id"].where(is_working_track).duplicated()
    key_of = kept[is_working_track].set_index("archive_id")["key"]
    past = SUMMARIES.of(past, key=past["storm"].map(key_of).fillna(0))
    return SUMMARIES.joined([past, kept[~is_working_track]]).sort_values(["start", "storm"], ignore_index=True)


def _called(db: sqlite3.Connection, wanted: str, state: State) -> list[Entry]:
    """By its present id; or else by any id or name that it has or had, in any case, the latest storm first."""
    if exact := loading.entries(db, f"state = ? AND storm = ? {_LATEST_FIRST}", state, wanted):
        return exact
    plain = wanted.strip().casefold()
    lines = db.execute("SELECT key, name, season, storm, wanted_id, atcf_id FROM storms WHERE state = ?", (state,))
    keys = [
        key
        for key, name, season, *ids in lines
        if selection.answers_to(name, season, wanted) or (plain and plain in map(str.casefold, ids))
    ]
    former = "SELECT key FROM facts JOIN changes USING (change) WHERE fact IN (?, ?) AND value = ? COLLATE NOCASE"
    keys = keys or [
        key
        for [key] in db.execute(f"{former} AND undone_by IS NULL", (facts.Fact.ID, facts.Fact.ALIAS, wanted.strip()))
    ]
    return loading.entries(db, f"state = ? AND key {AMONG} ORDER BY born DESC", state, listed(keys))


def on_desk(desk: Desk, wanted: str, state: State = State.KEPT) -> Entry:
    """The desk storm with this id, ATCF id or name."""
    with desk.reading() as db:
        if found := _called(db, wanted, state):
            return found[0]
    if state == State.KEPT and selection.matches(archive_storms(desk), wanted):
        raise InputError(f"{wanted} is a bundled storm. It cannot be changed, and no forecast can be issued on it.")
    raise InputError(f"There is no {'removed ' * (state == State.REMOVED)}storm {wanted!r} on the desk.")


def find(desk: Desk, wanted: str) -> Entry | str:
    """A desk storm's entry, or else a bundled storm's id. The desk comes first, unless the id is the archive's."""
    is_bundled = bool(selection.matches(bundled_storms(), wanted))
    try:
        with replace(desk, patience_s=BUNDLED_PATIENCE_S if is_bundled else desk.patience_s).reading() as db:
            found = _called(db, wanted, State.KEPT)
    except LockedError:
        if not is_bundled:
            raise
        log.warning("The desk is locked, so this is the archive's %s.", wanted)
        return selection.find(bundled_storms(), wanted)
    if found and (found[0].storm == wanted or not (bundled_storms()["storm"] == wanted).any()):
        return found[0]
    return selection.find(archive_storms(desk), wanted)


def namesakes(desk: Desk, wanted: str, found: Entry | str) -> list[Note]:
    """A note of the other storms that bear the name by which a storm was `found`, if any do. An id needs none."""
    if isinstance(found, str):
        return selection.namesakes(bundled_storms(), wanted, found)
    if wanted == found.storm != found.name:
        return []
    every = storms(desk)
    return selection.namesakes(every[every["key"] != found.key], wanted, found.storm)


def entry(desk: Desk, key: int) -> Entry | None:
    """A storm's line, whatever became of it. It changes whenever the storm does, and is quick to get."""
    with desk.reading() as db:
        return loading.entry(db, key)


def successor(desk: Desk, key: int) -> int | None:
    """The key of the storm that this one was merged into."""
    with desk.reading() as db:
        return facts.load(db, [key])[key].merged_into


def last_change(desk: Desk) -> tuple[int, float]:
    with desk.reading() as db:
        return journal.last(db)


def kept(desk: Desk, key: int) -> Kept:
    with desk.reading() as db:
        found = loading.kept(db, key)
        return Kept(found, loading.record(db, {key: found.storm}))


def kept_fixes(desk: Desk, key: int, agency: str | None = None, factor: float | None = None) -> pd.DataFrame:
    """One track of a storm, whatever has become of the storm."""
    with desk.reading() as db:
        return working.working_tracks(loading.record(db, {key: str(key)}), agency, factor).fixes


def _with_bygone(
    db: sqlite3.Connection,
    points: pd.DataFrame,
    storm_of: dict[int, str],
    spans: dict[int, tuple[pd.Timestamp, pd.Timestamp]],
) -> pd.DataFrame:
    own = (points if len(spans) == 1 else points[points["storm"] == storm_of[key]] for key in spans)
    return GUIDANCE.joined(
        [
            points,
            *(cycles.bygone(db, key, storm_of[key], spans[key][0], each) for key, each in zip(spans, own, strict=True)),
        ]
    )


def guidance(
    desk: Desk, storm: Entry, factor: float, span: tuple[pd.Timestamp, pd.Timestamp] | None = None
) -> pd.DataFrame:
    """A storm's runs as they stood at its `change`; with `span`, only those that began within it."""
    with desk.reading() as db:
        storm_of, spans = {storm.key: storm.storm}, {storm.key: span} if span else None
        points = _with_bygone(db, cycles.load(db, storm_of, spans, until=storm.change), storm_of, spans or {})
    return working.with_knots(points, {storm.storm: factor})


def bundled_tracks(desk: Desk, storm: str | None = None) -> Tracks:
    """One bundled storm, or all."""
    fixes, labels = archive.southern(), archive_storms(desk).set_index("storm")
    fixes = fixes if storm is None else fixes[fixes["storm"] == storm]
    return Tracks(FIXES.of(fixes, **{name: fixes["storm"].map(labels[name]) for name in ("name", "atcf_id")}))


def desk_tracks(
    desk: Desk,
    keys: Iterable[int] | None = None,
    *,
    agency: str | None = None,
    factor: float | None = None,
    at: pd.Timestamp | None = None,
    runs_within: pd.Timedelta | None = None,
    guidance: bool = True,
) -> Tracks:
    """The working tracks of these storms, or of every storm on the desk. The options are those of `working_tracks`.

    With `runs_within`, the only guidance is the runs that began within so long before each storm's last fix by `at`.
    """
    with desk.reading() as db:
        chosen = ("state = ?", State.KEPT) if keys is None else (f"key {AMONG}", listed(keys))
        storm_of = {each.key: each.storm for each in loading.entries(db, *chosen)}
        record = loading.record(db, storm_of)
        found = working.working_tracks(record, agency, factor, at)
        spans: dict[int, tuple[pd.Timestamp, pd.Timestamp]] | None = None if guidance else {}
        if runs_within is not None:
            known = found.fixes if at is None else found.fixes[found.fixes["time"] <= at]
            last = known.groupby("storm")["time"].max().to_dict()
            spans = {key: (last[storm] - runs_within, last[storm]) for key, storm in storm_of.items() if storm in last}
        points = _with_bygone(db, cycles.load(db, storm_of, spans), storm_of, spans or {})
    factor_of = dict.fromkeys(storm_of.values(), factor or OVERALL_FACTOR)
    factor_of |= dict(found.fixes[["storm", "factor"]].drop_duplicates("storm").to_numpy().tolist())
    return replace(found, guidance=working.with_knots(points, factor_of))


def final_tracks(desk: Desk, *, worldwide: bool = False) -> pd.DataFrame:
    """What may be trained and verified on: the archive, and the desk's reanalysed tracks of other storms."""
    with desk.reading() as db:
        storm_of = {each.key: each.storm for each in loading.entries(db, "state = ? AND archive_id = ''", State.KEPT)}
        record = loading.record(db, storm_of)
    reports = record.reports[record.reports["final"] & record.reports["agency"].isin([tracks.JTWC, ""])]
    added = working.working_tracks(replace(record, reports=reports)).fixes
    past = archive.worldwide() if worldwide else archive.southern()
    return FIXES.joined([past, added[added["final"] & ~added["storm"].isin(past["storm"].unique())]])
