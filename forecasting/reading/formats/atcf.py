"""ATCF b-decks (best tracks) and a-decks (aids)."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from forecasting.reading.parsing import comma_cells, quantities, times, wind_radii
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import NO_TIME, OUTSIDE, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code
from forecasting.tracks.record import Rank

_LINE = re.compile(r'^[ \t"]*[A-Z]{2}[ "]*([,;\t])[ "]*\d\d?[ "]*\1[ "]*\d{10}[ "]*\1', re.MULTILINE)
_FIELDS = {
    "basin": 0,
    "number": 1,
    "start": 2,
    "minutes": 3,
    "technique": 4,
    "lead": 5,
    "lat": 6,
    "lon": 7,
    "wind": 8,
    "threshold": 11,
    "code": 12,
    **dict(zip(radii.QUADRANTS, range(13, 17), strict=True)),
    "name": 27,
}
_POINT = ("basin", "number", "start", "minutes", "technique", "lead", "lat", "lon", "wind", "name")
"""The fields that a point's lines share. Each line gives the radii of one threshold."""
_SOUTHERN_BASINS = {"SH", "SP", "SI", "IO"}  # FNV3 labels southern storms IO.
_OBSERVATIONS = {"BEST": Rank.TRACK, "CARQ": Rank.VITALS, "WRNG": Rank.RECALLED}


def _lines(job: Job) -> bytes:
    """In UTF-8 with commas between the fields, however a spreadsheet saved them."""
    file = job.file
    match = _LINE.search(file.head)
    data = file.data if file.data.isascii() else file.text.encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.replace(b'"', b"")
    return data.replace(match[1].encode(), b",") if match and match[1] != "," else data


