"""An office's own places, in `places.csv` in the data folder. People may also edit that file in a spreadsheet."""

import codecs
import csv
import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Final

import pandas as pd

from forecasting.reading import files
from forecasting.reading.parsing import table_finder
from forecasting.support import atomic, resources
from forecasting.support.errors import InputError
from forecasting.support.table_text import FORMULA_START
from forecasting.threats.place import PLACES, degrees, is_name, name_key

NORTHERN_LIMIT = 2
"""A latitude beyond this has surely lost its sign."""
MAX_NAME = 60
PATIENCE_S = 10
_HEADINGS = {
    "place": ("place", "name", "town", "site", "station", "location", "nom", "lieu", "ville"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "long", "lng", "longitude"),
    "country": ("country", "pays"),
}
_NEW = files.File("places.csv", b"place,lat,lon,country\n")

log = logging.getLogger("forecasting")


@dataclass(frozen=True)
class OwnPlaces:
    table: pd.DataFrame
    """With the columns of `PLACES`."""
    problems: tuple[str, ...] = ()
    """A sentence for each line that was left out, or for the file if none of it can be read."""


@dataclass
class _Sheet:
    """Every cell of the file, so that a change keeps the titles, notes and other columns that people wrote."""

    rows: list[table_finder.Line]
    heading_line: int
    columns: dict[str, int]
    delimiter: str

    def entries(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows:
            if line > self.heading_line and "".join(cells).strip() and not cells[0].startswith("#"):
                given = {name: cells[at].strip() for name, at in self.columns.items() if at < len(cells)}
                yield line, dict.fromkeys(_HEADINGS, "") | {name: _unguarded(text) for name, text in given.items()}

    def lines_of(self, place: str) -> set[int]:
        return {line for line, entry in self.entries() if name_key(entry["place"]) == name_key(place)}

    def append(self, entry: dict[str, str]) -> None:
        cells = {at: entry[name] for name, at in self.columns.items()}
        self.rows.append((self.rows[-1][0] + 1, [cells.get(at, "") for at in range(max(cells) + 1)]))

    def encoded(self) -> bytes:
        """With the mark by which a spreadsheet knows UTF-8."""
        text, rows = io.StringIO(), [cells for _, cells in self.rows]
        looks_quoted = any(cell.startswith("'") for cells in rows for cell in cells)
        quoting: Final = csv.QUOTE_ALL if looks_quoted else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=self.delimiter, quoting=quoting).writerows(rows)
        return codecs.BOM_UTF8 + text.getvalue().encode()


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text, and this reader from taking it for a comment."""
    return f"'{text}" if text.startswith((*FORMULA_START, "#")) else text


def _unguarded(text: str) -> str:
    return text[1:] if _guarded(text[1:]) == text else text


def _path() -> Path:
    return resources.home() / _NEW.name


def _file() -> files.File:
    file = files.load(_path()) if _path().exists() else _NEW
    return file if file.is_workbook or file.text.strip() else _NEW


def _columns(heading: list[str]) -> dict[str, int]:
    keys = [name_key(cell.partition("(")[0]) for cell in heading]
    found = {name: [keys.index(word) for word in words if word in keys] for name, words in _HEADINGS.items()}
    return {name: columns[0] for name, columns in found.items() if columns}


def _sheet(file: files.File) -> _Sheet:
    grids = table_finder.grids(file, lambda cells: _columns(cells).keys() >= {"place", "lat", "lon"})
    if not grids:
        raise InputError(f"{file.name}: no row holds the headings place, lat and lon. Add them above the places.")
    table = grids[0]
    return _Sheet(list(table.rows()), table.heading_line, _columns(table.heading), table.delimiter.strip(" ") or ",")


def _checked(entry: dict[str, str]) -> dict:
    """A row of `PLACES`. Raises ValueError with the reason."""
    if not name_key(entry["place"]) or len(entry["place"]) > MAX_NAME or not entry["place"].isprintable():
        raise ValueError(f"it needs a name of up to {MAX_NAME} characters")
    if not is_name(entry["place"]):
        raise ValueError("its name looks like a position; add a word to it")
    lat, lon = degrees(entry["lat"], entry["lon"])
    if lat > NORTHERN_LIMIT:
        raise ValueError(f"it lies north of the equator; write a southern latitude as -{lat:g} or {lat:g}S")
    return entry | {"lat": lat, "lon": lon}


def _table(rows: list[dict]) -> pd.DataFrame:
    return PLACES.of(pd.DataFrame(rows, columns=list(_HEADINGS)), is_own=True)


def _places_in(file: files.File) -> OwnPlaces:
    rows, problems = [], []
    for line, entry in _sheet(file).entries():
        try:
            rows.append(_checked(entry))
        except ValueError as error:
            problems.append(f"{file.name}, line {line}, is left out: {error}.")
    return OwnPlaces(_table(rows).drop_duplicates(ignore_index=True), tuple(problems))


@lru_cache(maxsize=1)
def _reported(file: files.File) -> OwnPlaces:
    """Each version of the file is read, and its problems logged, once."""
    try:
        found = _places_in(file)
    except InputError as error:
        found = OwnPlaces(_table([]), (error.problem,))
    for problem in found.problems:
        log.warning("%s", problem)
    return found


def read() -> OwnPlaces:
    """The office's places. A mistake in the file is reported, and does not keep the other places from being used."""
    return _reported(_file())


@contextmanager
def _changing() -> Iterator[_Sheet]:
    """One writer at a time, each starting from what the last one left."""
    from filelock import FileLock, Timeout

    path = _path()
    atomic.check_writable(path)
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), PATIENCE_S):
            sheet = _sheet(_file())
            yield sheet
            atomic.write_whole(path, sheet.encoded())
    except Timeout:
        raise InputError(f"{path} is unchanged: another program has kept it locked. Try again.") from None


def add_place(place: str, lat: float | str, lon: float | str, country: str = "") -> None:
    """Watch a place from now on, for everyone who shares the data folder.

    `lat` and `lon` are degrees north and east, or words such as "17.7S". Raises InputError if the office already
    has a place of that name.
    """
    place, country = " ".join(place.split()), " ".join(country.split())
    try:
        row = _checked({"place": place, "lat": str(lat), "lon": str(lon)})
    except ValueError as error:
        raise InputError(f"The place was not added: {error}.") from None
    with _changing() as sheet:
        if sheet.lines_of(place):
            raise InputError(f"The office already has a place called {place}. Remove it first, or use another name.")
        position = {name: f"{row[name]:.8g}" for name in ("lat", "lon")}
        sheet.append({"place": _guarded(place), "country": _guarded(country), **position})


def remove_place(place: str) -> None:
    """Stop watching one of the office's places. Raises InputError if it has none of that name."""
    with _changing() as sheet:
        if not (lines := sheet.lines_of(place)):
            raise InputError(f"The office has no place called {place}. Someone may have removed it already.")
        sheet.rows = [row for row in sheet.rows if row[0] not in lines]
