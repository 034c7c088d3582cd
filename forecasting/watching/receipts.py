"""Which version of each watched file is on the desk. It outlives a kill, and notices a restored desk."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from forecasting.desk.database import Desk, DeskError

_TABLE = """CREATE TABLE IF NOT EXISTS receipts (
    path BLOB PRIMARY KEY, version TEXT NOT NULL, digest TEXT NOT NULL, change INTEGER NOT NULL, saved_at REAL NOT NULL
)"""


class Receipt(NamedTuple):
    version: str
    digest: str
    desk_state: tuple[int, float]
    """The number and time of the desk's last change, once the file was on it."""


def _has_passed_through(db: sqlite3.Connection, desk_state: tuple[int, float]) -> bool:
    found = db.execute("SELECT 1 FROM changes WHERE change = ? AND saved_at = ?", desk_state).fetchone()
    return found is not None or not desk_state[0]


class Receipts:
    """A receipt is written just after its import. A kill between the two repeats an import that changes nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as db:
            rows = db.execute("SELECT * FROM receipts").fetchall()
        self.by_path = {
            os.fsdecode(name): Receipt(version, digest, (change, saved_at))
            for name, version, digest, change, saved_at in rows
        }

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as db, db:
                db.execute(_TABLE)
                yield db
        except sqlite3.Error as error:
            remedy = "Free some space; or if it is damaged, delete it, and every file will be read again"
            raise DeskError(f"{self._path}: the list of imported files cannot be kept ({error}). {remedy}.") from None

    def covers(self, path: str, version: str) -> bool:
        return path in self.by_path and self.by_path[path].version == version

    def put(self, path: str, receipt: Receipt, moved_from: str | None = None) -> None:
        with self._open() as db:
            db.execute("DELETE FROM receipts WHERE path = ?", (os.fsencode(moved_from or path),))
            row = os.fsencode(path), receipt.version, receipt.digest, *receipt.desk_state
            db.execute("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?, ?)", row)
        self.by_path.pop(moved_from or path, None)
        self.by_path[path] = receipt

    def _drop(self, paths: Iterable[str]) -> None:
        with self._open() as db:
            for path in paths:
                db.execute("DELETE FROM receipts WHERE path = ?", (os.fsencode(path),))
                del self.by_path[path]

    def forget_what_the_desk_lost(self, desk: Desk) -> None:
        """After a restore, the files that came since the backup are imported again."""
        latest = max((receipt.desk_state for receipt in self.by_path.values()), default=(0, 0.0))
        with desk.reading() as db:
            if _has_passed_through(db, latest):
                return
            lost = [path for path, each in self.by_path.items() if not _has_passed_through(db, each.desk_state)]
        self._drop(lost)
