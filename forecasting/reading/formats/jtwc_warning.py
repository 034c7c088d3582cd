"""JTWC's warning text: the present fix and the official forecast."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from forecasting.reading.parsing import entry_cells, quantities, times, wind_radii
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import NO_TIME, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.support.errors import AmbiguousError
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code
from forecasting.tracks.record import Rank

_TITLE = re.compile(r"\b(?P<number>\d\d)[A-Z]\s+(?:\((?P<name>[^()]{1,30})\)\s+)?WARNING\s+NR")
_START = re.compile(r"WARNING\s+POSITION:")
_POINT = re.compile(
    r"(?:(?P<lead>\d{1,3})\s+HRS,\s+VALID\s+AT|WARNING\s+POSITION):\s+(?P<day>\d\d)(?P<hour>\d\d)(?P<minute>\d\d)Z"
    r"\s+-+\s+(?:NEAR\s+)?(?P<lat>[\d.]+[NS])\s+(?P<lon>[\d.]+[EW])"
    r"(?:(?:(?!VALID\s+AT).){0,600}?MAX\s+SUSTAINED\s+WINDS\s+-\s+(?P<wind>\d+)\s+KT)?",
    re.DOTALL,
)
_POINT_END = re.compile(r"VALID\s+AT|MAX\s+SUSTAINED|REMARKS|\Z")
_RADIUS = re.compile(r"RADIUS\s+OF\s+(\d{1,3})\s+KT|(?<!\S)(\S+)\s+NM\s+((?:NORTH|SOUTH)(?:EAST|WEST))\s+QUADRANT")
_NAMES = ("number", "name", "start", "lead", "lat", "lon", "wind", *radii.COLUMNS)
_DATE = re.compile(r"\b(\d\d)(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)(\d\d)\b")


def _month_of(day: int, warning: str) -> str | None:
    """Times are coded without month or year; the remarks give a date within a day or two."""
    with suppress(ValueError):
        if date := _DATE.search(warning):
            near = times.typed(f"{date[1]} {date[2]} {times.full_year(date[3])}")
            days = (near + timedelta(days=shift) for shift in range(-3, 4))
            return next((f"{each:%Y-%m}" for each in days if each.day == day), None)
    return None


def start_time(job: Job, warning: str, point: re.Match[str]) -> datetime | None:
    """From the groups day, hour and minute. None if there is no such time."""
    day, hour, minute = map(int, point.group("day", "hour", "minute"))
    if not (month := _month_of(day, warning) or job.options.month):
        raise AmbiguousError(f"{job.file.label}: the text does not give its month and year.", "month", ("YYYY-MM",))
    with suppress(ValueError):
        return times.typed(f"{month}-{day:02d} {hour:02d}:{minute:02d}")
    return None


def _radii(warning: str, point: re.Match[str]) -> dict[str, str]:
    """They follow the point's wind, and stop at the next point even if that is damaged."""
    end = next(_POINT_END.finditer(warning, point.end())).start()
    return wind_radii.listed(_RADIUS, warning[point.end() : end])


def _points(job: Job, warning: str, first_line: int, title: re.Match[str]) -> Iterator[Entry]:
    points = list(_POINT.finditer(warning))
    start = start_time(job, warning, points[0]) if points and not points[0]["lead"] else None
    for point in points:
        line = first_line + warning.count("\n", 0, point.start())
        yield line, {"start": start} | title.groupdict() | point.groupdict() | _radii(warning, point)


def _entries(job: Job) -> Iterator[Entry]:
    text, line = job.file.text.upper(), 1
    edges = [0, *(match.start() for match in _START.finditer(text)), len(text)]
    for before, start, end in zip(edges, edges[1:], edges[2:], strict=False):
        line += text.count("\n", before, start)
        if titles := list(_TITLE.finditer(text, before, start)):
            yield from _points(job, text[start:end], line, titles[-1])
        else:
            job.note(Code.BAD_LINE, "a warning without its title line, which gives the storm's number", line)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    start = cells["start"].parsed(datetime.fromisoformat, "M8[us]")
    sieve.skip(
        "the warning is cut short or damaged, or its time is not in the month given",
        np.isnat(start) | cells["wind"].equals(""),
    )
    return sieve.rows(
        storm=ids.atcf_ids(cells["number"].parsed(int), start),
        name=cells["name"].words(ids.proper_name),
        time=start + cells["lead"].parsed(lambda text: int(text or 0), "m8[h]"),
        lat=sieve.parse(cells["lat"], quantities.latitude),
        lon=sieve.parse(cells["lon"], quantities.longitude),
        wind=sieve.parse(cells["wind"], float),
        source=JTWC,
        rank=Rank.WARNING.value,
        base_time=np.where(cells["lead"].equals(""), NO_TIME, start),
        **wind_radii.read(sieve, cells),
    )


READER = Reader("JTWC warning", lambda file: bool(_START.search(file.head.upper())), read)
