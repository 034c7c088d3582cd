"""Times, seasons, basins and distances, for tables of fixes."""

from typing import Any

import numpy as np
import pandas as pd

KM_PER_DEGREE = 111.2
JTWC, BOM, FMS, MFR = "JTWC", "BOM", "FMS", "MFR"
"""The agencies whose files are read: the last three are Australia's, Fiji's and La Réunion's."""
CYCLE = np.timedelta64(6, "h")
HOUR = np.timedelta64(1, "h")
BASIN_BORDER_LON = 135


def instants(times: pd.Series) -> np.ndarray:
    """UTC times as a NumPy array."""
    return times.to_numpy("datetime64[us]")


def hours(times: pd.Series) -> np.ndarray:
    """UTC times as hours since 1970."""
    return (instants(times) - np.datetime64(0, "us")) / HOUR


def from_hours(time_h: float) -> pd.Timestamp:
    """The UTC time, without a zone, that is so many hours since 1970."""
    return pd.Timestamp(round(3600 * float(time_h)), unit="s")


def season(time: np.ndarray) -> np.ndarray:
    """A season runs from 1 July and takes the ending year."""
    return (time.astype("datetime64[M]").astype(np.int64) + 6) // 12 + 1970


def basin(lon: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(lon), "", np.where(lon % 360 < BASIN_BORDER_LON, "SI", "SP"))


def in_region(fixes: pd.DataFrame) -> pd.Series:
    """Not in the north or the Atlantic. A fix without a position is taken to be in the region."""
    is_northern = fixes["lat"] > 0
    is_atlantic = (fixes["lon"] + 70) % 360 < 80  # From 70°W to 10°E.
    return ~(is_northern | is_atlantic)


def wrap(lon: Any) -> Any:
    """Degrees of longitude, or a difference of them, from -180 to 180."""
    return (lon + 180) % 360 - 180


def distance_km(lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    """Distance on a locally flat Earth: within 1% up to 2,000 km in the tropics."""
    east = wrap(to_lon - lon) * np.cos(np.radians((lat + to_lat) / 2))
    return KM_PER_DEGREE * np.hypot(to_lat - lat, east)


def summarise(fixes: pd.DataFrame) -> pd.DataFrame:
    """One row for each storm. Its season and basin are those in which it formed."""
    storms = fixes.groupby("storm", sort=False, as_index=False).agg(
        name=("name", "last"),
        atcf_id=("atcf_id", "last"),
        lon=("lon", "first"),
        start=("time", "first"),
        end=("time", "last"),
        peak_kt=("wind_kt", "max"),
        factor=("factor", "last"),
        agency=("agency", "last"),
        final=("final", "all"),
    )
    storms.insert(2, "season", season(instants(storms["start"])))
    storms.insert(3, "basin", pd.array(basin(storms.pop("lon").to_numpy()), dtype="str"))
    return storms
