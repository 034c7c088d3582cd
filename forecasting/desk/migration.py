"""From desk format 1 to format 2, with every revision kept and the same values in force.

Format 1 kept rows of 1-minute knots, and the last to arrive won. It did not say which were typed. A removal, a
restoration, or a save that changed just one existing fix is taken for a hand edit, which stands against later files.
"""

import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from forecasting.desk import cycles, facts, journal, listing
from forecasting.desk.facts import Fact, Statement
from forecasting.desk.journal import ChangeKind
from forecasting.desk.sql import insert_one, moment, seconds
from forecasting.support.wording import count, iso
from forecasting.tracks import ids
from forecasting.tracks.conflicts import Version
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.record import WORKING_TRACK, Action, Rank
from forecasting.tracks.stand_ins import AGENCIES, stand_ins
from forecasting.tracks.tables import GUIDANCE

_OLD_TABLES = ("storms", "revisions", "labels", "issued")
_OLD_INDEXES = ("storms_by_recency", "storms_by_time")
_VALUES = ("lat", "lon", "wind")
_LONG_AGO_S = -(2**34)
"""Earlier than any fix."""
_OBSERVE = """INSERT INTO observations (key, agency, time, lat, lon, wind, rank, reach, file, unit, minutes, deck, line)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'kt', 1, '', 0)"""


class _Revision(NamedTuple):
    storm: str
    source: str
    base_time: int | None
    time: int
    lat: float | None
    lon: float | None
    wind_kt: float | None
    final: int
    removed: int
    author: str
    saved_at: float

    @property
    def fix(self) -> tuple[str, str, int]:
        return self.storm, self.source, self.time

    @property
    def track(self) -> tuple[str, str]:
        return self.storm, self.source

    @property
    def version(self) -> Version:
        lat, lon, wind = (math.nan if value is None else value for value in (self.lat, self.lon, self.wind_kt))
        return Version(lat, lon, wind, "kt", 1, bool(self.removed))