def _whole(what: str, least: int, most: int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not least <= (number := quantities.number(text)) <= most or number % 1:
            raise ValueError(f"{quantities.quoted(text)} is not {what}")
        return number

    return parse


def _start_times(column: CellColumn) -> np.ndarray:
    """From YYYYMMDDHH; NaT where there is no such time."""
    digits = pc.if_else(pc.match_substring_regex(column.texts, "^[0-9]{10}$"), column.texts, "0").cast("int64")
    return times.coded(100 * digits.to_numpy())[column.codes]


@cache
def _is_season_zip(name: str) -> bool:
    """JTWC publishes its reanalysis only as these; a deck on its own may be a working track."""
    return bool(re.match(r"bsh\d{4}(?!\d)", PurePath(name).name, re.IGNORECASE))


def _quadrants(sieve: Sieve, cells: Cells) -> np.ndarray:
    """Each line's radii, by quadrant and line. AAA is a full circle; the semicircles of old decks are left unknown."""
    is_circle = cells["code"].equals("AAA")
    known = is_circle | cells["code"].equals("NEQ")
    found = np.array([wind_radii.nautical_miles(sieve, cells[name], among=known) for name in radii.QUADRANTS])
    # A file that stops at a digit may have been cut in the middle of that number.
    ends = np.flatnonzero(np.diff(cells.job, append=-1))
    ends = ends[sieve.by_job(lambda job: job.file.data[-1:].isdigit(), bool)[ends]]
    for place, name in enumerate(radii.QUADRANTS):
        found[place, ends[cells.width[ends] == _FIELDS[name] + 1]] = np.nan
    found[1:, is_circle] = found[0, is_circle]
    return found


def _radii(sieve: Sieve, cells: Cells, leader: np.ndarray) -> dict[str, np.ndarray]:
    """Every line's radii, on the row of its `leader`. Four zeros are how a deck says that it has none to give."""
    quadrants = _quadrants(sieve, cells)
    threshold_kt = cells["threshold"].parsed(quantities.number)
    threshold_kt[threshold_kt == 35] = 34  # Older decks round the thresholds.
    threshold_kt[threshold_kt == 65] = 64
    given = (quadrants > 0).any(axis=0) & sieve.good
    found = {}
    for threshold in radii.THRESHOLDS_KT:
        if len(lines := np.flatnonzero(given & (threshold_kt == threshold))):
            lines = lines[~pd.Index(leader[lines]).duplicated()]
            for quadrant, radius_nm in zip(radii.QUADRANTS, quadrants, strict=True):
                column = found[radii.column(threshold, quadrant)] = np.full(len(cells), np.nan)
                column[leader[lines]] = radius_nm[lines]
    return found


def _skip_foreign_lines(sieve: Sieve, cells: Cells, worldwide: bool) -> None:
    sieve.skip("the line is cut short or is not an ATCF line", cells.width < _FIELDS["wind"])
    basins = _SOUTHERN_BASINS.union(ids.NORTHERN_BASINS if worldwide else ())
    sieve.skip(OUTSIDE, ~cells["basin"].parsed(basins.__contains__, bool), Code.OUTSIDE)


def _position(sieve: Sieve, cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """An aid that forecasts only the wind leaves its position blank, or puts it at 0N 0W."""
    lat = sieve.parse(cells["lat"], lambda text: quantities.tenths(text or "0N", "ns"))
    lon = sieve.parse(cells["lon"], lambda text: quantities.tenths(text or "0W", "ew"))
    unplaced = (lat == 0) & (lon == 0)
    return np.where(unplaced, np.nan, lat), np.where(unplaced, np.nan, lon)


def _valid_times(cells: Cells, start: np.ndarray, lead_h: np.ndarray, is_best_track: np.ndarray) -> np.ndarray:
    """Only a best track gives minutes. Other lines number their technique in that field."""
    minutes = np.nan_to_num(cells["minutes"].parsed(_whole("minutes", 0, 59))) * is_best_track
    return start + (60 * np.nan_to_num(lead_h) + minutes).astype("timedelta64[m]")


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = comma_cells.cells(map(_lines, jobs), _FIELDS)
    sieve = Sieve(jobs, cells)
    _skip_foreign_lines(sieve, cells, jobs[0].worldwide)
    start, technique = _start_times(cells["start"]), cells["technique"]
    sieve.skip("not a valid time", np.isnat(start))
    sieve.skip("no technique", technique.equals(""))
    number = sieve.parse(cells["number"], _whole("a storm number", 0, 99))
    lead_h = sieve.parse(cells["lead"], _whole("a lead", -999, 999))
    lat, lon = _position(sieve, cells)
    wind_kt = sieve.parse(cells["wind"], quantities.number)
    rank = technique.parsed(lambda text: _OBSERVATIONS.get(text, -1), int)
    observed, is_best_track = rank >= 0, rank == Rank.TRACK
    sieve.skip("an observation cannot lie ahead of its own time", observed & (lead_h > 0))
    storm = ids.atcf_ids(number, start)
    if jobs[0].worldwide and (north := sieve.good & (lat > 0)).any():
        storm[north] = ids.northern_ids(cells["basin"][north].words(), number[north], start[north])
    leader = cells.first_alike(_POINT)
    extents = _radii(sieve, cells, leader)
    sieve.good &= leader == np.arange(len(cells))
    return sieve.rows(
        storm=storm,
        name=cells["name"].tidied(ids.proper_name).only(observed),
        time=_valid_times(cells, start, lead_h, is_best_track),
        lat=lat,
        lon=lon,
        wind=wind_kt,
        source=technique.tidied(lambda text: JTWC if text in _OBSERVATIONS else text),
        rank=np.where(observed, np.where(lead_h < 0, Rank.RECALLED, rank), Rank.TRACK),
        base_time=np.where(observed, NO_TIME, start),
        final=sieve.by_job(lambda job: _is_season_zip(job.file.container), bool) & observed,
        deck=CellColumn.listed(job.deck("atcf") for job in jobs)[cells.job].only(is_best_track),
        **extents,
    )


READER = Reader("ATCF deck", lambda file: bool(_LINE.search(file.head)), read)
