"""The Fiji Meteorological Service's analysis and forecast tracks, in 10-minute knots."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.parsing import headed_cells, quantities, table_finder, times, wind_radii
from forecasting.reading.parsing.jobs import NO_TIME, Job, Reader, one_by_one
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.support.errors import AmbiguousError
from forecasting.tracks import ids
from forecasting.tracks.fixes import FMS

_COLUMNS = ("Latitude", "Longitude", "MeanWind")
_HAS_COLUMNS = table_finder.having(*_COLUMNS)


def _time_place(cells: list[str]) -> int:
    # The line above the heading lists the same names, but starts with "(Time->".
    return next((place for place, cell in enumerate(cells) if cell.strip().lower().startswith("time")), -1)


def _header(table: table_finder.Grid) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=([^,\n]*)", "\n".join(",".join(cells) for cells in table.above)))


def _tables(file: File) -> list[table_finder.Grid]:
    """Anyone might use these headings, so a table must also bear one of the service's own marks."""
    found = table_finder.grids(file, lambda cells: _HAS_COLUMNS(cells) and _time_place(cells) >= 0)
    return [table for table in found if "trackType" in _header(table) or "[fmt=" in "".join(table.heading).lower()]


def _is_analysis(header: dict[str, str]) -> bool:
    return "analysis" in header.get("trackType", "").lower()


def _stated_start(header: dict[str, str]) -> np.datetime64 | None:
    """When the forecast began, NaT for an analysis track, and None if the header does not say."""
    if _is_analysis(header):
        return NO_TIME
    try:
        return np.datetime64(times.typed(header.get("baseTime", "")), "us")
    except ValueError:
        return None


def _answered_start(job: Job, time: np.ndarray) -> np.datetime64:
    first, last = (f"{np.datetime_as_string(each, 'm')}Z" for each in (time.min(), time.max()))
    advice = f"A forecast track begins at its first row, {first}; if all rows are fixes, give the last, {last}."
    if not job.options.base_time:
        problem = f"{job.file.label}: no header gives the base time, after which rows are forecasts. {advice}"
        raise AmbiguousError(problem, "base_time", (first, last))
    start = times.utc(job.options.base_time).to_datetime64()
    if not time.min() <= start <= time.max():
        raise job.error(f"the base time given lies outside the track. {advice}")
    return start


def _rows(job: Job, table: table_finder.Grid) -> pd.DataFrame:
    header = _header(table)
    places = {"Time": _time_place(table.heading)} | table.places(*_COLUMNS)
    extents = wind_radii.places(table, ("Gale", "Storm", "Hurricane"), "{quadrant}{word}Radius", "{word}Radius")
    cells = headed_cells.cells(table, places | extents)
    sieve = Sieve([job], cells)
    time = TimeStyle.of(job, cells["Time"]).read(cells["Time"], sieve)
    if not sieve.good.any():
        return pd.DataFrame()
    if (start := _stated_start(header)) is None:
        start = _answered_start(job, time[sieve.good])
    return sieve.rows(
        storm=header.get("DisturbanceId", "").strip() or job.options.name or "",
        name=ids.proper_name(header.get("CycloneName", "")),
        time=time,
        wind=sieve.parse(cells["MeanWind"], quantities.number),
        minutes=10,
        lat=sieve.parse(cells["Latitude"], quantities.latitude),
        lon=sieve.parse(cells["Longitude"], quantities.longitude),
        source=FMS,
        deck=job.deck("fiji") if _is_analysis(header) else "",
        base_time=np.where(time > start, start, NO_TIME),
        **wind_radii.read(sieve, cells),
    )


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    tables = {job.number: _tables(job.file) for job in jobs}
    undated = [number for number, found in tables.items() for table in found if _stated_start(_header(table)) is None]

    def read_one(job: Job) -> pd.DataFrame:
        # One answer for two tracks would turn the earlier one's forecasts into fixes.
        if len(undated) > 1 and job.number in undated:
            raise job.error("no header gives its base time, and another track lacks one too. Read them one at a time.")
        return pd.concat(_rows(job, table) for table in tables[job.number])

    return one_by_one(read_one)(jobs)


READER = Reader("Fiji Meteorological Service CSV", lambda file: bool(_tables(file)), read)
