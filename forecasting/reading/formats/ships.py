"""The text of a SHIPS forecast: the shear along the track that it was given, and its winds with decay over land."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from forecasting.reading.files import File
from forecasting.reading.parsing import entry_cells, printouts, times
from forecasting.reading.parsing.cells import Entry
from forecasting.reading.parsing.jobs import Job, Reader
from forecasting.reading.parsing.printouts import Printout, Series
from forecasting.tracks.fixes import wrap

AID = "DSHP"
_HEADING = re.compile(
    r"\*(?P<name>[^*\n]{0,40}?)\b(?P<basin>[A-Z]{2})(?P<number>\d\d)\d{4}[ \t]+"
    r"(?P<month>\d\d)/(?P<day>\d\d)/(?P<year>\d\d)[ \t]+(?P<hour>\d\d)[ \t]+UTC"
)
_ROWS = {
    "lead": (r"TIME\s*\(HR\)", "leads in hours"),
    "wind": (r"V\s*\(KT\)\s*LAND", "winds in knots"),
    "shear": (r"SHEAR\s*\(KTS?\)", "shear in knots"),
    # SHIPS turns its predictor, a heading, through 180° to print it: 270 for westerly shear.
    "direction": (r"SHEAR\s+DIR", "shear directions"),
    "lat": (r"LAT\s*\(DEG\s*(?P<towards>[NS])\)", "latitudes"),
    "lon": (r"LONG?\s*\(DEG\s*(?P<towards>[EW])\)", "longitudes"),
}
_CLEAR_MOTION_KT, _CLEAR_STEP_DEG = 3, 0.25


def _from_south_or_west(cell: str, towards: str) -> str:
    """Degrees west may be negative or above 180; a minus on degrees south only says it twice."""
    if not cell.startswith(("-", "−")):
        return cell and f"-{cell}"
    return f"-{cell[1:]}" if towards == "S" else cell[1:]


def _signed(row: Series) -> Series:
    """In degrees north or east."""
    towards = row.label["towards"].upper()
    if towards in "NE":
        return row
    return replace(row, cells=[_from_south_or_west(cell, towards) for cell in row.cells])


def _is_mirrored(printout: Printout, lat: Series, lon: Series) -> bool:
    """SHIPS was written for the Atlantic, so a southern run may keep labels that its numbers do not follow."""
    motion = re.search(r"CX,CY:\s*(-?\d+)", printout.text)
    eastward_kt = float(motion[1]) if motion else 0
    with suppress(ValueError, IndexError):  # A bad cell is reported with its lead.
        step_deg = wrap(float(lon.cells[1]) - float(lon.cells[0]))
        is_clear = abs(eastward_kt) >= _CLEAR_MOTION_KT and abs(step_deg) >= _CLEAR_STEP_DEG
        return float(lat.cells[0]) > 0 or (is_clear and eastward_kt * step_deg < 0)
    return False


def _entries(job: Job) -> Iterator[Entry]:
    for printout in printouts.runs(job, _HEADING):
        heading = printout.heading
        rows = {name: printout.series(*row) for name, row in _ROWS.items()}
        lat, lon = _signed(rows["lat"]), _signed(rows["lon"])
        if heading["basin"] in printouts.SOUTHERN_BASINS and _is_mirrored(printout, lat, lon):
            raise job.error(
                f"the track in lines {lat.line} and {lon.line} contradicts the storm's hemisphere or its motion "
                "(CX,CY). Check that the labels say rightly whether degrees are N or S, and E or W."
            )
        base_time = times.full_year("".join(heading.group("year", "month", "day", "hour")))
        run = heading.groupdict() | {"aid": AID, "base_time": base_time}
        yield from printout.entries(run, **rows | {"lat": lat, "lon": lon})


def read(jobs: Sequence[Job]) -> pd.DataFrame:
    return printouts.rows(jobs, entry_cells.cells(jobs, _entries, printouts.NAMES), direction_is_heading=False)


def _recognises(file: File) -> bool:
    return bool(re.search(r"SHIPS\s+INTENSITY\s+FORECAST|\(KT\)\s+NO\s+LAND", file.head))


READER = Reader("SHIPS text", _recognises, read)
