"""From a plain table's cells to its rows."""

import re
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.parsing import quantities, table_finder, wind_radii
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.reading.plain_tables import forecast_rows, speeds, table_positions
from forecasting.reading.plain_tables.layout import Layout
from forecasting.support.table_text import FORMULA_START
from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC

NUMBERS = ("wind", "lat", "lon", "lead", "member", "shear", "shear_from")
"""The roles whose cells a frame may hold as numbers."""
_MIDNIGHT = re.compile(r"[ T]00:00(:00)?$")


def _unguarded(text: str) -> str:
    """A text cell, less the apostrophe with which our own exports keep it from being a formula."""
    is_guarded = len(text) > 1 and text[0] == "'" and text[1] in FORMULA_START
    return text[1:] if is_guarded else text


def _joined_time(*parts: str) -> str:
    """One text from a date and a time of day, or from year, month, day and time."""
    date, clock = parts if len(parts) == 2 else ("-".join(parts[:3]), ":".join(parts[3:]))
    if clock.lower() in quantities.MISSING:
        return f"{date} at no time"
    if clock.isdecimal() and len(clock) <= 4:
        clock = f"{clock}:00" if len(clock) < 3 else f"{clock[:-2]}:{clock[-2:]}"
    return f"{_MIDNIGHT.sub('', date)} {clock}"


def places(table: Layout) -> dict[str, int]:
    """The column of each role, of each wind radius, and of each part of the time."""
    radii = {field: place for field, (place, _) in table.radii.items()}
    return table.places | radii | {f"time {place}": place for place in table.time_places}


def _times(cells: Cells, table: Layout) -> CellColumn:
    """In one column, however many the table has them in."""
    parts = [cells[f"time {place}"] for place in table.time_places]
    return CellColumn.joined(parts, _joined_time) if len(parts) > 1 else parts[0]


def skip_misshapen(sieve: Sieve, cells: Cells, found: table_finder.Grid, last: int) -> None:
    """`last` is the last column that a row cannot do without."""
    sieve.skip("the row is cut short", cells.width <= last)
    if found.delimiter:
        too_wide = cells.width > len(found.heading)
        sieve.skip("the row has more cells than the heading; is there a decimal comma?", too_wide)


def members(sieve: Sieve, column: CellColumn) -> np.ndarray:
    numbers = sieve.numbers(column, quantities.number)
    sieve.skip("the member is not a whole number", (numbers > np.floor(numbers)) | (np.abs(numbers) > 10**6))
    return np.where((numbers >= 0) & sieve.good, numbers, -1).astype(int)


def _radii(sieve: Sieve, cells: Cells, table: Layout) -> dict[str, np.ndarray]:
    return {field: wind_radii.nautical_miles(sieve, cells[field], per_nm) for field, (_, per_nm) in table.radii.items()}


def _storms(cells: Cells) -> tuple[CellColumn, CellColumn]:
    """Each row's id and name. People write them once, on a storm's first row, which may itself be skipped."""
    storm = CellColumn.joined([cells["storm"], cells["name"]], lambda storm, name: storm or name)
    latest = np.maximum.accumulate(np.where(storm.equals(""), 0, np.arange(len(cells))))
    return storm[latest], cells["name"][latest]


def _sources(cells: Cells, storm: CellColumn, table: Layout, observed: np.ndarray) -> np.ndarray:
    # Under JTWC's id and in its averaging period, a table continues JTWC's track.
    jtwc = storm.parsed(lambda each: ids.family(each) in (ids.ATCF, ids.INVEST) and not table.ten_minute, bool)
    agency = np.where(jtwc & cells["agency"].equals(""), JTWC, cells["agency"].words(_unguarded))
    return np.where(observed, agency, cells["aid"].words(lambda aid: _unguarded(aid) or "table"))


def rows(job: Job, found: table_finder.Grid, table: Layout, cells: Cells, **more: Any) -> pd.DataFrame:
    """A table's rows, from its cells by role. `more` are further fields, as in `row_fields.py`."""
    sieve = Sieve([job], cells)
    times = _times(cells, table)
    needed = (table.places[role] for role in ("wind", "lat", "lon", "position"))
    skip_misshapen(sieve, cells, found, max(*table.time_places, *needed))
    style = TimeStyle.of(job, times[sieve.good], table.utc_offset_h)
    time = style.read(times, sieve)
    winds = speeds.winds(job, sieve, cells, table)
    positions = table_positions.read(sieve, cells, table)
    storm, name = _storms(cells)
    time, base_time = forecast_rows.valid_and_base_times(job, sieve, cells, table, style, time, storm)
    return sieve.rows(
        storm=storm.tidied(lambda text: _unguarded(text) or job.options.name or ""),
        name=name.tidied(_unguarded),
        time=time,
        source=_sources(cells, storm, table, np.isnat(base_time)),
        base_time=base_time,
        atcf_id=cells["atcf_id"],
        member=np.where(np.isnat(base_time), -1, members(sieve, cells["member"])),
        typed=True,
        **speeds.shear(job, cells, table),
        **_radii(sieve, cells, table),
        **positions,
        **winds,
        **more,
    )
