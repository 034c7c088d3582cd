"""The positions in a plain table, from two columns or from one."""

import re
from collections.abc import Callable
from functools import partial
from math import nan

import numpy as np

from forecasting.reading.parsing import quantities
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.plain_tables.layout import Layout

_LETTERED = (
    r"(?P<lat>[^NSEW]+[NS])[\s,;/-]*(?P<lon>[^NSEW]+[EWO])",
    r"(?P<lon>[^NSEW]+[EWO])[\s,;/]*(?P<lat>[^NSEW]+[NS])",
    r"(?P<lat>[NS][^NSEW]+?)[\s,;/]*(?P<lon>[EWO][^NSEW]+)",
)
_SEPARATORS = (r"[;/]", r",\s", r"\s+", ",")
"""In order of certainty: a comma may be a decimal one."""


def halves(text: str, lon_first: bool) -> tuple[str, str]:
    """Latitude and longitude, from a cell such as "17.1S 177.6E" or "(-17.1, 177.6)"."""
    bare = text[:100].strip("()[] ")
    for pattern in _LETTERED:
        if match := re.fullmatch(pattern, bare, re.IGNORECASE):
            return match["lat"], match["lon"]
    for separator in _SEPARATORS:
        if len(parts := re.split(separator, bare)) == 2:
            return (parts[1], parts[0]) if lon_first else (parts[0], parts[1])
    raise ValueError(text)


def _from_one_column(sieve: Sieve, column: CellColumn, table: Layout) -> tuple[np.ndarray, np.ndarray]:
    def position(text: str) -> tuple[float, float]:
        if text.lower() in quantities.MISSING:
            return nan, nan
        lat, lon = halves(text, table.lon_first)
        return quantities.latitude(lat, table.lat_sign), quantities.longitude(lon, table.lon_sign)

    lat = sieve.optional(column, lambda text: position(text)[0], "only its position, which is not like 17.1S 177.6E")
    return lat, column.parsed(lambda text: position(text)[1])


def _degrees(sieve: Sieve, column: CellColumn, parse: Callable[..., float], unsigned: int) -> np.ndarray:
    if column.values is None:
        return sieve.parse(column, partial(parse, unsigned=unsigned))
    return np.where(column.values > 0, unsigned * column.values, column.values)


def read(sieve: Sieve, cells: Cells, table: Layout) -> dict[str, np.ndarray]:
    """Half a position is reported and left blank, and the rest of its row is kept."""
    if table.places["position"] >= 0:
        lat, lon = _from_one_column(sieve, cells["position"], table)
    else:
        lat = _degrees(sieve, cells["lat"], quantities.latitude, table.lat_sign)
        lon = _degrees(sieve, cells["lon"], quantities.longitude, table.lon_sign)
    halved = np.isnan(lat) != np.isnan(lon)
    sieve.report("only its position, of which half is blank", halved)
    return {"lat": np.where(halved, nan, lat), "lon": np.where(halved, nan, lon)}
