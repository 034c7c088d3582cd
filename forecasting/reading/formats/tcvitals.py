"""NCEP's TCVitals: the estimates made on the day, in whole metres per second."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.reading.parsing import quantities, split_cells, times, wind_radii
from forecasting.reading.parsing.cells import Cells
from forecasting.reading.parsing.jobs import OUTSIDE, Job, Reader
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code
from forecasting.tracks.record import Rank

_START = r"[ \t]*[A-Z]{3,4} +\d\d[A-Z] +\S+\s+(?:\d{6}|\d{8}) +\d{4} +"
_LINE = rf"^{_START}\d+[NS] +\d+[EW](?: +-?\d+){{6}} "
_FIELDS = {"centre": 0, "storm": 1, "name": 2, "day": 3, "clock": 4, "lat": 5, "lon": 6, "wind": 12}
_FIRST_RADIUS = {34: 14, 50: 19, 64: 26}
"""The field of each threshold's first quadrant, in km. Many lines stop after the gales."""
_RADII = {
    radii.column(threshold_kt, quadrant): first + place
    for threshold_kt, first in _FIRST_RADIUS.items()
    for place, quadrant in enumerate(radii.QUADRANTS)
}
_JTWC_CENTRES = {"JTWC", "NWOC"}  # The Navy's centre at Pearl Harbor once warned east of 180°.


def _split(lines: pa.Array) -> pa.ListArray:
    """Of a line that is out of order, only enough is kept to tell it from a comment."""
    whole = pc.match_substring_regex(lines, _LINE)
    lines = pc.ascii_ltrim_whitespace(lines)
    return pc.ascii_split_whitespace(pc.if_else(whole, lines, pc.utf8_slice_codeunits(lines, 0, 1)))


def _radii(sieve: Sieve, cells: Cells) -> dict[str, np.ndarray]:
    """A radius has four digits. With fewer, it has been cut short or is another field out of its place."""
    given = {name: cells[name].matches(r"^\d{4}$") for name in _RADII}
    return {
        name: wind_radii.nautical_miles(sieve, cells[name], radii.KM_PER_NM, among)
        for name, among in given.items()
        if among.any()
    }


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    cells = split_cells.cells((job.file.text.splitlines() for job in jobs), _split, _FIELDS | _RADII)
    sieve = Sieve(jobs, cells)
    sieve.skip("the line is broken: its fields are not in TCVitals order", cells.width == 1)
    sieve.skip(OUTSIDE, ~cells["storm"].matches("[SP]$"), Code.OUTSIDE)
    day = cells["day"].parsed(lambda text: int(text if len(text) == 8 else times.full_year(text)))
    time = times.coded(np.nan_to_num(10_000 * day + cells["clock"].parsed(int)).astype(int))
    sieve.skip("not a valid time", np.isnat(time))
    for job in jobs:
        job.unit("m/s")
    return sieve.rows(
        storm=ids.atcf_ids(cells["storm"].parsed(lambda text: int(text[:2])), time),
        name=cells["name"].words(ids.proper_name),
        time=time,
        lat=sieve.parse(cells["lat"], lambda text: quantities.tenths(text, "ns")),
        lon=sieve.parse(cells["lon"], lambda text: quantities.tenths(text, "ew")),
        wind=cells["wind"].parsed(float),
        unit="m/s",
        source=cells["centre"].words(lambda centre: JTWC if centre in _JTWC_CENTRES else centre),
        rank=Rank.VITALS.value,
        **_radii(sieve, cells),
    )


READER = Reader("TCVitals", lambda file: bool(re.search(f"(?m)^{_START}", file.head)), read, is_archive=True)
