"""Reading back what was said of storms."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from forecasting.desk import facts, shear
from forecasting.desk.facts import Facts
from forecasting.desk.sql import AMONG, listed, moment, query
from forecasting.support.errors import InputError
from forecasting.tracks.record import EDITS, REPORTS, Rank, Record
from forecasting.tracks.schema import COUNT, Schema
from forecasting.tracks.tables import ENVIRONMENT, ENVIRONMENT_POINT, RADII

_SAVED = "change, author, saved_at, undone_by IS NOT NULL undone"
_VALUES = "key, agency, time, lat, lon, wind, unit, minutes"
_REPORTS = f"""SELECT {_VALUES}, rank, rank = {Rank.FINAL.value} final, deck, reach, file, file_name, digest, line,
    {_SAVED}, {", ".join(RADII)}
    FROM observations JOIN files USING (file) JOIN changes USING (change) WHERE key {AMONG} ORDER BY row"""
_EDITS = f"""SELECT {_VALUES}, removed, action, parts, seen, answers, {_SAVED}
    FROM edits JOIN changes USING (change) WHERE key {AMONG} ORDER BY row"""


class StormState(StrEnum):
    KEPT = "kept"
    REMOVED = "removed"
    MERGED = "merged"
    EMPTY = "empty"
    """All that it held was undone."""


_FATES = {
    StormState.REMOVED: "has been removed from the desk",
    StormState.MERGED: "has been merged into another storm",
    StormState.EMPTY: "is no longer on the desk",
}


@dataclass(frozen=True)
class Entry:
    """A storm's line in the desk's list."""

    key: int
    """It never changes, and no other storm ever has it."""
    storm: str
    name: str
    state: StormState
    change: int
    """The last that touched it."""
    saved_at: pd.Timestamp

    @property
    def title(self) -> str:
        return self.name or self.storm


def entries(db: sqlite3.Connection, condition: str, *parameters: object) -> list[Entry]:
    rows = db.execute(f"SELECT key, storm, name, state, change, saved_at FROM storms WHERE {condition}", parameters)
    return [
        Entry(key, storm, name, StormState(state), change, moment(at)) for key, storm, name, state, change, at in rows
    ]


def entry(db: sqlite3.Connection, key: int) -> Entry | None:
    return next(iter(entries(db, "key = ?", key)), None)


def kept(db: sqlite3.Connection, key: int) -> Entry:
    """The storm that someone is about to change, which a colleague may just have taken away."""
    found = entry(db, key)
    if found is None:
        raise InputError("This storm is gone, so nothing was saved.")
    if found.state != StormState.KEPT:
        raise InputError(f"{found.title} {_FATES[found.state]}, so nothing was saved.")
    return found


def _rows(db: sqlite3.Connection, schema: Schema, sql: str, storm_of: Mapping[int, str]) -> pd.DataFrame:
    by_key = Schema({"key": COUNT} | {name: field for name, field in schema.fields.items() if name != "storm"})
    if not storm_of or (rows := query(db, by_key, sql, listed(storm_of))).empty:
        return schema.empty()
    places = pd.Index(list(storm_of)).get_indexer(rows.pop("key"))
    rows.insert(0, "storm", pd.array(list(storm_of.values()), dtype="str").take(places))
    return rows


def record(db: sqlite3.Connection, storm_of: Mapping[int, str], known: Mapping[int, Facts] | None = None) -> Record:
    """All but the guidance of the storms with these keys, under these ids. `known` spares loading their facts again."""
    known = facts.load(db, storm_of) if known is None else known
    storms = facts.as_storms({storm: known[key] for key, storm in storm_of.items()})
    reports, edits = _rows(db, REPORTS, _REPORTS, storm_of), _rows(db, EDITS, _EDITS, storm_of)
    if len(environment := _rows(db, ENVIRONMENT, shear.SELECT, storm_of)):
        environment = environment.drop_duplicates(ENVIRONMENT_POINT, keep="last", ignore_index=True)
    return Record(storms, reports, edits, environment=environment)
