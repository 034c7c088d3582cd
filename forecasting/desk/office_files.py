"""The office's own files in the data folder. A backup carries them in a table that the desk itself never has."""

import logging
import sqlite3
from pathlib import Path

from forecasting.desk.database import unused_name
from forecasting.reading import files
from forecasting.support import atomic

NAMES = ("places.csv", "aids.csv", "sources.toml")
"""Not `secrets.toml`: a backup may be kept where others can read it."""

Contents = dict[str, bytes]
"""By file name."""

log = logging.getLogger("forecasting")


def read(folder: Path) -> Contents:
    return {name: files.load(folder / name).data for name in NAMES if (folder / name).exists()}


def pack(backup: sqlite3.Connection, contents: Contents) -> None:
    with backup:
        backup.execute("CREATE TABLE IF NOT EXISTS office_files (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
        backup.executemany("INSERT OR REPLACE INTO office_files VALUES (?, ?)", contents.items())


def take_out(backup: sqlite3.Connection) -> Contents:
    """Leaves only the desk. A backup from an earlier release has none of these files."""
    if not backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'office_files'").fetchone():
        return {}
    packed = dict(backup.execute("SELECT name, content FROM office_files"))
    backup.execute("DROP TABLE office_files")
    return {name: packed[name] for name in NAMES if name in packed}


def put_back(folder: Path, contents: Contents) -> None:
    """A file that now says something else is kept under another name."""
    present = read(folder)
    for name, content in contents.items():
        if name in present and present[name] != content:
            kept = unused_name(folder / name, "before-restore")
            atomic.write_whole(kept, present[name])
            log.warning("The backup has another %s. The one that it replaces is kept as %s.", name, kept)
        atomic.write_whole(folder / name, content)
