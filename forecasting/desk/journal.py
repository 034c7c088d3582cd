"""The desk's changes: who made each, to which storms, and undoing one."""

import json
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from forecasting.desk import facts, listing
from forecasting.desk.database import Desk
from forecasting.desk.sql import AMONG, insert_one, listed, query
from forecasting.support.errors import InputError
from forecasting.tracks.schema import COUNT, FLAG, TEXT, TIME, Schema

CHANGES = Schema({"change": COUNT, "saved_at": TIME, "author": TEXT, "kind": TEXT, "text": TEXT, "undone": FLAG})
Rows = dict[str, list[int]]
"""Row numbers, by table."""


class ChangeKind(StrEnum):
    """These words are stored on the desk."""

    IMPORT = "import"
    EDIT = "edit"
    SETTLE = "settle"
    RENAME = "rename"
    SPLIT = "split"
    MERGE = "merge"
    TRACK = "track"
    FACTOR = "factor"
    REMOVE = "remove"
    RESTORE = "restore"
    CLOSE = "close"
    REOPEN = "reopen"
    DRAFT = "draft"
    ISSUE = "issue"
    WITHDRAW = "withdraw"
    UNDO = "undo"
    UPGRADE = "upgrade"


_LASTING = {
    ChangeKind.ISSUE: "An issued forecast stays in the ledger. Withdraw it instead.",
    ChangeKind.UNDO: "An undo cannot be undone. Make the change again.",
    ChangeKind.UPGRADE: "The upgrade of the desk's format cannot be undone. The old file is kept beside the desk.",
}
UNDOABLE = frozenset(ChangeKind) - frozenset(_LASTING)


@dataclass(frozen=True)
class Change:
    number: int
    kind: ChangeKind
    text: str

    def __str__(self) -> str:
        return self.text


def last(db: sqlite3.Connection) -> tuple[int, float]:
    """The number and time of the last change. A restored desk may use a number again, but not at the same time."""
    return db.execute("SELECT change, saved_at FROM changes ORDER BY change DESC LIMIT 1").fetchone() or (0, 0.0)


def begin(
    db: sqlite3.Connection, kind: ChangeKind, text: str, author: str, keys: Iterable[int], saved_at: float | None = None
) -> Change:
    """Enter a change to these storms. Once its rows are written, `listing.refresh` must follow."""
    number = insert_one(db, "changes", kind=kind.value, text=text, author=author, saved_at=saved_at or time.time())
    db.executemany("INSERT INTO touches (key, change) VALUES (?, ?)", [(key, number) for key in set(keys)])
    return Change(number, kind, text)


def state_facts(
    db: sqlite3.Connection, kind: ChangeKind, text: str, author: str, key: int, statements: list[facts.Statement]
) -> Change:
    """Make a whole change that only states facts of one storm."""
    change = begin(db, kind, text, author, [key])
    facts.state(db, change.number, key, statements)
    listing.refresh(db, change.number, [key])
    return change


def reword(db: sqlite3.Connection, change: Change, text: str) -> Change:
    """For a change whose effect is known only once it has been made."""
    db.execute("UPDATE changes SET text = ? WHERE change = ?", (text, change.number))
    return Change(change.number, change.kind, text)


def move(db: sqlite3.Connection, change: int, rows: Rows, source: int, target: int) -> None:
    """Give rows of each table to another storm, and note which, so that they can be given back."""
    _reassign(db, rows, target)
    db.execute("UPDATE changes SET moves = ? WHERE change = ?", (json.dumps([source, target, rows]), change))


def _reassign(db: sqlite3.Connection, rows: Rows, key: int) -> None:
    for table, numbers in rows.items():
        db.execute(f"UPDATE {table} SET key = ? WHERE row {AMONG}", (key, listed(numbers)))


def changes(desk: Desk, key: int | None = None, after: int = 0) -> pd.DataFrame:
    """The changes to one storm, or to the whole desk, the newest first."""
    touching = "" if key is None else f"AND change IN (SELECT change FROM touches WHERE key = {int(key)})"
    columns = "change, saved_at, author, kind, text, undone_by IS NOT NULL undone"
    with desk.reading() as db:
        return query(
            db, CHANGES, f"SELECT {columns} FROM changes WHERE change > ? {touching} ORDER BY change DESC", after
        )


