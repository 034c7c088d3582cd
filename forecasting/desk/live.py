"""Which storms are live: those with real-time fixes that have not gone quiet, and that nobody has closed."""

import math
import sqlite3
import time
from dataclasses import dataclass

import pandas as pd

from forecasting.desk import facts, journal, loading
from forecasting.desk.database import Desk
from forecasting.desk.facts import Fact
from forecasting.desk.journal import Change, ChangeKind
from forecasting.desk.loading import Entry, StormState
from forecasting.desk.sql import AMONG, listed, moment, query
from forecasting.support.errors import InputError
from forecasting.tracks.radii import THRESHOLDS_KT
from forecasting.tracks.schema import COUNT, KEY, TEXT, TIME, Schema
from forecasting.tracks.working import working_tracks

LIVE = Schema(
    {"storm": KEY, "name": TEXT, "season": COUNT, "basin": TEXT, "atcf_id": TEXT, "agency": TEXT}
    | {"last_fix": TIME, "change": COUNT, "key": COUNT}
)
QUIET_S = 24 * 3600
CLOCK_LEEWAY_S = 3600
"""A fix may come a little before its time, and a clock may be slow."""
ENDED_IN_A_SEASON = 5
"""A save that brings so many storms that have ended is a season's history, and no cycle of a replay."""
GALE_KT = THRESHOLDS_KT[0]

_REAL_TIME = f"state = '{StormState.KEPT}' AND peak_kt IS NOT NULL AND NOT final"
_NEWEST_FIRST = 'ORDER BY "end" DESC, storm'
_FEEDING = listed([ChangeKind.IMPORT, ChangeKind.EDIT, ChangeKind.SPLIT, ChangeKind.MERGE])
_FIX_TIMES = """SELECT time FROM observations JOIN files USING (file) JOIN changes USING (change)
    WHERE key = :key AND undone_by IS NULL AND time <= :until
    UNION SELECT time FROM edits JOIN changes USING (change)
    WHERE key = :key AND undone_by IS NULL AND time <= :until"""
_LAST = f"SELECT max(time) FROM ({_FIX_TIMES})"
_LAST_IN_STEP = f"""SELECT max(time) FROM (SELECT time, time - lag(time) OVER (ORDER BY time) gap FROM ({_FIX_TIMES}))
    WHERE gap <= {QUIET_S}"""


def is_in_future(fix_time: pd.Timestamp, now: pd.Timestamp) -> bool:
    """Whether a fix lies so far ahead of the clock that its date should be checked."""
    return (fix_time - now).total_seconds() > CLOCK_LEEWAY_S


@dataclass(frozen=True)
class _Present:
    """How far time has come, by the clock and by the desk's fixes."""

    future_from_s: float
    newest_past_s: float
    newest_s: float

    def has_left_behind(self, fix_s: float) -> bool:
        """Fixes in the future count only against one another."""
        return (self.newest_s if fix_s > self.future_from_s else self.newest_past_s) - fix_s > QUIET_S


def _last_fix_s(db: sqlite3.Connection, sql: str, key: int, until_s: float) -> float:
    [fix_s] = db.execute(sql, {"key": key, "until": until_s}).fetchone()
    return -math.inf if fix_s is None else fix_s


def _on_shift(db: sqlite3.Connection, ends: dict[int, float], clock_s: float) -> dict[int, float]:
    """The storms that have a fix of the past day, with its time. A misdated fix in the future does not hide it."""
    until_s = clock_s + CLOCK_LEEWAY_S
    past_ends = ends | {key: _last_fix_s(db, _LAST, key, until_s) for key, end_s in ends.items() if end_s > until_s}
    return {key: end_s for key, end_s in past_ends.items() if clock_s - end_s <= QUIET_S}


def _newest_fix_s(db: sqlite3.Connection, ends: dict[int, float], until_s: float) -> float:
    """Of storms listed latest first. A fix that stands alone after a gap may be misdated, so it does not count."""
    newest_s = -math.inf
    for key, end_s in ends.items():
        if end_s <= newest_s:
            break
        newest_s = max(newest_s, _last_fix_s(db, _LAST_IN_STEP, key, min(end_s, until_s)))
    return newest_s


def _present(db: sqlite3.Connection, ends: dict[int, float], on_shift: dict[int, float], clock_s: float) -> _Present:
    future_from_s = clock_s + CLOCK_LEEWAY_S
    newest_past_s = max([_newest_fix_s(db, ends, future_from_s), *on_shift.values()])
    return _Present(future_from_s, newest_past_s, _newest_fix_s(db, ends, math.inf))


