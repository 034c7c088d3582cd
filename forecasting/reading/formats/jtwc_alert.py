"""The text of JTWC's formation alert: one fix of an invest, with its wind as a range."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from forecasting.reading.formats import jtwc_warning
from forecasting.reading.parsing import entry_cells, quantities
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.sections import sections
from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code
from forecasting.tracks.record import Rank

_TITLE = re.compile(r"FORMATION\s+ALERT\s+\(INVEST\s+(?P<number>9\d)[A-Z]\)")
_FIX = re.compile(
    r"WINDS IN THE AREA ARE ESTIMATED TO BE (?P<least>\d{1,3}) TO (?P<most>\d{1,3}) KNOTS\. "
    r".{0,60}?AT (?P<day>\d\d)(?P<hour>\d\d)(?P<minute>\d\d)Z INDICATES? THAT A CIRCULATION CENTER IS LOCATED "
    r"NEAR (?P<lat>[\d.]+[NS]) (?P<lon>[\d.]+[EW])"
)
_NAMES = ("number", "time", "lat", "lon", "least", "most")


def _fix(job: Job, alert: str) -> dict[str, object]:
    """Empty for a cancellation, and for an alert that is damaged."""
    if not (fix := _FIX.search(" ".join(alert.split()))):
        return {}
    job.note(Code.WIND_RANGE, "the wind is the middle of the range that the alert gives")
    return fix.groupdict() | {"time": jtwc_warning.start_time(job, alert, fix)}


def _entries(job: Job) -> Iterator[Entry]:
    for alert in sections(job.file.text.upper(), _TITLE):
        yield alert.line, alert.heading.groupdict() | _fix(job, alert.text)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _NAMES)
    sieve = Sieve(jobs, cells)
    time = cells["time"].parsed(datetime.fromisoformat, "M8[us]")
    sieve.skip("the alert gives no centre with a time and a wind; its .tcw file lists the fixes", np.isnat(time))
    return sieve.rows(
        storm=ids.atcf_ids(cells["number"].parsed(int), time),
        name="",
        time=time,
        lat=sieve.parse(cells["lat"], quantities.latitude),
        lon=sieve.parse(cells["lon"], quantities.longitude),
        wind=(cells["least"].parsed(float) + cells["most"].parsed(float)) // 2,
        source=JTWC,
        rank=Rank.RECALLED.value,
    )


READER = Reader("JTWC formation alert", lambda file: bool(_TITLE.search(file.head.upper())), read)
