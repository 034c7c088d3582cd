"""NOAA's IBTrACS CSV."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.reading.parsing import headed_cells, quantities, table_finder, wind_radii
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import OUTSIDE, Job, Reader, one_by_one
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.times import TimeStyle
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import BOM, FMS, JTWC, MFR
from forecasting.tracks.notes import Code


@dataclass(frozen=True)
class _Agency:
    name: str
    minutes: int
    """The averaging period of its winds."""
    flag_place: int | None
    """Its letter in IFLAG. Southern agencies count from the end, because v04r01 put a northern one in the middle."""
    weight: float = 1
    """What each of its winds counts for when a storm's agency is chosen."""


_AGENCIES = {
    "USA": _Agency(JTWC, minutes=1, flag_place=0, weight=1e6),
    "REUNION": _Agency(MFR, minutes=10, flag_place=-9),
    "BOM": _Agency(BOM, minutes=10, flag_place=-8),
    "NADI": _Agency(FMS, minutes=10, flag_place=-7),
    "WELLINGTON": _Agency("MetService", minutes=10, flag_place=-6),
    "NEUMANN": _Agency("Neumann", minutes=1, flag_place=-2, weight=1e-3),
    "WMO": _Agency("WMO", minutes=10, flag_place=None, weight=1e-6),
}
"""By the prefix of their columns."""
_COLUMNS = ["SID", "NAME", "ISO_TIME", "LAT", "LON", "TRACK_TYPE", "IFLAG", "USA_ATCF_ID", "WMO_AGENCY"]
_COLUMNS += [f"{prefix}_{field}" for prefix in _AGENCIES for field in ("LAT", "LON", "WIND")]
_RADII = {
    prefix: {
        radii.column(threshold_kt, quadrant): f"{prefix}_R{threshold_kt}_{quadrant.upper()}"
        for threshold_kt in radii.THRESHOLDS_KT
        for quadrant in radii.QUADRANTS
    }
    for prefix in ("USA", "REUNION", "BOM")
}
_COLUMNS += [heading for headings in _RADII.values() for heading in headings.values()]
_IS_HEADING = table_finder.having("SID", "ISO_TIME")


def _atcf_id(text: str) -> str:
    southern = f"SH{text[2:]}"
    return southern if text.startswith("S") and ids.family(southern) == ids.ATCF else ""


def _chosen_agencies(cells: Cells) -> np.ndarray:
    """JTWC's winds if there are any; else the agency with the most, and the mixed WMO column only as a last resort."""
    storm = cells["SID"].codes
    counts = [np.bincount(storm, cells[f"{prefix}_WIND"].parsed(quantities.number) > 0) for prefix in _AGENCIES]
    scores = np.transpose(counts) * [agency.weight for agency in _AGENCIES.values()]
    return scores.argmax(axis=1)[storm]


def _skip_not_observed(sieve: Sieve, cells: Cells, prefix: str, rows: np.ndarray) -> None:
    if (place := _AGENCIES[prefix].flag_place) is not None:
        made_up = cells["IFLAG"].parsed(lambda flags: len(flags) > 9 and flags[place] in "PI", bool)
        sieve.skip("interpolated by IBTrACS from later fixes", rows & made_up)
    else:
        # The WMO column passes from one agency to the next as the storm moves.
        named = pd.Series(cells["WMO_AGENCY"].words()).replace("", None).groupby(cells["SID"].codes)
        at_the_time, at_the_end = named.ffill().fillna(""), named.transform("last").fillna("")
        sieve.skip("another agency's wind", rows & (at_the_time != at_the_end))


def _agency_values(cells: Cells, prefix: str) -> list[np.ndarray]:
    """Latitude, longitude and wind. Where the agency gives no position, IBTrACS's merged one serves."""
    found = []
    for name, parse in (("LAT", quantities.latitude), ("LON", quantities.longitude)):
        own = cells[f"{prefix}_{name}"].parsed(parse)
        found.append(np.where(np.isnan(own), cells[name].parsed(parse), own))
    return [*found, cells[f"{prefix}_WIND"].parsed(quantities.number)]


def _radii(sieve: Sieve, cells: Cells, chosen: np.ndarray) -> dict[str, np.ndarray]:
    """Those of the agency whose wind was chosen, which IBTrACS gives in nautical miles."""
    found: dict[str, np.ndarray] = {}
    for prefix, headings in _RADII.items():
        if (rows := chosen == list(_AGENCIES).index(prefix)).any():
            for name, heading in headings.items():
                own = wind_radii.nautical_miles(sieve, cells[heading], among=rows)
                found[name] = np.where(rows, own, found.get(name, np.nan))
    return found


def _southern(job: Job, table: table_finder.Grid) -> Cells:
    """Two thirds of the whole file are northern, and go before the slower steps."""
    places = table.places(*_COLUMNS)
    raw = headed_cells.RawColumns.of(table, places)
    cells = raw.cells(table.places("SID", "LAT", "TRACK_TYPE"))
    sieve = Sieve([job], cells)
    sieve.good &= ~cells["SID"].equals("")  # The units row has no id.
    sieve.skip(OUTSIDE, cells["LAT"].parsed(quantities.latitude) > 0, Code.OUTSIDE)
    sieve.skip("a spur of another track", cells["TRACK_TYPE"].matches("spur"))
    return raw.only(cells.line[sieve.good]).cells(places)


def _rows(job: Job, table: table_finder.Grid) -> pd.DataFrame:
    cells = _southern(job, table)
    sieve = Sieve([job], cells)
    chosen = _chosen_agencies(cells)
    lat, lon, wind = np.empty((3, len(cells)))
    time = TimeStyle.of(job, cells["ISO_TIME"]).read(cells["ISO_TIME"], sieve)
    for number, prefix in enumerate(_AGENCIES):
        if (rows := chosen == number).any():
            _skip_not_observed(sieve, cells, prefix, rows)
            lat[rows], lon[rows], wind[rows] = _agency_values(cells.take(rows), prefix)
    return sieve.rows(
        storm=cells["SID"],
        name=cells["NAME"].tidied(ids.proper_name),
        time=time,
        lat=lat,
        lon=lon,
        wind=wind,
        minutes=np.array([agency.minutes for agency in _AGENCIES.values()])[chosen],
        source=CellColumn.listed(agency.name for agency in _AGENCIES.values())[chosen],
        deck=job.deck("ibtracs"),
        final=cells["TRACK_TYPE"].matches("(?i)^main$"),
        atcf_id=cells["USA_ATCF_ID"].tidied(_atcf_id),
        **_radii(sieve, cells, chosen),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, table) for table in table_finder.grids(job.file, _IS_HEADING))


READER = Reader(
    "IBTrACS CSV", lambda file: bool(table_finder.grids(file, _IS_HEADING)), one_by_one(read), is_archive=True
)