@dataclass
class _SaveReplay:
    """The old desk's saves, made again in order."""

    db: sqlite3.Connection
    key_of: dict[str, int]
    lasting: set[tuple[str, str, int]]
    """The fixes that were in force at the end."""
    shown: dict[str, str]
    """The agency of each storm's track."""
    typed_on_aid: set[str]
    """The storms whose only fixes were typed onto an aid's lead 0. Those go with the first real track to come."""
    standing: dict[tuple[str, str, int], _Revision] = field(default_factory=dict)
    edited: dict[tuple[str, str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    reach: dict[tuple[str, str], int] = field(default_factory=dict)

    @cached_property
    def agencies(self) -> set[str]:
        """Those whose lead 0 may be part of a track."""
        return {*self.shown.values(), *(agency for _, agency, _ in self.lasting)}

    def _edit(self, row: _Revision, action: Action, parts: set[str], change: int) -> None:
        said = {
            "action": action.value,
            "parts": " ".join(sorted(parts)),
            "seen": change,
            "answers": 0,
            "change": change,
        }
        insert_one(
            self.db,
            "edits",
            key=self.key_of[row.storm],
            agency=WORKING_TRACK if row.storm in self.typed_on_aid else row.source,
            time=row.time,
            **asdict(row.version),
            **said,
        )

    def _verb(self, row: _Revision) -> str:
        if (earlier := self.standing.get(row.fix)) is None:
            return "Added"
        if row.removed:
            return "Removed"
        return "Restored" if earlier.removed else "Corrected"

    def hand_edit(self, row: _Revision) -> None:
        was, now = self.standing.get(row.fix, row).version, row.version
        # By `repr`, two missing values are equal.
        changed = {part for part in (*_VALUES, "removed") if repr(getattr(was, part)) != repr(getattr(now, part))}
        parts = changed or set(_VALUES)
        text = f"{self._verb(row)} the fix at {iso(moment(row.time))}."
        change = journal.begin(self.db, ChangeKind.EDIT, text, row.author, [self.key_of[row.storm]], row.saved_at)
        self._edit(row, Action.SET, parts, change.number)
        self.edited[row.fix] |= parts

    def _observe(self, row: _Revision, rank: Rank, file: int) -> None:
        values = (self.key_of[row.storm], row.source, row.time, row.lat, row.lon, row.wind_kt, rank.value)
        self.db.execute(_OBSERVE, (*values, self.reach.get(row.track, _LONG_AGO_S), file))

    def _guidance(self, rows: list[_Revision], change: int, file: int) -> None:
        points = pd.DataFrame(rows).rename(columns={"source": "aid", "wind_kt": "wind"})
        points = GUIDANCE.of(points, **{name: pd.to_datetime(points[name], unit="s") for name in ("base_time", "time")})
        cycles.store(self.db, change, points, self.key_of)
        first = stand_ins(points.assign(file=file), self.agencies)
        for point, time_s in zip(first.itertuples(), seconds(first["time"]).tolist(), strict=True):
            values = (self.key_of[point.storm], point.aid, time_s, point.lat, point.lon, point.wind)
            self.db.execute(_OBSERVE, (*values, Rank.LEAD_ZERO.value, time_s, file))

    def save(self, rows: list[_Revision]) -> None:
        keys, text = [self.key_of[row.storm] for row in rows], f"Saved {count(len(rows), 'point')}."
        change = journal.begin(self.db, ChangeKind.IMPORT, text, rows[0].author, keys, rows[0].saved_at).number
        file = insert_one(self.db, "files", file_name="", digest=f"save {change}", change=change)
        observed = [row for row in rows if row.base_time is None]
        # A reach that never falls keeps the saves in their old order. A fix that was removed may be misdated.
        for row in (row for row in observed if row.fix in self.lasting):
            self.reach[row.track] = max(row.time, self.reach.get(row.track, row.time))
        for row in observed:
            self._observe(row, Rank.FINAL if row.final else Rank.TRACK, file)
            if parts := self.edited.pop(row.fix, None):
                self._edit(row, Action.RELEASE, parts, change)
        if len(observed) < len(rows):
            self._guidance([row for row in rows if row.base_time is not None], change, file)

    def _was_typed(self, row: _Revision) -> bool:
        earlier = self.standing.get(row.fix)
        return row.storm in self.typed_on_aid or (earlier is not None and earlier.final == row.final)

    def step(self, rows: list[_Revision]) -> None:
        if len(rows) == 1 and rows[0].base_time is None and self._was_typed(rows[0]):
            self.hand_edit(rows[0])
        else:
            self.save(rows)
        self.standing |= {row.fix: row for row in rows if row.base_time is None}

    def keep_unplaced(self, change: int) -> None:
        """A fix that had no position would now take that of a report beneath it."""
        placed = "SELECT 1 FROM observations WHERE key = ? AND agency = ? AND time = ? AND lat IS NOT NULL"
        for row in self.standing.values():
            if row.lat is None and self.db.execute(placed, (self.key_of[row.storm], row.source, row.time)).fetchone():
                self._edit(row, Action.SET, {"lat", "lon"}, change)


def _statements(old: Any, real_agencies: set[str]) -> Iterator[Statement]:
    """The working track is the one that format 1 showed."""
    yield Fact.WANTED_ID, old["storm"]
    yield (Fact.FALLBACK if old["unnamed"] else Fact.ID), old["storm"]
    if old["atcf_id"]:
        yield Fact.ID, old["atcf_id"]
        yield Fact.ATCF_ID, old["atcf_id"]
    yield Fact.GIVEN_NAME, "" if ids.is_placeholder(old["name"]) else old["name"]
    yield Fact.ARCHIVE_ID, old["archive_id"]
    yield Fact.TRACK, old["agency"] if old["agency"] in real_agencies else None
    yield Fact.REMOVED, old["removed"]


def _issue(db: sqlite3.Connection, old: Any, key: int | None) -> None:
    later = "SELECT 1 FROM old_revisions WHERE storm = ? AND base_time IS NULL AND time > ? AND saved_at < ?"
    hindsight = key is None or bool(db.execute(later, (old["storm"], old["base_time"], old["saved_at"])).fetchone())
    # Format 1 forecast from whoever had the latest fix, and its wind shows whose that was.
    source = """SELECT source FROM old_revisions WHERE storm = ? AND base_time IS NULL AND time = ? AND saved_at < ?
        ORDER BY abs(wind_kt - ?), source != ? LIMIT 1"""
    agency = db.execute(source, (old["storm"], old["base_time"], old["saved_at"], old["wind_kt"], JTWC)).fetchone()
    text = f"Issued the forecast from {iso(moment(old['base_time']))}."
    change = journal.begin(db, ChangeKind.ISSUE, text, old["author"], [key] if key else [], old["saved_at"]).number
    same = {name: old[name] for name in ("base_time", "method", "subtask", "lon", "wind_kt", "outlook", "baselines")}
    new = {
        "key": key,
        "issued_as": old["storm"],
        "agency": agency and agency[0],
        "hindsight": hindsight,
        "inputs": "{}",
    }
    insert_one(db, "ledger", row=old["number"], change=change, **same, **new)


def _old_rows(db: sqlite3.Connection, sql: str) -> list[Any]:
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row
    return cursor.execute(sql).fetchall()


def _typed_on_aid(db: sqlite3.Connection, shown: dict[str, str]) -> set[str]:
    """Format 1 filed a fix that was typed onto an aid's lead 0 under that aid's name."""
    only_source = """SELECT storm, min(source) FROM old_revisions WHERE base_time IS NULL GROUP BY storm
        HAVING count(DISTINCT source) = 1 AND count(DISTINCT saved_at) = count(*)"""
    aids = set(db.execute("SELECT DISTINCT storm, source FROM old_revisions WHERE base_time = time"))
    return {
        storm
        for storm, aid in aids.intersection(db.execute(only_source))
        if aid == shown[storm] and aid not in AGENCIES
    }


def _lasting_fixes(db: sqlite3.Connection) -> set[tuple[str, str, int]]:
    """Those whose last revision did not remove them."""
    observed = "SELECT storm, source, time, removed FROM old_revisions WHERE base_time IS NULL ORDER BY revision"
    is_removed = {(storm, source, time_s): removed for storm, source, time_s, removed in db.execute(observed)}
    return {fix for fix, removed in is_removed.items() if not removed}


def _old_saves(db: sqlite3.Connection) -> Iterator[list[_Revision]]:
    rows = db.execute(f"SELECT {', '.join(_Revision._fields)} FROM old_revisions ORDER BY revision")
    for _, revisions in groupby(map(_Revision._make, rows), lambda row: (row.saved_at, row.author)):
        yield list(revisions)


def _state_facts(replay: _SaveReplay, storms: list[Any], change: int) -> None:
    agencies = defaultdict(set)
    for storm, agency, _ in replay.lasting:
        agencies[storm].add(agency)
    for old in storms:
        facts.state(replay.db, change, replay.key_of[old["storm"]], _statements(old, agencies[old["storm"]]))


def _convert(db: sqlite3.Connection) -> None:
    storms = _old_rows(db, "SELECT * FROM old_storms ORDER BY saved_at")
    key_of = {old["storm"]: listing.new_key(db, moment(old["first_time"])) for old in storms}
    shown = {old["storm"]: old["agency"] or "" for old in storms}
    replay = _SaveReplay(db, key_of, _lasting_fixes(db), shown, _typed_on_aid(db, shown))
    for revisions in _old_saves(db):
        replay.step(revisions)
    for old in _old_rows(db, "SELECT * FROM old_issued ORDER BY number"):
        _issue(db, old, key_of.get(old["storm"]))
    change = journal.begin(db, ChangeKind.UPGRADE, "Upgraded the desk to format 2.", "", key_of.values()).number
    replay.keep_unplaced(change)
    _state_facts(replay, storms, change)
    db.execute("INSERT INTO labels SELECT storm, name, atcf_id, ? FROM old_labels", (change,))
    listing.refresh(db, change, key_of.values())
    # The dashboard opens on the storm that was changed last, and an upgrade is no change to any one storm.
    db.executemany(
        "UPDATE storms SET saved_at = ? WHERE key = ?", [(old["saved_at"], key_of[old["storm"]]) for old in storms]
    )


@contextmanager
def from_format_1(db: sqlite3.Connection) -> Iterator[None]:
    """Set the old tables aside while the block makes the new ones, and then move their contents over."""
    for index in _OLD_INDEXES:
        db.execute(f"DROP INDEX {index}")
    for table in _OLD_TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    yield
    _convert(db)
    for table in _OLD_TABLES:
        db.execute(f"DROP TABLE old_{table}")
