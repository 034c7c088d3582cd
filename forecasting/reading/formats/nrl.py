"""The Naval Research Laboratory's track files."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from forecasting.reading.parsing import entry_cells, quantities, times
from forecasting.reading.parsing.cells import CellColumn, Entry
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC

_LINE = re.compile(
    r"(?m)^[ \t]*(?P<number>\d\d)[A-Z]\s+(?P<name>\S+)\s+(?P<day>\d{6})\s+(?P<clock>\d{4})\s+"
    r"(?P<lat>[\d.]+[NS])\s+(?P<lon>[\d.]+[EW])\s+[A-Z]+\s+(?P<wind>\d+)(?!\S)"
)


def _entries(job: Job) -> Iterator[Entry]:
    return ((line, _LINE.match(text) or {}) for line, text in job.lines())


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = entry_cells.cells(jobs, _entries, _LINE.groupindex)
    sieve = Sieve(jobs, cells)
    sieve.skip("the line is cut short or is not a track-file line", cells.width == 0)
    coded = CellColumn.joined([cells["day"], cells["clock"]], lambda day, clock: times.full_year(day + clock))
    time = times.TimeStyle().read(coded, sieve)
    return sieve.rows(
        storm=ids.atcf_ids(cells["number"].parsed(int), time),
        name=cells["name"].words(ids.proper_name),
        time=time,
        lat=sieve.parse(cells["lat"], quantities.latitude),
        lon=sieve.parse(cells["lon"], quantities.longitude),
        wind=sieve.parse(cells["wind"], float),
        source=JTWC,
        deck=sieve.by_job(lambda job: job.deck("nrl")),
    )


READER = Reader("NRL track file", lambda file: bool(_LINE.search(file.head)), read)
