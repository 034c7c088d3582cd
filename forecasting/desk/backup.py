"""Copying the desk and the office's own files to one file and back, while others use them."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from forecasting.desk import database, office_files
from forecasting.desk.database import DamagedError, Desk, LockedError
from forecasting.support.atomic import check_writable
from forecasting.support.errors import InputError


def _has_a_desks_tables(db: sqlite3.Connection, path: Path) -> bool:
    tables = {name for [name] in db.execute("SELECT name FROM sqlite_master")}
    if "storms" not in tables:
        return False
    version = database.format_version(db, path)
    needed = {"revisions", "issued"} if version == 1 else {"changes", "observations", "ledger"}
    return version > 0 and tables >= needed


def _opened_backup(path: Path, outcome: str) -> sqlite3.Connection:
    """Only to read, and only if it is a desk. Otherwise the error ends with `outcome`."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the path.")
    db = database.read_only(path)
    try:
        if _has_a_desks_tables(db, path) and db.execute("PRAGMA integrity_check").fetchone() == ("ok",):
            return db
    except sqlite3.DatabaseError:
        pass
    db.close()
    raise InputError(f"{path}: not a Cyclocast desk, or a damaged one. {outcome}")


def _check_is_not_the_desk(desk: Desk, path: Path) -> None:
    if path.exists() and desk.path.exists() and path.samefile(desk.path):
        raise InputError(f"{path}: this is the desk itself. Name another file.")


def _write(db: sqlite3.Connection, desk: Desk, path: Path) -> None:
    """A damaged desk raises DatabaseError, so that it never takes a sound backup's place."""
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)
    contents = office_files.read(desk.path.parent)
    database.copy(db, path, lambda backup: office_files.pack(backup, contents))


def back_up(desk: Desk, path: Path, *, in_folder: bool = False) -> Path:
    """Write the desk to a file, in place of any earlier backup there. In a folder, the file is named by the time."""
    if in_folder or path.is_dir():
        path /= f"desk-{datetime.now(UTC):%Y%m%dT%H%M%S}Z.sqlite"
    if not desk.path.exists():
        raise InputError(f"There is no desk at {desk.path} yet, so nothing to back up.")
    _check_is_not_the_desk(desk, path)
    if path.exists() and path.stat().st_size:
        _opened_backup(path, "A backup replaces only an earlier backup, so choose another name.").close()
    check_writable(path)
    with desk.explained(), closing(desk.for_reading()) as db:
        _write(db, desk, path)
    return path


def _set_aside(desk: Desk) -> Path:
    """Keep the present desk. A damaged one is moved away whole, so that its journal cannot be replayed on the new."""
    kept = database.unused_name(desk.path, "before-restore")
    try:
        with desk.explained(), closing(desk.connect()) as db:
            _write(db, desk, kept)
    except DamagedError:
        for suffix in ("-journal", "-wal", "-shm", ""):
            if (part := Path(f"{desk.path}{suffix}")).exists():
                part.replace(f"{kept}{suffix}")
    return kept


def _overwrite(desk: Desk, source: sqlite3.Connection) -> None:
    """In one transaction."""

    def give_up_if_locked(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise LockedError(f"The desk, {desk.path}, is unchanged: another program has kept it locked. Try again.")

    desk.path.parent.mkdir(parents=True, exist_ok=True)
    with closing(desk.connect()) as db:
        source.backup(db, progress=give_up_if_locked)


def restore(desk: Desk, path: Path) -> Path | None:
    """Make a backup the desk, and put its office's files back. Gives the place where the replaced desk is kept."""
    _check_is_not_the_desk(desk, path)
    # The backup is only read, so its files are taken out of a temporary copy.
    with (
        closing(_opened_backup(path, "It and the desk are unchanged.")) as backup,
        desk.explained(),
        closing(sqlite3.connect("")) as temporary,
    ):
        backup.backup(temporary)
        contents = office_files.take_out(temporary)
        kept = _set_aside(desk) if desk.path.exists() else None
        _overwrite(desk, temporary)
    office_files.put_back(desk.path.parent, contents)
    return kept
