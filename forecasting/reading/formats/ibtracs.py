"""NOAA's IBTrACS CSV."""

import numpy as np
import pandas as pd

from forecasting.reading.formats import bom_database, fiji, grid, meteofrance, values
from forecasting.reading.formats.times import TimeStyle
from forecasting.reading.parsing import headed_cells, wind_radii
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import OUTSIDE, Job, Reader, one_by_one
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.tracks import ids, radii
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.notes import Code

# CellColumn prefix: our name for the agency, its place in IFLAG, and its averaging period. The places count
# from the end because v04r01 put a northern agency in the middle.
_AGENCIES = {
    "USA": (JTWC, 0, 1),
    "REUNION": (meteofrance.AGENCY, -9, 10),
    "BOM": (bom_database.AGENCY, -8, 10),
    "NADI": (fiji.AGENCY, -7, 10),
    "WELLINGTON": ("MetService", -6, 10),
    "NEUMANN": ("Neumann", -2, 1),
    "WMO": ("WMO", None, 10),
}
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
_IS_HEADING = grid.having("SID", "ISO_TIME")


def _atcf_id(text: str) -> str:
    return found if ids.family(found := f"SH{text[2:]}") == ids.ATCF and text.startswith("S") else ""


def _chosen_agencies(cells: Cells) -> np.ndarray:
    """JTWC's winds if there are any; else the agency with the most, and the mixed WMO column only as a last resort."""
    storm = cells["SID"].codes
    counts = [np.bincount(storm, cells[f"{prefix}_WIND"].parsed(values.number) > 0) for prefix in _AGENCIES]
    return (np.transpose(counts) * [1e6, 1, 1, 1, 1, 1e-3, 1e-6]).argmax(axis=1)[storm]


def _skip_not_observed(sieve: Sieve, cells: Cells, prefix: str, rows: np.ndarray) -> None:
    if (place := _AGENCIES[prefix][1]) is not None:
        made_up = cells["IFLAG"].parsed(lambda flags: len(flags) > 9 and flags[place] in "PI", bool)
        sieve.skip("interpolated by IBTrACS from later fixes", rows & made_up)
    else:
        # The WMO column passes from one agency to the next as the storm moves.
        named = pd.Series(cells["WMO_AGENCY"].words()).replace("", None).groupby(cells["SID"].codes)
        sieve.skip("another agency's wind", rows & (named.ffill().fillna("") != named.transform("last").fillna("")))


def _agency_values(cells: Cells, prefix: str) -> list[np.ndarray]:
    """Latitude, longitude and wind. Where the agency gives no position, IBTrACS's merged one serves."""
    found = []
    for name, parse in (("LAT", values.latitude), ("LON", values.longitude)):
        own = cells[f"{prefix}_{name}"].parsed(parse)
        found.append(np.where(np.isnan(own), cells[name].parsed(parse), own))
    return [*found, cells[f"{prefix}_WIND"].parsed(values.number)]


def _radii(sieve: Sieve, cells: Cells, chosen: np.ndarray) -> dict[str, np.ndarray]:
    """Those of the agency whose wind was chosen, which IBTrACS gives in nautical miles."""
    found: dict[str, np.ndarray] = {}
    for prefix, headings in _RADII.items():
        if (rows := chosen == list(_AGENCIES).index(prefix)).any():
            for name, heading in headings.items():
                own = wind_radii.nautical_miles(sieve, cells[heading], among=rows)
                found[name] = np.where(rows, own, found.get(name, np.nan))
    return found


def _southern(job: Job, table: grid.Grid) -> Cells:
    """Two thirds of the whole file are northern, and go before the slower steps."""
    cells = headed_cells.cells(table, table.places(*_COLUMNS))
    sieve = Sieve([job], cells)
    sieve.good &= ~cells["SID"].equals("")  # The units row has no id.
    sieve.skip(OUTSIDE, cells["LAT"].parsed(values.latitude) > 0, Code.OUTSIDE)
    sieve.skip("a spur of another track", cells["TRACK_TYPE"].matches("spur"))
    return cells.take(sieve.good)


def _rows(job: Job, table: grid.Grid) -> pd.DataFrame:
    cells = _southern(job, table)
    sieve, chosen, found = Sieve([job], cells), _chosen_agencies(cells), np.empty((3, len(cells)))
    time = TimeStyle.of(job, cells["ISO_TIME"]).read(cells["ISO_TIME"], sieve)
    for number, prefix in enumerate(_AGENCIES):
        if (rows := chosen == number).any():
            _skip_not_observed(sieve, cells, prefix, rows)
            found[:, rows] = _agency_values(cells.take(rows), prefix)
    return sieve.rows(
        storm=cells["SID"],
        name=cells["NAME"].tidied(ids.proper_name),
        time=time,
        **dict(zip(("lat", "lon", "wind"), found, strict=True)),
        minutes=np.array([minutes for *_, minutes in _AGENCIES.values()])[chosen],
        source=CellColumn.listed(agency for agency, *_ in _AGENCIES.values())[chosen],
        deck=job.deck("ibtracs"),
        final=cells["TRACK_TYPE"].matches("(?i)^main$"),
        atcf_id=cells["USA_ATCF_ID"].tidied(_atcf_id),
        **_radii(sieve, cells, chosen),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, table) for table in grid.grids(job.file, _IS_HEADING))


READER = Reader("IBTrACS CSV", lambda file: bool(grid.grids(file, _IS_HEADING)), one_by_one(read), is_archive=True)
