"""The files in a watched folder, and whether each has stopped changing."""

import os
import time
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

from forecasting.support.errors import InputError
from forecasting.watching.product_folder import MANIFEST

_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", "~")
_HIDDEN = (".", "~$")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def _size_and_date(version: str) -> str:
    return version.rpartition(" ")[0]


@dataclass(frozen=True)
class WatchedFile:
    path: str
    version: str
    """It changes whenever the content may have, even if a copy keeps the size and the date."""
    modified_s: float
    touched_s: float

    @staticmethod
    def of(path: str, status: os.stat_result) -> "WatchedFile":
        version = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return WatchedFile(path, version, status.st_mtime, max(status.st_mtime, status.st_ctime))

    def could_have_been(self, version: str) -> bool:
        """Moving a file keeps its size and its date."""
        return _size_and_date(version) == _size_and_date(self.version)

    def is_unchanged(self) -> bool:
        return WatchedFile.of(self.path, Path(self.path).stat()).version == self.version


@dataclass(frozen=True)
class Listing:
    files: dict[str, WatchedFile]
    unreadable: dict[str, InputError]


def _is_passed_over(name: str) -> bool:
    return name.startswith(_HIDDEN) or name.lower().endswith(_UNFINISHED) or name.lower() in _SYSTEM_FILES


def _is_product(entry: os.DirEntry[str]) -> bool:
    return entry.is_symlink() and Path(entry.path).resolve().with_name(MANIFEST).exists()


def _cannot_read(path: str, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read ({error.strerror}). Check the folder.")


def _walk(folder: str, skipped: Container[str], unreadable: dict[str, InputError]) -> Iterator[WatchedFile]:
    """A folder of products is never entered, whichever watcher wrote it. Nor is a link to a folder, which may loop."""
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        unreadable[folder] = _cannot_read(folder, error)
        return
    for entry in (entry for entry in entries if not _is_passed_over(entry.name)):
        try:
            if entry.is_dir(follow_symlinks=False):
                if entry.path not in skipped and not os.path.lexists(Path(entry.path, MANIFEST)):
                    yield from _walk(entry.path, skipped, unreadable)
            elif entry.is_file() and not _is_product(entry):
                yield WatchedFile.of(entry.path, entry.stat())
        except FileNotFoundError:
            continue
        except OSError as error:
            unreadable[entry.path] = _cannot_read(entry.path, error)


def listing(folder: Path, skipped: Container[str]) -> Listing:
    """Every ordinary file at any depth, but for hidden ones and those whose names mark a download in progress."""
    unreadable: dict[str, InputError] = {}
    return Listing({each.path: each for each in _walk(str(folder), skipped, unreadable)}, unreadable)


class Settling:
    """A file has settled once it has been still for a time: by its date, or by our own watching if that lies ahead."""

    def __init__(self, settle_s: float) -> None:
        self._settle_s = settle_s
        self._first_seen_s: dict[WatchedFile, float] = {}

    def settled(self, arrivals: list[WatchedFile]) -> list[WatchedFile]:
        """The oldest first, so that a later file has the last word."""
        now_s = time.monotonic()
        self._first_seen_s = {each: self._first_seen_s.get(each, now_s) for each in arrivals}
        still = [
            each
            for each, seen_s in self._first_seen_s.items()
            if max(time.time() - each.touched_s, now_s - seen_s) >= self._settle_s
        ]
        return sorted(still, key=lambda each: (each.modified_s, each.path))
