"""Plain tables: CSV, TSV, workbooks and pasted text, under the headings that people use."""

import re
from functools import partial
from math import nan

import numpy as np
import pandas as pd

from forecasting.errors import AmbiguousError
from forecasting.exports import FORMULA_START
from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.readers import body, grid, headings, values
from forecasting.tracks.readers.base import Job, Rank, Reader, one_by_one
from forecasting.tracks.readers.clock import Clock
from forecasting.tracks.readers.columns import Cells, Column
from forecasting.tracks.readers.layout import Layout, is_heading, layout
from forecasting.tracks.readers.sieve import Sieve
from forecasting.tracks.units import MAX_WIND_KT, OVERALL_FACTOR

_FORECAST = r"(?i)forecast|fcst|pr[eé]v|predict"
_NO_START = "in a table with no base_time column to say when it began"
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


def _cells(found: grid.Grid, table: Layout) -> tuple[Cells, Column]:
    """The cells by role, and the times in one column however many the table has them in."""
    parts = {f"time {place}": place for place in table.time_places}
    cells = body.cells(found, table.places | parts)
    cells = cells.take(cells.line != table.units_line)
    times = [cells[name] for name in parts]
    return cells, Column.joined(times, _joined_time) if len(times) > 1 else times[0]


def _skip_misshapen(sieve: Sieve, cells: Cells, found: grid.Grid, table: Layout) -> None:
    last = max(*table.time_places, *(table.places[role] for role in ("wind", "lat", "lon")))
    sieve.skip("the row is cut short", cells.width <= last)
    if found.delimiter:
        too_wide = cells.width > len(found.heading)
        sieve.skip("the row has more cells than the heading; is there a decimal comma?", too_wide)


def _wind_kt(job: Job, table: Layout, text: str) -> float:
    wind, suffix = values.quantity(text)
    own_unit = suffix and headings.unit(suffix)
    if suffix and not own_unit:
        raise ValueError(f"{values.quoted(text)} is not a wind speed")
    if not wind > 0:
        return nan
    if not (unit := own_unit or table.unit):
        job.note("assumed", "winds are in knots, as the table names no unit")
    return wind * job.to_knots(unit or "kt", OVERALL_FACTOR if table.ten_minute else None)


def _winds(job: Job, sieve: Sieve, cells: Cells, table: Layout) -> np.ndarray:
    if not table.ten_minute:
        job.note("assumed", "winds are 1-minute means")
    wind_kt = sieve.parse(cells["wind"], partial(_wind_kt, job, table))
    if not job.options.implausible and len(beyond := np.flatnonzero(wind_kt > MAX_WIND_KT)):
        line, text = cells.line[beyond[0]], cells["wind"][beyond[:1]].words()[0]
        raise AmbiguousError(
            f"{job.file.label}, line {line}: a wind of {text} is beyond any cyclone's. "
            "Is it a pressure, or in another unit? Correct it, or leave it out.",
            "implausible",
            ("skip",),
        )
    return wind_kt


def _no_lead(text: str) -> float:
    if (lead_h := values.quantity(text)[0]) > 0:
        raise ValueError(f"a {lead_h:g} h forecast, {_NO_START}")
    return lead_h


def _base_times(sieve: Sieve, cells: Cells, clock: Clock) -> np.ndarray:
    """NaT for an observation. A forecast row that does not say when it began is skipped."""
    blank = cells["base_time"].equals("")
    sieve.parse(cells["lead"], _no_lead, among=blank)
    sieve.skip(f"a forecast, {_NO_START}", blank & cells["kind"].matches(_FORECAST))
    return clock.read(cells["base_time"], sieve, ~blank)


def _storms(cells: Cells) -> tuple[Column, Column]:
    """Each row's id and name. People write them once, on a storm's first row, which may itself be skipped."""
    storm = Column.joined([cells["storm"], cells["name"]], lambda storm, name: storm or name)
    latest = np.maximum.accumulate(np.where(storm.equals(""), 0, np.arange(len(cells))))
    return storm[latest], cells["name"][latest]


def _sources(cells: Cells, storm: Column, table: Layout) -> np.ndarray:
    # Under JTWC's id and in its averaging period, a table continues JTWC's track.
    jtwc = storm.parsed(lambda each: ids.family(each) in (ids.ATCF, ids.INVEST) and not table.ten_minute, bool)
    agency = np.where(jtwc & cells["agency"].equals(""), JTWC, cells["agency"].words(_unguarded))
    return np.where(cells["base_time"].equals(""), agency, cells["aid"].words(lambda aid: _unguarded(aid) or "table"))


def _rows(job: Job, found: grid.Grid) -> pd.DataFrame:
    table = layout(job, found)
    cells, times = _cells(found, table)
    sieve = Sieve([job], cells)
    _skip_misshapen(sieve, cells, found, table)
    clock = Clock.of(job, times[sieve.good], table.utc_offset_h)
    time, wind_kt = clock.read(times, sieve), _winds(job, sieve, cells, table)
    base_time, (storm, name) = _base_times(sieve, cells, clock), _storms(cells)
    return sieve.rows(
        storm=storm.words(_unguarded),
        name=name.words(_unguarded),
        time=time,
        lat=sieve.parse(cells["lat"], partial(values.latitude, unsigned=table.lat_sign)),
        lon=sieve.parse(cells["lon"], partial(values.longitude, unsigned=table.lon_sign)),
        wind_kt=wind_kt,
        source=_sources(cells, storm, table),
        rank=Rank.TYPED.value,
        base_time=base_time,
        atcf_id=cells["atcf_id"].words(),
    )


def read(job: Job) -> pd.DataFrame:
    found = grid.grids(job.file, lambda cells: is_heading(cells, job.options.wind_column))
    if not found:
        raise job.error(_why_not(job))
    return pd.concat(_rows(job, table) for table in found)


def _why_not(job: Job) -> str:
    if "\0" in job.file.head:
        return "the file is not text. Save it as CSV, or as a workbook."
    if not job.file.is_workbook and not job.file.head.strip():
        return "the file is empty."
    if not job.file.is_workbook and re.match(r"\s*<", job.file.head):
        return "this is a web page or XML, not a track. Save the track file itself."
    if near := grid.grids(job.file, lambda cells: len(headings.roles(cells)) > 1):
        missing = "time" if "wind" in headings.roles(near[0].heading) else "wind"
        remedy = f"Head it '{missing}'" + (", or name it with --wind-column" if missing == "wind" else "")
        return f"the table has no {missing} column among {', '.join(near[0].heading)[:200]}. {remedy}."
    return "unknown format. Give an ATCF deck, an agency's file, or a table headed storm,time,lat,lon,wind_kt."


READER = Reader("plain table", lambda file: True, one_by_one(read))
