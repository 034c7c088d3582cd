"""A model's large-scale diagnostics, as CIRA's program and its descendants print them: track, wind and shear."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from forecasting.reading.parsing import entry_cells, printouts
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import Job, Reader

_HEADING = re.compile(
    r"\*[ \t]+(?P<aid>\w+)[ \t]+(?P<base_time>\d{10})[ \t]+\*\s+"
    r"\*[ \t]+(?P<basin>[A-Za-z]{2})(?P<number>\d\d)(?:\d{4})?\b(?P<name>[^*\n]*)\*"
)
_SHEAR = r"SHR[ _]MAG"
_ROWS = {
    "lead": (r"TIME\s*\(HR\)", "leads in hours"),
    "lat": (r"LAT(?:ITUDE)?\s*\(DEG\)", "latitudes"),
    "lon": (r"LON(?:GITUDE)?\s*\(DEG\)", "longitudes"),
    "wind": (r"MAX[ _]?WIND\s*\(KT\)", "winds in knots"),
    "shear": (rf"{_SHEAR}\s*\(KT\)", "shear in knots"),
    # Under either label, this is the heading of the 200 hPa wind less the 850 hPa wind: 90 for westerly shear.
    "direction": (r"SHR[ _](?:HDG|DIR)\s*\(DEG\)", "shear headings"),
}


def _entries(job: Job) -> Iterator[Entry]:
    for printout in printouts.runs(job, _HEADING):
        rows = {name: printout.series(*row) for name, row in _ROWS.items()}
        yield from printout.entries(printout.heading.groupdict(), **rows)


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    return printouts.rows(jobs, entry_cells.cells(jobs, _entries, printouts.NAMES), direction_is_heading=True)


READER = Reader(
    "model diagnostics", lambda file: "STORM DATA" in file.head and bool(re.search(r"NTIME\s+\d", file.head)), read
)
