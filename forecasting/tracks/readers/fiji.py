"""The Fiji Meteorological Service's analysis and forecast tracks, in 10-minute knots."""

import re

import numpy as np
import pandas as pd

from forecasting.tracks import ids
from forecasting.tracks.readers import body, grid, times, values
from forecasting.tracks.readers.base import NO_TIME, Job, Reader, one_by_one
from forecasting.tracks.readers.clock import Clock
from forecasting.tracks.readers.columns import Sieve
from forecasting.tracks.units import EAST_FACTOR

AGENCY = "FMS"
_COLUMNS = ("Latitude", "Longitude", "MeanWind")
_HAS_COLUMNS = grid.having(*_COLUMNS)


def _is_heading(cells: list[str]) -> bool:
    # The line above the heading lists the same names, but starts with "(Time->".
    return _HAS_COLUMNS(cells) and cells[0].strip().lower().startswith("time[")


def _forecast_start(job: Job, header: dict[str, str]) -> np.datetime64:
    if "analysis" in header.get("trackType", "").lower():
        return NO_TIME
    try:
        return np.datetime64(times.typed(header.get("baseTime", "")), "us")
    except ValueError:
        raise job.error("its header gives no baseTime, so fixes cannot be told from forecasts.") from None


def _rows(job: Job, table: grid.Grid) -> pd.DataFrame:
    header = dict(re.findall(r"(\w+)=([^,\n]*)", "\n".join(",".join(cells) for cells in table.above)))
    start, cells = _forecast_start(job, header), body.cells(table, {"Time": 0} | table.places(*_COLUMNS))
    sieve = Sieve([job], cells)
    time = Clock.of(job, cells["Time"]).read(cells["Time"], sieve)
    return sieve.rows(
        storm=header.get("DisturbanceId", "").strip(),
        name=ids.proper_name(header.get("CycloneName", "")),
        time=time,
        wind_kt=sieve.parse(cells["MeanWind"], values.number) * job.to_knots("kt", EAST_FACTOR),
        lat=sieve.parse(cells["Latitude"], values.latitude),
        lon=sieve.parse(cells["Longitude"], values.longitude),
        source=AGENCY,
        base_time=np.where(time > start, start, NO_TIME),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, table) for table in grid.grids(job.file, _is_heading))


READER = Reader("Fiji Meteorological Service CSV", lambda file: bool(grid.grids(file, _is_heading)), one_by_one(read))