def _fixes_only_absorbed(db: sqlite3.Connection, merge: int, key: int, moved: Rows) -> set[tuple[str, int]]:
    """The agencies and times of the fixes that the absorbed storm had before a merge, and the other lacked."""
    absorbed: set[tuple[str, int]] = set()
    own: set[tuple[str, int]] = set()
    for table, with_change in (("observations", "observations JOIN files USING (file)"), ("edits", "edits")):
        sql = f"SELECT row {AMONG}, agency, time FROM {with_change} WHERE key = ? AND change < ?"
        for was_moved, agency, time_s in db.execute(sql, (listed(moved[table]), key, merge)):
            (absorbed if was_moved else own).add((agency, time_s))
    return absorbed - own


def _rows_to_unmerge(db: sqlite3.Connection, merge: int, key: int, moved: Rows) -> Rows:
    """Later edits, drafts and issued forecasts go back too, if they are about fixes that came with the merge."""
    absorbed_fixes = _fixes_only_absorbed(db, merge, key, moved)
    rows = dict(moved)
    for table, when in (("edits", "time"), ("ledger", "base_time"), ("drafts", "base_time")):
        since = db.execute(f"SELECT row, agency, {when} FROM {table} WHERE key = ? AND change > ?", (key, merge))
        rows[table] = moved[table] + [row for row, agency, time_s in since if (agency, time_s) in absorbed_fixes]
    return rows


def _rows_to_unsplit(db: sqlite3.Connection, key: int, moved: Rows) -> Rows:
    """What the new storm has gained since goes back with it."""
    return {table: [row for [row] in db.execute(f"SELECT row FROM {table} WHERE key = ?", (key,))] for table in moved}


def _check_no_later_move(db: sqlite3.Connection, number: int, keys: list[int]) -> None:
    later = db.execute(
        f"""SELECT change, text FROM changes JOIN touches USING (change)
        WHERE change > ? AND moves IS NOT NULL AND undone_by IS NULL AND key {AMONG} ORDER BY change DESC""",
        (number, listed(keys)),
    ).fetchone()
    if later:
        later_number, text = later
        raise InputError(f"Change {later_number} builds on this one, so undo it first: {text}")


def _move_back(db: sqlite3.Connection, number: int, kind: str, moves: str) -> None:
    source, target, moved = json.loads(moves)
    _check_no_later_move(db, number, [source, target])
    if kind == ChangeKind.SPLIT:
        _reassign(db, _rows_to_unsplit(db, target, moved), source)
    else:
        _reassign(db, _rows_to_unmerge(db, number, target, moved), source)


def _holders(db: sqlite3.Connection, number: int) -> set[int]:
    """The storms that now hold a change's rows, which a merge or a split may have moved."""
    sql = """SELECT key FROM observations JOIN files USING (file) WHERE change = :number
        UNION SELECT key FROM edits WHERE change = :number UNION SELECT key FROM guidance WHERE change = :number
        UNION SELECT key FROM environment WHERE change = :number UNION SELECT key FROM drafts WHERE change = :number"""
    return {key for [key] in db.execute(sql, {"number": number})}


def undo(desk: Desk, number: int, author: str = "") -> Change:
    """Make a change count for nothing. It stays in the history, and later changes stand."""
    with desk.writing() as db:
        found = db.execute("SELECT kind, text, moves, undone_by FROM changes WHERE change = ?", (number,)).fetchone()
        if found is None:
            raise InputError(f"There is no change {number} on the desk.")
        kind, text, moves, undone_by = found
        if kind in _LASTING or undone_by:
            raise InputError(_LASTING.get(kind, f"Change {number} is already undone."))
        if moves:
            _move_back(db, number, kind, moves)
        touched = {key for [key] in db.execute("SELECT key FROM touches WHERE change = ?", (number,))}
        keys = touched | _holders(db, number)
        change = begin(db, ChangeKind.UNDO, f"Undid change {number}: {text}", author, keys)
        db.execute("UPDATE changes SET undone_by = ? WHERE change = ?", (change.number, number))
        listing.refresh(db, change.number, keys)
    return change