def _is_being_fed(db: sqlite3.Connection, key: int, end_s: float, clock_s: float) -> bool:
    """Whether something was saved to a storm in the last day, other than with a whole season."""
    fed = db.execute(
        f"""SELECT max(change) FROM touches JOIN changes USING (change)
        WHERE key = ? AND kind {AMONG} AND undone_by IS NULL AND saved_at >= ?""",
        (key, _FEEDING, clock_s - QUIET_S),
    ).fetchone()[0]
    ended = 'SELECT count(*) FROM touches JOIN storms USING (key) WHERE touches.change = ? AND "end" < ?'
    return fed is not None and db.execute(ended, (fed, end_s - QUIET_S)).fetchone()[0] < ENDED_IN_A_SEASON


def _active(db: sqlite3.Connection, clock_s: float) -> list[int]:
    """The storms with real-time fixes that have not gone quiet, closed or not."""
    ends = dict(db.execute(f'SELECT key, "end" FROM storms WHERE {_REAL_TIME} ORDER BY "end" DESC'))
    on_shift = _on_shift(db, ends, clock_s)
    present = _present(db, ends, on_shift, clock_s)
    return [
        key
        for key, end_s in ends.items()
        if key in on_shift or (not present.has_left_behind(end_s) and _is_being_fed(db, key, end_s, clock_s))
    ]


def _has_revived(db: sqlite3.Connection, key: int, closed_after_s: float) -> bool:
    """Whether a fix since the closing has gale force, and a stronger wind than the last before it."""
    fixes = working_tracks(loading.record(db, {key: str(key)})).fixes
    is_later = fixes["time"] > moment(closed_after_s)
    closing_kt = fixes.loc[~is_later, "wind_kt"].tail(1)
    peak_since_kt = fixes.loc[is_later, "wind_kt"].max()
    return bool(peak_since_kt >= GALE_KT and (peak_since_kt > closing_kt).all())


def _closed(db: sqlite3.Connection, keys: list[int]) -> set[int]:
    marks = {key: known.closed_after_s for key, known in facts.load(db, keys).items()}
    return {key for key, after_s in marks.items() if after_s is not None and not _has_revived(db, key, after_s)}


def _keys(db: sqlite3.Connection) -> str:
    """The live storms' keys, as a parameter for `AMONG`."""
    active = _active(db, time.time())
    return listed(set(active) - _closed(db, active))


def storms(desk: Desk) -> pd.DataFrame:
    """A table of `LIVE`, the newest fix first."""
    columns = 'storm, name, season, basin, atcf_id, agency, "end" last_fix, change, key'
    with desk.reading() as db:
        return query(db, LIVE, f"SELECT {columns} FROM storms WHERE key {AMONG} {_NEWEST_FIRST}", _keys(db))


def entries(desk: Desk) -> list[Entry]:
    """The same storms' lines, each of which changes whenever its storm does."""
    with desk.reading() as db:
        return loading.entries(db, f"key {AMONG} {_NEWEST_FIRST}", _keys(db))


def is_closed(desk: Desk, key: int) -> bool:
    with desk.reading() as db:
        return bool(_closed(db, [key]))


def close(desk: Desk, key: int, author: str = "") -> Change:
    """Take a storm off the board. It stays on the desk, and is live again if it strengthens at gale force or above."""
    with desk.writing() as db:
        storm = loading.kept(db, key)
        if _closed(db, [key]):
            raise InputError(f"{storm.title} is already closed.")
        [end_s] = db.execute('SELECT "end" FROM storms WHERE key = ?', (key,)).fetchone()
        text = f"Closed {storm.title}."
        return journal.state_facts(db, ChangeKind.CLOSE, text, author, key, [(Fact.CLOSED_AFTER_S, end_s)])


def reopen(desk: Desk, key: int, author: str = "") -> Change:
    """Let a closed storm be live again, unless it has gone quiet."""
    with desk.writing() as db:
        storm = loading.kept(db, key)
        if not _closed(db, [key]):
            raise InputError(f"{storm.title} is not closed. A storm that has gone quiet comes back with its next fix.")
        text = f"Reopened {storm.title}."
        if key not in _active(db, time.time()):
            text += " It is not live until it has a new real-time fix."
        return journal.state_facts(db, ChangeKind.REOPEN, text, author, key, [(Fact.CLOSED_AFTER_S, None)])
