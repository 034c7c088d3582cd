"""NOAA's IBTrACS CSV."""

import numpy as np
import pandas as pd

from forecasting.tracks import ids
from forecasting.tracks.fixes import JTWC
from forecasting.tracks.readers import body, bom, fiji, grid, meteofrance, values
from forecasting.tracks.readers.base import OUTSIDE, Job, Reader, one_by_one
from forecasting.tracks.readers.clock import Clock
from forecasting.tracks.readers.columns import Sieve, parsed
from forecasting.tracks.units import EAST_FACTOR, OVERALL_FACTOR, WEST_FACTOR

# Column prefix: our name for the agency, its place in IFLAG, and its 10-minute factor. The places count
# from the end because v04r01 put a northern agency in the middle.
_AGENCIES = {
    "USA": (JTWC, 0, None),
    "REUNION": (meteofrance.AGENCY, -9, WEST_FACTOR),
    "BOM": (bom.AGENCY, -8, EAST_FACTOR),
    "NADI": (fiji.AGENCY, -7, EAST_FACTOR),
    "WELLINGTON": ("MetService", -6, EAST_FACTOR),
    "NEUMANN": ("Neumann", -2, None),
    "WMO": ("WMO", None, OVERALL_FACTOR),
}
_COLUMNS = ["SID", "NAME", "ISO_TIME", "LAT", "LON", "TRACK_TYPE", "IFLAG", "USA_ATCF_ID", "WMO_AGENCY"]
_COLUMNS += [f"{prefix}_{field}" for prefix in _AGENCIES for field in ("LAT", "LON", "WIND")]
_IS_HEADING = grid.having("SID", "ISO_TIME")


def _atcf_id(text: str) -> str:
    return found if ids.family(found := f"SH{text[2:]}") == ids.ATCF and text.startswith("S") else ""


def _agency_winds(job: Job, sieve: Sieve, cells: pd.DataFrame, prefix: str) -> pd.DataFrame:
    agency, place, factor = _AGENCIES[prefix]
    if place is not None:
        made_up = parsed(cells["IFLAG"], lambda flags: len(flags) > 9 and flags[place] in "PI")
        sieve.skip("interpolated by IBTrACS from later fixes", made_up)
    if prefix == "WMO":
        # This column passes from one agency to the next as the storm moves.
        named = parsed(cells["WMO_AGENCY"], lambda name: name or None).groupby(cells["SID"])
        sieve.skip("another agency's wind", named.ffill().fillna("") != named.transform("last").fillna(""))
    fields = {
        name.lower(): parsed(cells[f"{prefix}_{name}"], parse).fillna(parsed(cells[name], parse))
        for name, parse in (("LAT", values.latitude), ("LON", values.longitude))
    }
    wind_kt = parsed(cells[f"{prefix}_WIND"], values.number) * job.to_knots("kt", factor)
    return pd.DataFrame(fields | {"wind_kt": wind_kt, "source": agency})


def _chosen_agencies(cells: pd.DataFrame) -> np.ndarray:
    """JTWC's winds if there are any; else the agency with the most, and the mixed WMO column only as a last resort."""
    winds = pd.DataFrame({prefix: parsed(cells[f"{prefix}_WIND"], values.number) > 0 for prefix in _AGENCIES})
    counts = winds.groupby(cells["SID"]).transform("sum").to_numpy(float)
    return (counts * [1e6, 1, 1, 1, 1, 1e-3, 1e-6]).argmax(axis=1)


def _southern(job: Job, table: grid.Grid) -> pd.DataFrame:
    """Two thirds of the whole file are northern, and go before the slower steps."""
    cells = body.cells(table, table.places(*_COLUMNS))
    sieve = Sieve([job], cells)
    sieve.good &= parsed(cells["SID"], bool).to_numpy()  # The units row has no id.
    sieve.skip(OUTSIDE, parsed(cells["LAT"], values.latitude) > 0)
    sieve.skip("a spur of another track", parsed(cells["TRACK_TYPE"], lambda kind: "spur" in kind))
    return cells[sieve.good].reset_index(drop=True)


def _rows(job: Job, table: grid.Grid) -> pd.DataFrame:
    if (cells := _southern(job, table)).empty:
        return pd.DataFrame()
    sieve, chosen = Sieve([job], cells), _chosen_agencies(cells)
    time = Clock.of(job, cells["ISO_TIME"]).read(cells["ISO_TIME"], sieve)
    winds = pd.concat(
        _agency_winds(job, sieve, cells[chosen == number], prefix)
        for number, prefix in enumerate(_AGENCIES)
        if number in chosen
    )
    return sieve.rows(
        storm=parsed(cells["SID"], str),
        name=parsed(cells["NAME"], ids.proper_name),
        time=time,
        final=parsed(cells["TRACK_TYPE"], lambda kind: kind.lower() == "main"),
        atcf_id=parsed(cells["USA_ATCF_ID"], _atcf_id),
        **winds.sort_index(),
    )


def read(job: Job) -> pd.DataFrame:
    return pd.concat(_rows(job, table) for table in grid.grids(job.file, _IS_HEADING))


READER = Reader("IBTrACS CSV", lambda file: bool(grid.grids(file, _IS_HEADING)), one_by_one(read))
