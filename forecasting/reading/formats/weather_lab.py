"""Google DeepMind's Weather Lab CSV: an ensemble's members or its mean, in 1-minute knots."""

import re
from pathlib import PurePath

import numpy as np
import pandas as pd

from forecasting.reading.parsing import headed_cells, quantities, table_finder, wind_radii
from forecasting.reading.parsing.cells import CellColumn
from forecasting.reading.parsing.jobs import Job, Reader, one_by_one
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.reading.plain_tables import table_rows
from forecasting.tracks import ids, radii
from forecasting.tracks.notes import Code

UNNAMED_MODEL = "WeatherLab"
_WIND = "maximum_sustained_wind_speed_knots"
_TEXTS = ("init_time", "track_id", "valid_time")
_COLUMNS = (*_TEXTS, "lat", "lon", _WIND)
_RADII = {
    f"radius_{threshold_kt}_knot_winds_{quadrant}_km": radii.column(threshold_kt, quadrant)
    for threshold_kt in radii.THRESHOLDS_KT
    for quadrant in radii.QUADRANTS
}
_IS_HEADING = table_finder.having(*_COLUMNS)
_KNOWN_MODEL = re.compile(r"(?<![A-Z\d])([FW]NV\d(?:P\d)?|GENC|OPER)(?![A-Z\d])")
_MODEL_AND_RUN = re.compile(r"^([A-Z][A-Z\d]*)_\d{4}_\d\d_\d\dT")


def _model(job: Job) -> str:
    """Only the file's name says which it is, as in FNV3_2027_01_24T06_00_paired.csv."""
    name = PurePath(job.file.name).name.upper()
    if match := _KNOWN_MODEL.search(name) or _MODEL_AND_RUN.search(name):
        return match[1]
    remedy = "For it to count as FNV3, say, put FNV3 in the file's name"
    job.note(Code.MODEL, f"the model is called {UNNAMED_MODEL}, as the file's name does not give it. {remedy}")
    return UNNAMED_MODEL


def _storms(track: CellColumn, base_time: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """An id may carry the calendar year for the season. One of another basin is dropped, to be matched by position."""
    number = track.parsed(lambda text: int(text[2:4]) if re.match(r"SH\d\d", text) else np.nan)
    storms = ids.atcf_ids(number, base_time)
    if np.isnan(number).any():
        storms[np.isnan(number)] = ""
    return storms


def _rows(job: Job, found: table_finder.Grid) -> pd.DataFrame:
    places = {_RADII[heading]: place for heading, place in found.places(*_RADII).items() if place >= 0}
    places |= found.places("sample", *_COLUMNS)
    cells = headed_cells.cells(found, places, numbers=places.keys() - _TEXTS)
    sieve = Sieve([job], cells)
    track = cells["track_id"]
    table_rows.skip_misshapen(sieve, cells, found, max(places.values()))
    sieve.skip("a system that has not formed, or has no id", ~track.matches(r"^[A-Z]{2}\d\d"))
    style = TimeStyle.of(job, cells["valid_time"])
    base_time, time = style.read(cells["init_time"], sieve), style.read(cells["valid_time"], sieve)
    lat = sieve.numbers(cells["lat"], quantities.latitude)
    # A northern storm goes whole, even if some of its members cross the equator.
    northern = np.isin(track.codes, track.codes[(time == base_time) & (lat > 0)])
    sieve.skip("a northern storm", northern, Code.NORTHERN)
    sample = CellColumn.typed(sieve.numbers(cells["sample"], quantities.number))
    sieve.skip("no sample number", sample.equals("") & ~sample.equals("").all())
    return sieve.rows(
        storm=_storms(track, base_time),
        sheet=track.codes,  # This keeps apart the storms that have no id.
        name="",
        time=time,
        lat=lat,
        lon=sieve.numbers(cells["lon"], quantities.longitude),
        wind=sieve.numbers(cells[_WIND], quantities.number),
        source=_model(job),
        base_time=base_time,
        member=table_rows.members(sieve, sample),
        **wind_radii.read(sieve, cells, radii.KM_PER_NM),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, found) for found in table_finder.grids(job.file, _IS_HEADING))


READER = Reader("Weather Lab CSV", lambda file: bool(table_finder.grids(file, _IS_HEADING)), one_by_one(read))
