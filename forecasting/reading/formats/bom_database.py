"""The Bureau of Meteorology's cyclone database, in 10-minute metres per second."""

import pandas as pd

from forecasting.reading.parsing import headed_cells, quantities, table_finder, wind_radii
from forecasting.reading.parsing.jobs import Job, Reader, one_by_one
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import BOM

_COLUMNS = ("DISTURBANCE_ID", "TM", "LAT", "LON", "MAX_WIND_SPD")
_IS_HEADING = table_finder.having(*_COLUMNS)


def _rows(job: Job, table: table_finder.Grid) -> pd.DataFrame:
    extents = wind_radii.places(table, ("GF", "SF", "HF"), "MN_RADIUS_{word}_SEC{quadrant}", "MN_RADIUS_{word}_WIND")
    cells = headed_cells.cells(table, table.places("NAME", *_COLUMNS) | extents)
    sieve = Sieve([job], cells)
    return sieve.rows(
        storm=cells["DISTURBANCE_ID"].words(),
        name=cells["NAME"].words(ids.proper_name),
        lat=sieve.parse(cells["LAT"], quantities.latitude),
        lon=sieve.parse(cells["LON"], quantities.longitude),
        time=TimeStyle.of(job, cells["TM"]).read(cells["TM"], sieve),
        wind=sieve.parse(cells["MAX_WIND_SPD"], quantities.number),
        unit=job.unit("m/s"),
        minutes=10,
        source=BOM,
        **wind_radii.read(sieve, cells, radii.KM_PER_NM),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, table) for table in table_finder.grids(job.file, _IS_HEADING))


READER = Reader(
    "Bureau of Meteorology CSV",
    lambda file: bool(table_finder.grids(file, _IS_HEADING)),
    one_by_one(read),
    is_archive=True,
)
