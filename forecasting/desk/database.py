"""The desk's SQLite file: its schema, its format version, and transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting import resources
from forecasting.errors import InputError
from forecasting.tracks.fixes import instants

BUSY_TIMEOUT_S = 60

# Entry n takes a desk from format version n to n + 1. Times are whole seconds since 1970, UTC.
MIGRATIONS = (
    """
    CREATE TABLE storms (
        storm TEXT PRIMARY KEY, name TEXT NOT NULL, atcf_id TEXT NOT NULL, archive_id TEXT NOT NULL,
        unnamed INTEGER NOT NULL, removed INTEGER NOT NULL, saved_at REAL NOT NULL,
        first_time INTEGER NOT NULL, last_time INTEGER NOT NULL,
        season INTEGER, basin TEXT, start INTEGER, "end" INTEGER, peak_kt REAL, agency TEXT, final INTEGER
    );
    CREATE INDEX storms_by_recency ON storms (removed, saved_at, "end");
    CREATE INDEX storms_by_time ON storms (last_time);
    CREATE TABLE revisions (
        revision INTEGER PRIMARY KEY, storm TEXT NOT NULL, source TEXT NOT NULL, base_time INTEGER,
        time INTEGER NOT NULL, lat REAL, lon REAL, wind_kt REAL, final INTEGER NOT NULL,
        removed INTEGER NOT NULL, author TEXT NOT NULL, saved_at REAL NOT NULL
    );
    CREATE INDEX revisions_by_storm ON revisions (storm);
    CREATE TABLE labels (storm TEXT PRIMARY KEY, name TEXT NOT NULL, atcf_id TEXT NOT NULL);
    CREATE TABLE issued (
        number INTEGER PRIMARY KEY, storm TEXT NOT NULL, base_time INTEGER NOT NULL, method TEXT NOT NULL,
        subtask INTEGER NOT NULL, lon REAL, wind_kt REAL NOT NULL, outlook TEXT NOT NULL,
        baselines TEXT NOT NULL, author TEXT NOT NULL, saved_at REAL NOT NULL
    );
    CREATE INDEX issued_by_storm ON issued (storm)
    """,
)
FORMAT_VERSION = len(MIGRATIONS)
_TIMES = {"time", "base_time", "start", "end", "saved_at"}
_TYPES = dict.fromkeys(("final", "removed", "unnamed"), "bool")
_TYPES |= dict.fromkeys(("lat", "lon", "wind_kt", "peak_kt"), "float64")
_TYPES |= dict.fromkeys(
    ("storm", "name", "atcf_id", "archive_id", "source", "agency", "basin", "author", "method"), "str"
)
_REMEDIES = {
    "SQLITE_FULL": "the disk is full. Free some space and try again",
    "SQLITE_IOERR": "the disk failed or is full. Check it and try again",
    "SQLITE_READONLY": "it or its folder is read-only. Allow writing, or set CYCLOCAST_HOME",
    "SQLITE_CANTOPEN": "it cannot be opened. Check the folder's permissions, or set CYCLOCAST_HOME",
    "SQLITE_BUSY": "another program has kept it locked. Try again",
}


def _upgrade(db: sqlite3.Connection, version: int) -> None:
    for statement in ";".join(MIGRATIONS[version:]).split(";"):
        db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@dataclass(frozen=True)
class Desk:
    """A desk's place. It holds no connection, so threads and processes can all use one at once."""

    path: Path = field(default_factory=lambda: resources.home() / "desk.sqlite")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Reading a desk that does not exist yet leaves nothing behind."""
        with self._explained():
            exists = self.path.exists() and self.path.stat().st_size > 0
        with self._transaction(self.path if exists else ":memory:", "DEFERRED") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, one writer at a time."""
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction(self.path, "IMMEDIATE") as db:
            yield db

    @contextmanager
    def _transaction(self, target: Path | str, kind: str) -> Iterator[sqlite3.Connection]:
        with self._explained(), closing(sqlite3.connect(target, BUSY_TIMEOUT_S, isolation_level=None)) as db:
            # An upgrade writes, and a reader that turns writer can deadlock with another.
            db.execute(f"BEGIN {kind if self._version(db) == FORMAT_VERSION else 'IMMEDIATE'}")
            if (version := self._version(db)) < FORMAT_VERSION:
                _upgrade(db, version)
            yield db
            db.execute("COMMIT")

    def _version(self, db: sqlite3.Connection) -> int:
        [version] = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(f"{self.path}: made by a newer Cyclocast (desk format {version}). Upgrade Cyclocast.")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            damaged = f"it is damaged ({error}). Restore a backup, or move it aside to start afresh"
            raise InputError(f"The desk, {self.path}, is unchanged: {_REMEDIES.get(code, damaged)}.") from None
        except OSError as error:
            raise InputError(
                f"The desk, {self.path}, cannot be used ({error.strerror}). Set CYCLOCAST_HOME to another folder."
            ) from None


def _column(name: str, values: list) -> object:
    if name in _TIMES:
        return pd.DatetimeIndex((np.array(values, float) * 1e6).astype("datetime64[us]"), tz="UTC")
    return pd.array(values, dtype="str") if _TYPES.get(name) == "str" else np.array(values, _TYPES.get(name))


def query(db: sqlite3.Connection, sql: str, *parameters: object) -> pd.DataFrame:
    cursor = db.execute(sql, parameters)
    names = [description[0] for description in cursor.description]
    columns: list[list] = [[] for _ in names]
    # A few rows at a time: the garbage collector would go over a long list of tuples again and again.
    while rows := cursor.fetchmany(256):
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            column += values
    return pd.DataFrame({name: _column(name, values) for name, values in zip(names, columns, strict=True)})


def seconds(times: pd.Series) -> np.ndarray:
    """Times as the desk keeps them. SQLite stores NaN as NULL."""
    return (instants(times) - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def insert(db: sqlite3.Connection, table: str, rows: pd.DataFrame, on_conflict: str = "") -> None:
    columns = [seconds(rows[name]) if rows[name].dtype.kind == "M" else rows[name].to_numpy() for name in rows]
    names, slots = ", ".join(f'"{name}"' for name in rows), ", ".join("?" * len(columns))
    db.executemany(
        f"INSERT INTO {table} ({names}) VALUES ({slots}) {on_conflict}",
        zip(*(each.tolist() for each in columns), strict=True),
    )
