"""Listing and finding storms, with the archive and the desk as one collection."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TypeVar

import pandas as pd

from forecasting.desk import bundled, facts, journal, loading
from forecasting.desk.database import Desk, LockedError
from forecasting.desk.loading import Entry, StormState
from forecasting.desk.sql import AMONG, listed, query
from forecasting.support.errors import InputError
from forecasting.tracks import archive, selection
from forecasting.tracks.conflicts import Conflict, conflicts
from forecasting.tracks.fixes import JTWC, instants, season, summarise
from forecasting.tracks.notes import Note
from forecasting.tracks.record import Record
from forecasting.tracks.schema import COUNT, FLAG, KEY, NUMBER, TEXT, TIME, Schema

SUMMARIES = Schema(
    {"storm": KEY, "name": TEXT, "season": COUNT, "basin": TEXT, "atcf_id": TEXT, "start": TIME, "end": TIME}
    | {"peak_kt": NUMBER, "factor": NUMBER, "agency": TEXT, "final": FLAG, "archive_id": TEXT, "conflicts": COUNT}
    | {"key": COUNT, "source": TEXT}
)
BUNDLED_PATIENCE_S = 1
"""How long a bundled storm waits for a locked desk, which could only have given it a name."""
_COLUMNS = ", ".join(f'"{name}"' for name in SUMMARIES.columns if name != "source")
_LATEST_FIRST = 'ORDER BY saved_at DESC, "end" DESC'

Labels = dict[str, tuple[str, str]]
"""The name and the ATCF id that imports have given a bundled storm, by its id."""
_NO_LABEL = ("", "")
Found = TypeVar("Found")

log = logging.getLogger("forecasting")


@dataclass(frozen=True)
class Kept:
    """A desk storm as it stood at one moment, but for its guidance."""

    entry: Entry
    record: Record

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return conflicts(self.record)


def desk_storms(desk: Desk, state: StormState = StormState.KEPT, limit: int = -1) -> pd.DataFrame:
    """The storms that were changed most recently come first."""
    with desk.reading() as db:
        sql = f"SELECT {_COLUMNS}, 'desk' source FROM storms WHERE state = ? {_LATEST_FIRST} LIMIT ?"
        return query(db, SUMMARIES, sql, state, limit)


def desk_entries(desk: Desk) -> list[Entry]:
    with desk.reading() as db:
        return loading.entries(db, "state = ?", StormState.KEPT)


@cache
def bundled_storms() -> pd.DataFrame:
    return SUMMARIES.of(summarise(archive.southern()), source="archive")


@lru_cache(maxsize=64)
def _bundled_among(ids: frozenset[str]) -> pd.DataFrame:
    """Only what tells storms apart is filled in: their names, seasons and times."""
    if not ids:
        return SUMMARIES.empty()
    fixes = archive.southern_among(ids)
    first, last = fixes.drop_duplicates("storm"), fixes.drop_duplicates("storm", keep="last")
    return SUMMARIES.of(first, season=season(instants(first["time"])), start=first["time"], end=last["time"])


def _bundled_candidates(wanted: str, labels: Labels | None = None) -> pd.DataFrame:
    """The few bundled storms that `wanted` could mean. Summarising all of them would hold up every command."""
    labels, undated = labels or {}, selection.without_season(wanted).upper()
    ids = selection.named_in_any_season(archive.names(), wanted)
    ids |= selection.named_in_any_season({storm: name for storm, (name, _) in labels.items()}, wanted)
    ids |= {storm for storm, (_, atcf_id) in labels.items() if atcf_id.upper() == undated}
    if undated[:1].isdigit():  # As the archive's own ids begin.
        ids.add(undated)
    return _labelled(_bundled_among(frozenset(ids)), labels)


def _labelled(storms: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """A storm keeps the archive's name for it, if it has one."""
    if not labels:
        return storms
    given = [labels.get(storm, _NO_LABEL) for storm in storms["storm"]]
    names = [own_name or name for own_name, (name, _) in zip(storms["name"], given, strict=True)]
    return SUMMARIES.of(storms, name=names, atcf_id=[atcf_id for _, atcf_id in given])


def _read_if_free(desk: Desk, read: Callable[[sqlite3.Connection], Found], otherwise: Found) -> Found:
    """For what a bundled storm can do without."""
    try:
        with replace(desk, patience_s=BUNDLED_PATIENCE_S).reading() as db:
            return read(db)
    except LockedError:
        return otherwise


def archive_labels(desk: Desk) -> Labels:
    return _read_if_free(desk, bundled.labels, {})


