"""Plain tables: CSV, TSV, workbooks and pasted text, under the headings that people use."""

import re
from collections.abc import Callable
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.formats import (
    forecast_rows,
    grid,
    headed_cells,
    headings,
    table_positions,
    unheaded,
    values,
    wind_radii,
)
from forecasting.reading.formats.base import FileError, Job, Reader, one_by_one
from forecasting.reading.formats.columns import Cells, Column
from forecasting.reading.formats.layout import Layout, is_heading, layout
from forecasting.reading.formats.line_checks import Sieve
from forecasting.reading.formats.times import Clock
from forecasting.support.errors import AmbiguousError
from forecasting.support.table_text import FORMULA_START
from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code
from forecasting.tracks.units import MAX_SHEAR_KT, MAX_WIND_KT, OVERALL_FACTOR, PER_KNOT, to_knots

NUMBERS = ("wind", "lat", "lon", "lead", "member", "shear", "shear_from")
"""The roles whose cells a frame may hold as numbers."""
_MIDNIGHT = re.compile(r"[ T]00:00(:00)?$")


def _unguarded(text: str) -> str:
    """A text cell, less the apostrophe with which our own exports keep it from being a formula."""
    return text[1:] if text[:1] == "'" and text[1:2] and text[1] in FORMULA_START else text


def _joined_time(*parts: str) -> str:
    """One text from a date and a time of day, or from year, month, day and time."""
    date, clock = parts if len(parts) == 2 else ("-".join(parts[:3]), ":".join(parts[3:]))
    if not clock:
        return f"{date} at no time"
    if clock.isdecimal() and len(clock) <= 4:
        clock = f"{clock}:00" if len(clock) < 3 else f"{clock[:-2]}:{clock[-2:]}"
    return f"{_MIDNIGHT.sub('', date)} {clock}"


def places(table: Layout) -> dict[str, int]:
    """The column of each role, of each wind radius, and of each part of the time."""
    radii = {field: place for field, (place, _) in table.radii.items()}
    return table.places | radii | {f"time {place}": place for place in table.time_places}


def _times(cells: Cells, table: Layout) -> Column:
    """In one column, however many the table has them in."""
    parts = [cells[f"time {place}"] for place in table.time_places]
    return Column.joined(parts, _joined_time) if len(parts) > 1 else parts[0]


def skip_misshapen(sieve: Sieve, cells: Cells, found: grid.Grid, last: int) -> None:
    """`last` is the last column that a row cannot do without."""
    sieve.skip("the row is cut short", cells.width <= last)
    if found.delimiter:
        too_wide = cells.width > len(found.heading)
        sieve.skip("the row has more cells than the heading; is there a decimal comma?", too_wide)


def _wind(text: str) -> float:
    wind, suffix = values.quantity(text)
    if suffix and not headings.unit(suffix):
        raise ValueError(f"{values.quoted(text)} is not a wind speed")
    return wind if wind > 0 else nan


def _units(job: Job, column: Column, table: Layout, given: np.ndarray) -> np.ndarray:
    """Each cell's own unit, as in "95 km/h", or else the table's."""
    units = np.full(len(given), table.unit, object)
    if column.values is None and (marked := given & column.matches(r"\pL[^\d]*\d?$")).any():
        units[marked] = column[marked].words(lambda text: headings.unit(values.quantity(text)[1]) or table.unit or "")
    if (unnamed := ~units.astype(bool))[given].any():
        job.note(Code.KNOTS, "winds are in knots, as the table names no unit")
    units[unnamed] = "kt"
    for unit in PER_KNOT.keys() & set(units[given]):
        job.unit(unit)
    return units


def _winds(job: Job, sieve: Sieve, cells: Cells, table: Layout) -> dict[str, Any]:
    if not table.ten_minute and not table.says_period:
        job.note(Code.ONE_MINUTE, "winds are 1-minute means")
    column, minutes = cells["wind"], 10 if table.ten_minute else 1
    wind = sieve.numbers(column, _wind)
    units = pd.Series(_units(job, column, table, wind > 0), dtype="str")
    wind_kt = to_knots(wind, units, minutes, OVERALL_FACTOR)
    if not job.options.implausible and len(beyond := np.flatnonzero((wind_kt > MAX_WIND_KT + 0.005) & sieve.good)):
        raise AmbiguousError(
            f"{job.file.label}, line {cells.line[beyond[0]]}: a wind of {wind[beyond[0]]:g} is beyond any cyclone's. "
            "Is it a pressure, or in another unit? Correct it, or leave it out.",
            "implausible",
            ("skip",),
        )
    return {"wind": wind, "unit": units.array, "minutes": minutes}


def _optional(job: Job, cells: Cells, role: str, parse: Callable[[str], float], most: float) -> np.ndarray:
    """A cell that is wrong is reported and left blank, and the rest of its row is kept."""
    column = cells[role]
    numbers, reasons = column.attempt(parse, float) if column.values is None else (column.values, {})
    if (wrong := np.isin(column.codes, list(reasons)) | (numbers < 0) | (numbers > most)).any():
        text = f"only its {role.replace('_from', ' direction')}, which is not a number from 0 to {most:.0f}"
        job.note(Code.BAD_LINE, text, *cells.line[wrong].tolist())
    return np.where(wrong, nan, numbers)


