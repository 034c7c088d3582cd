"""From a user's file to the texts and workbooks inside it, within fixed limits."""

import gzip
import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from forecasting.support.errors import InputError

MAX_BYTES = 500_000_000
MAX_LINE_BYTES = 10_000_000
MAX_MEMBERS = 10_000
MAX_CELLS = 20_000_000
HEAD_BYTES = 32_768
_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = ("xl/workbook.", "content.xml")
# zipfile raises RuntimeError for a password or an unknown method, and ValueError for a bad offset.
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


def _decode(data: bytes) -> str:
    """Text in UTF-8, in UTF-16 with its mark, or in Windows-1252."""
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")  # The usual case needs no slow import.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    container: str = ""
    """The name of the zip that held it."""
    pasted: bool = False
    """Text that may be only a part of the file that it was copied from."""
    in_folder: bool = False

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)

    @property
    def label(self) -> str:
        return f"{self.container}/{self.name}" if self.container else self.name

    @property
    def was_chosen(self) -> bool:
        """Whether the user gave this very file, and not a zip or folder that happens to hold it."""
        return not self.container and not self.in_folder

    @cached_property
    def stem(self) -> str:
        return PurePosixPath(self.name.removesuffix(".gz")).stem

    @cached_property
    def is_workbook(self) -> bool:
        """A workbook is a zip too, told apart by the names of its parts."""
        # The directory at the end is quick to search, but a match there may come from a workbook inside the zip.
        if self.data.startswith(_ZIP) and any(part.encode() in self.data[-HEAD_BYTES:] for part in _WORKBOOK_PARTS):
            with suppress(*_ARCHIVE_ERRORS):  # Unpacking reports the damage.
                names = zipfile.ZipFile(io.BytesIO(self.data)).namelist()
                return any(name.startswith(_WORKBOOK_PARTS) for name in names)
        return self.data.startswith(_OLD_EXCEL)

    @cached_property
    def head(self) -> str:
        """Enough of the text to recognise its format by."""
        if self.is_workbook or not self.data:
            return ""
        top = self.data[:HEAD_BYTES]  # Unless it is all ASCII, this may end in the middle of a character.
        return top.decode() if top.isascii() else _decode(self.data)[:HEAD_BYTES]

    @property
    def text(self) -> str:
        return self.head if len(self.data) <= HEAD_BYTES else _decode(self.data)

    @cached_property
    def sheets(self) -> list[list[list[str]]]:
        """A workbook's cells as text, by sheet and row."""
        from python_calamine import CalamineError, CalamineWorkbook

        found, cells = [], 0
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(self.data))
            for sheet in (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names):
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                if cells > MAX_CELLS:
                    raise InputError(
                        f"{self.label}: the workbook spans more than the limit of {MAX_CELLS:,} cells. "
                        "Delete any stray cell far from the table, or save the table as CSV."
                    )
                found.append([list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)])
        except CalamineError as error:
            raise InputError(f"{self.label}: the workbook cannot be read ({error}). Save the table as CSV.") from None
        return found


def too_large(name: str) -> InputError:
    return InputError(f"{name}: larger than the limit of {MAX_BYTES // 10**6} MB, packed or unpacked. Split it.")


def too_many(name: str) -> InputError:
    return InputError(f"{name}: holds more than the limit of {MAX_MEMBERS:,} files. Split it.")


def read_limited(name: str, stream: IO[bytes] | gzip.GzipFile) -> bytes:
    buffer = io.BytesIO()
    while chunk := stream.read(1 << 22):
        if buffer.tell() + len(chunk) > MAX_BYTES:
            raise too_large(name)
        buffer.write(chunk)
    return buffer.getvalue()


def load(path: str | Path) -> File:
    path = Path(path)
    name = os.fsencode(path).decode(errors="replace")  # A name in another encoding could not be stored.
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise too_large(name)
        with path.open("rb") as stream:
            # A pipe has no size, and a file may still be growing.
            return File(name, stream.read(size) + read_limited(name, stream))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def load_toml(path: Path) -> dict[str, Any]:
    import tomllib  # Slow to import, and a forecast has no use for it.

    try:
        return tomllib.loads(load(path).text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}.") from None


def unpack(file: File) -> Iterator[File]:
    """The file itself, or what its gzip or zip holds."""
    try:
        for member in _members(file):
            if member.data.startswith(_ZIP) and member.is_workbook:
                _checked_listing(member)
            elif member.data.startswith((_ZIP, _GZIP)):
                raise InputError(f"{member.label}: an archive within an archive is not read. Unpack it first.")
            elif not member.is_workbook:
                _check_lines(member)
            yield member
    except _ARCHIVE_ERRORS as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{file.name}: the archive is cut short, damaged or locked ({error}). Get it again.") from None


def _members(file: File) -> Iterator[File]:
    if len(file.data) > MAX_BYTES:
        raise too_large(file.name)
    if file.data.startswith(_GZIP):
        yield File(file.name, read_limited(file.name, gzip.GzipFile(fileobj=io.BytesIO(file.data))))
    elif file.data.startswith(_ZIP) and not file.is_workbook:
        archive = _checked_listing(file)
        for entry in archive.infolist():
            hidden = entry.filename.rpartition("/")[2].startswith(".")
            if not entry.is_dir() and not hidden:
                yield File(entry.filename, archive.read(entry), container=file.name)
    else:
        yield file


def _checked_listing(file: File) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise too_large(file.label)
    if len(archive.infolist()) > MAX_MEMBERS:
        raise too_many(file.label)
    return archive


def _check_lines(file: File) -> None:
    start = 0
    while len(file.data) - start > MAX_LINE_BYTES:
        start = 1 + max(file.data.rfind(end, start, start + MAX_LINE_BYTES) for end in (b"\n", b"\r"))
        if not start:
            limit = MAX_LINE_BYTES // 10**6
            raise InputError(f"{file.label}: a line is longer than the limit of {limit} MB. Is this a track file?")