def working_tracks_of(desk: Desk, archive_id: str) -> list[Entry]:
    """The desk's own tracks of a bundled storm."""
    condition = "state = ? AND archive_id = ?", StormState.KEPT, archive_id
    return _read_if_free(desk, lambda db: loading.entries(db, *condition), [])


def archive_storms(desk: Desk) -> pd.DataFrame:
    """The bundled storms, with the names and ATCF ids that imports have given them."""
    return _labelled(bundled_storms(), archive_labels(desk))


def _together(kept: pd.DataFrame, past: pd.DataFrame) -> pd.DataFrame:
    """The desk's and the archive's storms, with each working track of JTWC's folded into its bundled storm."""
    is_working_track = (kept["archive_id"] != "") & (kept["agency"] == JTWC)
    is_working_track &= ~kept["archive_id"].where(is_working_track).duplicated()
    key_of = kept[is_working_track].set_index("archive_id")["key"]
    past = SUMMARIES.of(past, key=past["storm"].map(key_of).fillna(0))
    return SUMMARIES.joined([past, kept[~is_working_track]]).sort_values(["start", "storm"], ignore_index=True)


def storms(desk: Desk) -> pd.DataFrame:
    """One row for each storm. A bundled storm has the `key` of JTWC's working track of it, if the desk has that."""
    return _together(desk_storms(desk), archive_storms(desk))


def _keys_now_called(db: sqlite3.Connection, wanted: str, state: StormState) -> list[int]:
    plain, keys = wanted.strip().casefold(), []
    sql = "SELECT key, name, season, storm, wanted_id, atcf_id FROM storms WHERE state = ?"
    for key, name, its_season, *ids in db.execute(sql, (state,)):
        has_id = any(each and each.casefold() == plain for each in ids)
        if has_id or selection.answers_to(name, its_season, wanted):
            keys.append(key)
    return keys


def _keys_once_called(db: sqlite3.Connection, wanted: str) -> list[int]:
    sql = """SELECT key FROM facts JOIN changes USING (change)
        WHERE fact IN (?, ?) AND value = ? COLLATE NOCASE AND undone_by IS NULL"""
    return [key for [key] in db.execute(sql, (facts.Fact.ID, facts.Fact.ALIAS, wanted.strip()))]


def _called(db: sqlite3.Connection, wanted: str, state: StormState) -> list[Entry]:
    """By its present id; or else by any id or name that it has or had, in any case, the latest storm first."""
    if exact := loading.entries(db, f"state = ? AND storm = ? {_LATEST_FIRST}", state, wanted):
        return exact
    keys = _keys_now_called(db, wanted, state) or _keys_once_called(db, wanted)
    return loading.entries(db, f"state = ? AND key {AMONG} ORDER BY born DESC", state, listed(keys))


def on_desk(desk: Desk, wanted: str, state: StormState = StormState.KEPT) -> Entry:
    """The desk storm with this id, ATCF id or name."""
    with desk.reading() as db:
        if found := _called(db, wanted, state):
            return found[0]
    if state == StormState.KEPT and selection.matches(_bundled_candidates(wanted, archive_labels(desk)), wanted):
        raise InputError(f"{wanted} is a bundled storm. It cannot be changed, and no forecast can be issued on it.")
    what = "removed storm" if state == StormState.REMOVED else "storm"
    raise InputError(f"There is no {what} {wanted!r} on the desk.")


def find(desk: Desk, wanted: str) -> Entry | str:
    """A desk storm's entry, or else a bundled storm's id. The desk comes first, unless the id is the archive's."""
    candidates = _bundled_candidates(wanted)
    bundled_ids = selection.matches(candidates, wanted) if len(candidates) else []
    try:
        with replace(desk, patience_s=BUNDLED_PATIENCE_S if bundled_ids else desk.patience_s).reading() as db:
            found = _called(db, wanted, StormState.KEPT)
    except LockedError:
        if not bundled_ids:
            raise
        log.warning("The desk is locked, so this is the archive's %s.", wanted)
        return bundled_ids[0]
    if found and (found[0].storm == wanted or wanted not in bundled_ids):
        return found[0]
    return selection.find(_bundled_candidates(wanted, archive_labels(desk)), wanted)


def namesakes(desk: Desk, wanted: str, found: Entry | str) -> list[Note]:
    """A note of the other storms that bear the name by which a storm was `found`, if any do. An id needs none."""
    if isinstance(found, str):
        return selection.namesakes(_bundled_candidates(wanted), wanted, found)
    if wanted == found.storm and wanted != found.name:
        return []
    past = _bundled_candidates(wanted, archive_labels(desk))
    with desk.reading() as db:
        is_alone = past.empty and set(_keys_now_called(db, wanted, StormState.KEPT)) <= {found.key}
    if is_alone:
        return []
    every = _together(desk_storms(desk), past)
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
