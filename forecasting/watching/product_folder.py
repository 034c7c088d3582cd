"""The folder of products. A manifest says which files there are ours, and what they were made from."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from forecasting.reading.files import digest_of
from forecasting.support import atomic
from forecasting.support.errors import InputError

MANIFEST = ".cyclocast-products.json"
_UNFINISHED = ""
"""The stamp of products that are being written, which nothing matches."""
_SAFE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,39}", re.IGNORECASE | re.ASCII)


def file_stem(storm: str) -> str:
    """The storm's id if that is a file name on every system. Otherwise its plain letters, and a code for the rest."""
    if _SAFE.fullmatch(storm):
        return storm
    letters = unicodedata.normalize("NFKD", storm).encode("ascii", "ignore").decode()
    plain = "-".join(re.findall(r"[A-Za-z0-9]+", letters))[:40] or "storm"
    return f"{plain}-{digest_of(storm.encode())[:8]}"


class _Products(NamedTuple):
    """One storm's line in the manifest."""

    stamp: str
    names: list[str]


class ProductFolder:
    """A file is claimed in the manifest before it is written, and stamped after. So a kill leaves none unaccounted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries = self._read()
        atomic.drop_drafts(folder)
        self._save(self._entries)

    @property
    def storms(self) -> set[str]:
        return set(self._entries)

    def _read(self) -> dict[str, _Products]:
        if not (path := self._folder / MANIFEST).exists():
            return {}
        try:
            listed = json.loads(path.read_bytes())
            return {
                storm: _Products(stamp, [Path(name).name for name in names]) for storm, (stamp, names) in listed.items()
            }
        except (OSError, ValueError, TypeError, AttributeError):
            raise InputError(f"{path}: cannot be read. Delete it and the products beside it.") from None

    def _save(self, entries: dict[str, _Products]) -> None:
        atomic.write_whole(self._folder / MANIFEST, json.dumps(entries).encode())
        self._entries = entries

    def _names(self, storm: str) -> list[str]:
        return self._entries[storm].names if storm in self._entries else []

    def _delete(self, names: Iterable[str]) -> None:
        for name in names:
            (self._folder / name).unlink(missing_ok=True)

    def is_current(self, storm: str, stamp: str) -> bool:
        is_stamped = storm in self._entries and self._entries[storm].stamp == stamp
        return is_stamped and all((self._folder / name).exists() for name in self._names(storm))

    def put(self, storm: str, stamp: str, texts: Mapping[str, str]) -> list[Path]:
        """Replace a storm's products with these texts, by extension. All are written before any takes its place."""
        paths = {self._folder / (file_stem(storm) + extension): text for extension, text in texts.items()}
        old, new = self._names(storm), [path.name for path in paths]
        for path in paths:
            if path.name not in old and (path.exists() or path.is_symlink()):
                raise InputError(f"{path}: this file is not one of {storm}'s products, so it is left alone. Move it.")
        self._save(self._entries | {storm: _Products(_UNFINISHED, sorted({*old, *new}))})
        self._delete(set(old) - set(new))
        with ExitStack() as drafts:
            for path, text in paths.items():
                drafts.enter_context(atomic.replacing(path)).write_bytes(text.encode())
        self._save(self._entries | {storm: _Products(stamp, new)})
        return list(paths)

    def withdraw(self, storm: str) -> None:
        """The files go first, since that works even on a full disk."""
        if storm in self._entries:
            self._delete(self._names(storm))
            self._save({other: entry for other, entry in self._entries.items() if other != storm})
