"""Printouts of one run with a column for each lead and a labelled row for each quantity, such as SHIPS's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd

from forecasting.reading.parsing import quantities, times
from forecasting.reading.parsing.cells import Cells, Entry
from forecasting.reading.parsing.jobs import OUTSIDE, Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.sections import sections
from forecasting.tracks import ids
from forecasting.tracks.notes import Code
from forecasting.tracks.units import MAX_SHEAR_KT

NAMES = ("aid", "basin", "number", "name", "base_time", "lead", "lat", "lon", "wind", "shear", "direction")
SOUTHERN_BASINS = ("SH", "SI", "SP")
_MISSING = re.compile(r"-?9999(\.\d)?|x+\.x|LOST|DIS", re.IGNORECASE)
_VALUE = re.compile(r"[-−]?[^\s−-]+")  # A minus sign may fill the space between two columns.


@dataclass(frozen=True)
class Series:
    """One row of a printout."""

    line: int
    label: re.Match[str]
    cells: list[str]
    """One for each lead; blank where it is missing."""


@dataclass(frozen=True)
class Printout:
    job: Job
    heading: re.Match[str]
    text: str
    line: int
    """The line on which it begins."""

    def series(self, label: str, what: str) -> Series:
        """The first row whose label matches a pattern."""
        if not (row := re.search(rf"(?im)^[ \t]*(?:{label})(?P<cells>.*)(?P<end>\n?)", self.text)):
            raise self.job.error(f"the run at line {self.line} has no row of {what}. Get the whole file again.")
        line = self.line + self.text.count("\n", 0, row.start())
        if not row["end"] and not self.job.file.pasted:
            raise self.job.error(f"the file is cut short in line {line}. Get it again.")
        return Series(line, row, ["" if _MISSING.fullmatch(cell) else cell for cell in _VALUE.findall(row["cells"])])

    def entries(self, run: Mapping[str, str], **rows: Series) -> Iterator[Entry]:
        """One for each lead, under the line of the shear. `run` holds the cells that they all share."""
        leads = rows["lead"].cells
        for row in rows.values():
            if len(row.cells) != len(leads):
                problem = f"line {row.line} has {len(row.cells)} values for {len(leads)} leads"
                raise self.job.error(f"{problem}, so it is cut short or damaged. Get the file again.")
        for place in range(len(leads)):
            yield rows["shear"].line, {**run, **{name: row.cells[place] for name, row in rows.items()}}


def runs(job: Job, heading: re.Pattern[str]) -> Iterator[Printout]:
    """Each run in a file, from its heading to the next."""
    text = re.sub(r"\r\n?", "\n", job.file.text).replace("\xa0", " ")
    if not heading.search(text):
        raise job.error("the heading that gives the storm and the time is missing or damaged. Give the whole file.")
    for run in sections(text, heading):
        yield Printout(job, run.heading, run.text, run.line)


def _lead_h(text: str) -> float:
    if not re.fullmatch(r"\d{1,3}", text):
        raise ValueError(f"{quantities.quoted(text)} is not a lead in hours")
    return float(text)


def _shear_kt(text: str) -> float:
    if (shear_kt := quantities.number(text)) < 0 or shear_kt > MAX_SHEAR_KT:
        raise ValueError(f"the shear is not from 0 to {MAX_SHEAR_KT} kt")
    return shear_kt


def rows(jobs: Sequence[Job], cells: Cells, *, direction_is_heading: bool) -> pd.DataFrame:
    """The runs' tracks, winds and shear. A heading is where the shear blows to, and not where it comes from."""
    sieve = Sieve(jobs, cells)
    sieve.skip(OUTSIDE, ~np.isin(cells["basin"].words(str.upper), SOUTHERN_BASINS), Code.OUTSIDE)
    base_time = times.TimeStyle().read(cells["base_time"], sieve)
    lead_h = sieve.parse(cells["lead"], _lead_h)
    lat = sieve.parse(cells["lat"], quantities.latitude)
    lon = sieve.parse(cells["lon"], quantities.longitude)
    wind = sieve.parse(cells["wind"], quantities.number)
    shear_kt = sieve.parse(cells["shear"], _shear_kt)
    direction_deg = sieve.parse(cells["direction"], quantities.bearing)
    from_deg = (direction_deg + 180) % 360 if direction_is_heading else direction_deg
    # Columns go on after a run has lost its storm.
    sieve.good &= ~(np.isnan(lat) & np.isnan(shear_kt))
    return sieve.rows(
        storm=ids.atcf_ids(cells["number"].parsed(int), base_time),
        name=cells["name"].words(ids.proper_name),
        base_time=base_time,
        time=base_time + lead_h.astype("m8[h]"),
        lat=lat,
        lon=lon,
        wind=wind,
        source=cells["aid"].words(str.upper),
        shear_kt=shear_kt,
        shear_from_deg=np.where(np.isnan(shear_kt), nan, from_deg),
    )