def _shear(job: Job, cells: Cells, table: Layout) -> dict[str, np.ndarray]:
    if table.places["shear"] < 0:
        return {}

    def in_its_unit(text: str) -> float:
        shear, suffix = values.quantity(text)
        unit = headings.unit(suffix)
        return shear * per_knot / PER_KNOT[unit] if unit else values.number(text)

    per_knot = PER_KNOT[table.shear_unit]
    return {
        "shear_kt": (_optional(job, cells, "shear", in_its_unit, MAX_SHEAR_KT * per_knot) / per_knot).round(2),
        "shear_from_deg": _optional(job, cells, "shear_from", values.bearing, 360),
    }


def members(sieve: Sieve, column: Column) -> np.ndarray:
    numbers = sieve.numbers(column, values.number)
    sieve.skip("the member is not a whole number", (numbers > np.floor(numbers)) | (np.abs(numbers) > 10**6))
    return np.where((numbers >= 0) & sieve.good, numbers, -1).astype(int)


def _radii(sieve: Sieve, cells: Cells, table: Layout) -> dict[str, np.ndarray]:
    return {field: wind_radii.nautical_miles(sieve, cells[field], per_nm) for field, (_, per_nm) in table.radii.items()}


def _storms(cells: Cells) -> tuple[Column, Column]:
    """Each row's id and name. People write them once, on a storm's first row, which may itself be skipped."""
    storm = Column.joined([cells["storm"], cells["name"]], lambda storm, name: storm or name)
    latest = np.maximum.accumulate(np.where(storm.equals(""), 0, np.arange(len(cells))))
    return storm[latest], cells["name"][latest]


def _sources(cells: Cells, storm: Column, table: Layout, observed: np.ndarray) -> np.ndarray:
    # Under JTWC's id and in its averaging period, a table continues JTWC's track.
    jtwc = storm.parsed(lambda each: ids.family(each) in (ids.ATCF, ids.INVEST) and not table.ten_minute, bool)
    agency = np.where(jtwc & cells["agency"].equals(""), JTWC, cells["agency"].words(_unguarded))
    return np.where(observed, agency, cells["aid"].words(lambda aid: _unguarded(aid) or "table"))


def rows(job: Job, found: grid.Grid, table: Layout, cells: Cells, **more: Any) -> pd.DataFrame:
    """A table's rows, from its cells by role. `more` are further fields, as in `rows.py`."""
    sieve, times = Sieve([job], cells), _times(cells, table)
    needed = (table.places[role] for role in ("wind", "lat", "lon", "position"))
    skip_misshapen(sieve, cells, found, max(*table.time_places, *needed))
    clock = Clock.of(job, times[sieve.good], table.utc_offset_h)
    time, winds = clock.read(times, sieve), _winds(job, sieve, cells, table)
    positions, (storm, name) = table_positions.read(sieve, cells, table), _storms(cells)
    time, base_time = forecast_rows.valid_and_base_times(job, sieve, cells, table, clock, time, storm)
    return sieve.rows(
        storm=storm.tidied(lambda text: _unguarded(text) or job.options.name or ""),
        name=name.tidied(_unguarded),
        time=time,
        source=_sources(cells, storm, table, np.isnat(base_time)),
        base_time=base_time,
        atcf_id=cells["atcf_id"],
        member=np.where(np.isnat(base_time), -1, members(sieve, cells["member"])),
        typed=True,
        **_shear(job, cells, table),
        **_radii(sieve, cells, table),
        **positions,
        **winds,
        **more,
    )


def _sheet_rows(job: Job, found: grid.Grid, sheet: int) -> pd.DataFrame:
    table = layout(job, found)
    cells = headed_cells.cells(found, places(table))
    return rows(job, found, table, cells.take(cells.line != table.units_line), sheet=sheet)


def read(job: Job) -> pd.DataFrame:
    found = grid.grids(job.file, lambda cells: is_heading(cells, job.options.wind_column))
    if not found:
        _refuse_with_a_cause(job)
    if not (found := found or unheaded.grids(job)):
        raise job.error(
            "unknown format. Give an ATCF deck, an agency's file, or a table headed storm,time,lat,lon,wind_kt "
            f"under at most {grid.TITLE_ROWS} other rows."
        )
    return pd.concat(_sheet_rows(job, table, sheet) for sheet, table in enumerate(found))


def missing_column(job: Job, heading: list[str]) -> FileError:
    among = ", ".join(heading)[:200]
    if "wind" in headings.roles(heading) or job.options.wind_column in heading:
        return job.error(f"the table has no time column among {among}. Head it 'time'.")
    unused = tuple(text for text in heading[:50] if text and not headings.role(text))
    problem = f"the table has no wind column among {among}. Head it 'wind'."
    return job.error(problem, "wind_column", unused) if unused else job.error(problem)


def _refuse_with_a_cause(job: Job) -> None:
    """For a file without a usable heading, if it is plain why."""
    if "\0" in job.file.head:
        raise job.error("the file is not text. Save it as CSV, or as a workbook.")
    if not job.file.is_workbook and not job.file.head.strip():
        raise job.error("the file is empty.")
    if not job.file.is_workbook and re.match(r"\s*<", job.file.head):
        raise job.error("this is a web page or XML, not a track. Save the track file itself.")
    if not job.options.columns and (near := grid.grids(job.file, _is_nearly_a_heading)):
        raise missing_column(job, near[0].heading)


def _is_nearly_a_heading(cells: list[str]) -> bool:
    return len(headings.roles(cells)) > 1


READER = Reader("plain table", lambda file: True, one_by_one(read))
