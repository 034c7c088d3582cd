"""The desk's SQLite file, and transactions on it."""

import filecmp
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from forecasting.desk.layout import FORMAT_VERSION, TABLES
from forecasting.support import resources
from forecasting.support.atomic import replacing
from forecasting.support.errors import InputError

_REMEDIES = {
    "SQLITE_FULL": "the disk is full. Free some space and try again",
    "SQLITE_IOERR": "the disk failed or is full. Check it and try again",
    "SQLITE_READONLY": "it or its folder is read-only. Allow writing, or set CYCLOCAST_HOME",
    "SQLITE_CANTOPEN": "it cannot be opened, or is read-only. Check the folder's permissions, or set CYCLOCAST_HOME",
}


class DeskError(InputError):
    """The desk cannot be used at present, whatever is asked of it."""


class LockedError(DeskError):
    """Another program holds the desk."""


class DamagedError(DeskError):
    """The file is not a sound SQLite database."""


def format_version(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. A format that is newer than ours is refused."""
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: made by a newer Cyclocast (desk format {version}). Upgrade Cyclocast.")
    return int(version)


def read_only(path: Path) -> sqlite3.Connection:
    """SQLite usually needs files of its own beside a database. Without a log there, nobody is writing."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)


def unused_name(path: Path, purpose: str) -> Path:
    """A place beside a file for a copy of it."""
    candidate, number = path.with_stem(f"{path.stem}-{purpose}"), 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{purpose}-{number}")
    return candidate


def copy(db: sqlite3.Connection, target: Path, add: Callable[[sqlite3.Connection], None] | None = None) -> None:
    """Write all that is committed to one file, which needs no journal beside it. `add` may put more in the copy."""
    with replacing(target) as draft, closing(sqlite3.connect(draft)) as copied:
        db.backup(copied)
        copied.execute("PRAGMA journal_mode = DELETE")
        if add:
            add(copied)


def _upgrade(db: sqlite3.Connection, version: int) -> None:
    from forecasting.desk import migration

    with migration.from_format_1(db) if version == 1 else nullcontext():
        for statement in TABLES.split(";"):
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@dataclass(frozen=True)
class Desk:
    """A desk's place. It holds no connection, so threads and processes can all use one at once."""

    path: Path = field(default_factory=lambda: resources.home() / "desk.sqlite")
    patience_s: float = 60
    """How long to wait for another program's lock."""

    def connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, self.patience_s, isolation_level=None)

    def for_reading(self) -> sqlite3.Connection:
        """Reading a desk that does not exist yet, or may not be written, leaves nothing behind."""
        if not self.path.exists() or not self.path.stat().st_size:
            return sqlite3.connect(":memory:", isolation_level=None)
        if os.access(self.path.parent, os.W_OK) and os.access(self.path, os.W_OK):
            return self.connect()
        in_memory = sqlite3.connect(":memory:", isolation_level=None)
        with closing(read_only(self.path)) as stored:
            stored.backup(in_memory)
        return in_memory

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, which no writer holds up."""
        with self.explained(), closing(self.for_reading()) as db:
            self._make_current(db)
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, one writer at a time."""
        with self.explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self.connect()) as db:
                self._make_current(db)
                # Two programs that switch at once can refuse each other. The next write then does it.
                with suppress(sqlite3.OperationalError):
                    db.execute("PRAGMA journal_mode = WAL")
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.execute("COMMIT")

    def _make_current(self, db: sqlite3.Connection) -> None:
        if format_version(db, self.path) == FORMAT_VERSION:
            return
        db.execute("BEGIN IMMEDIATE")
        if (version := format_version(db, self.path)) < FORMAT_VERSION:
            on_disk = db.execute("PRAGMA database_list").fetchone()[2]
            if version and on_disk:
                self._keep_copy(f"format-{version}")
            _upgrade(db, version)
        db.execute("COMMIT")

    def _keep_copy(self, purpose: str) -> None:
        """For the holder of the write lock. However often an upgrade is cut short, one copy is left and no draft."""
        drafts = self.path.with_name(f".{self.path.stem}-upgrade")
        draft = drafts / self.path.name
        try:
            with closing(self.connect()) as db:
                copy(db, draft)
            earlier = self.path.parent.glob(f"{self.path.stem}-{purpose}*.sqlite")
            if not any(filecmp.cmp(draft, each, shallow=False) for each in earlier):
                draft.replace(unused_name(self.path, purpose))
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's and the system's errors into ones that give the remedy."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            unchanged = f"The desk, {self.path}, is unchanged"
            if code == "SQLITE_BUSY":
                raise LockedError(f"{unchanged}: another program has kept it locked. Try again.") from None
            if code in _REMEDIES:
                raise DeskError(f"{unchanged}: {_REMEDIES[code]}.") from None
            remedy = "Restore a backup, or move it aside to start afresh"
            raise DamagedError(f"{unchanged}: it is damaged ({error}). {remedy}.") from None
        except OSError as error:
            raise DeskError(
                f"The desk, {self.path}, cannot be used ({error.strerror}). Set CYCLOCAST_HOME to another folder."
            ) from None
