"""JTWC's coded warning (.tcw): the present fix, the official forecast and, at its foot, the past track.

A formation alert comes in the same form, with only the foot.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.parsing import entry_cells, quantities, times, wind_radii
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import NO_TIME, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.record import Rank

# Time, storm, name and warning number. A past fix can look the same, with its longitude for the name.
_HEADING = re.compile(r"(?m)^[ \t]*(?P<start>\d{10}) +(?P<number>\d\d)[A-Z] +(?!\d+[EW]\s)(?P<name>\S+) +\d{3}")
_ALERT = re.compile(r"(?m)^[ \t]*ALERT +ATCG +MIL +(?P<number>\d\d)[A-Z] +\S+ +(?P<issued>\d{8})")
_POINT = re.compile(r"\s*T(?P<lead>\d{3}) +(?P<lat>\d+[NS]) +(?P<lon>\d+[EW]) +(?P<wind>\d{3})")
_PAST = re.compile(r"\s*\d\d(?P<past>\d{8}) +(?P<lat>\d+[NS]) *(?P<lon>\d+[EW]) +(?P<wind>\d+)\s*$")
_RADIUS = re.compile(r"\bR(\d{3})\b|(\S+) +(NE|SE|SW|NW) +QD")
_NAMES = ("alert", "start", "number", "name", "lead", "past", "lat", "lon", "wind", *radii.COLUMNS)


def _heading(text: str) -> dict[str, str] | None:
    if alert := _ALERT.match(text):
        return {"number": alert["number"], "start": times.full_year(alert["issued"]), "alert": "yes"}
    return match.groupdict() if (match := _HEADING.match(text)) else None


def _spaced(text: str) -> str:
    """Text copied from a web page has no-break spaces."""
    return text.replace("\xa0", " ")


def _entries(job: Job) -> Iterator[Entry]:
    heading = None
    for line, given in job.lines():
        text = _spaced(given)
        if found := _heading(text):
            heading = found
        elif heading and (point := _POINT.match(text)):
            yield line, heading | point.groupdict() | wind_radii.listed(_RADIUS, text)
        elif heading and (past := _PAST.match(text)):
            yield line, heading | past.groupdict() | {"past": times.full_year(past["past"])}
        elif heading and re.match(r"\s*T\d{3}\b", text):
            yield line, heading


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    is_past = ~cells["past"].equals("")
    start = times.TimeStyle().read(cells["start"], sieve)
    sieve.skip("the line is cut short", cells["wind"].equals(""))
    past = times.TimeStyle().read(cells["past"], sieve, among=is_past)
    time = np.where(is_past, past, start + cells["lead"].parsed(float).astype("m8[h]"))
    listed_by_alert = is_past & cells["alert"].equals("yes")  # An alert may be dated before its last fix.
    return sieve.rows(
        storm=ids.atcf_ids(cells["number"].parsed(int), start),
        name=cells["name"].words(ids.proper_name),
        time=time,
        lat=sieve.parse(cells["lat"], lambda text: quantities.tenths(text, "ns")),
        lon=sieve.parse(cells["lon"], lambda text: quantities.tenths(text, "ew")),
        wind=sieve.parse(cells["wind"], float),
        source=JTWC,
        rank=Rank.WARNING.value,
        base_time=np.where((time > start) & ~listed_by_alert, start, NO_TIME),
        **wind_radii.read(sieve, cells),
    )


def _recognises(file: File) -> bool:
    head = _spaced(file.head)
    return bool(_ALERT.search(head) or (_HEADING.search(head) and "T000" in head))


READER = Reader("JTWC .tcw warning", _recognises, read)
