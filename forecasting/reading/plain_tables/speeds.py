"""The winds and the shear in a plain table, with their units."""

from collections.abc import Callable
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from forecasting.reading.parsing import quantities
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.plain_tables import headings
from forecasting.reading.plain_tables.layout import Layout
from forecasting.support.errors import AmbiguousError
from forecasting.tracks.notes import Code
from forecasting.tracks.units import MAX_SHEAR_KT, MAX_WIND_KT, OVERALL_FACTOR, PER_KNOT, to_knots


def _wind(text: str) -> float:
    wind, suffix = quantities.quantity(text)
    if suffix and not headings.unit(suffix):
        raise ValueError(f"{quantities.quoted(text)} is not a wind speed")
    return wind if wind > 0 else nan


def _units(job: Job, column: CellColumn, table: Layout, given: np.ndarray) -> np.ndarray:
    """Each cell's own unit, as in "95 km/h", or else the table's."""
    units = np.full(len(given), table.unit, object)
    if column.values is None and (marked := given & column.matches(r"\pL[^\d]*\d?$")).any():
        units[marked] = column[marked].words(
            lambda text: headings.unit(quantities.quantity(text)[1]) or table.unit or ""
        )
    if (unnamed := ~units.astype(bool))[given].any():
        job.note(Code.KNOTS, "winds are in knots, as the table names no unit")
    units[unnamed] = "kt"
    for unit in PER_KNOT.keys() & set(units[given]):
        job.unit(unit)
    return units


def winds(job: Job, sieve: Sieve, cells: Cells, table: Layout) -> dict[str, Any]:
    """The fields `wind`, `unit` and `minutes`."""
    if not table.ten_minute and not table.says_period:
        job.note(Code.ONE_MINUTE, "winds are 1-minute means")
    column, minutes = cells["wind"], 10 if table.ten_minute else 1
    wind = sieve.numbers(column, _wind)
    units = pd.Series(_units(job, column, table, wind > 0), dtype="str")
    wind_kt = to_knots(wind, units, minutes, OVERALL_FACTOR)
    beyond = np.flatnonzero((wind_kt > MAX_WIND_KT + 0.005) & sieve.good)
    if len(beyond) and not job.options.implausible:
        raise AmbiguousError(
            f"{job.file.label}, line {cells.line[beyond[0]]}: a wind of {wind[beyond[0]]:g} is beyond any cyclone's. "
            "Is it a pressure, or in another unit? Correct it, or leave it out.",
            "implausible",
            ("skip",),
        )
    return {"wind": wind, "unit": units.array, "minutes": minutes}


def _optional(job: Job, cells: Cells, role: str, parse: Callable[[str], float], most: float) -> np.ndarray:
    """A cell that is wrong is reported and left blank, and the rest of its row is kept."""
    column = cells[role]
    numbers, reasons = column.attempt(parse, float) if column.values is None else (column.values, {})
    if (wrong := np.isin(column.codes, list(reasons)) | (numbers < 0) | (numbers > most)).any():
        text = f"only its {role.replace('_from', ' direction')}, which is not a number from 0 to {most:.0f}"
        job.note(Code.BAD_LINE, text, *cells.line[wrong].tolist())
    return np.where(wrong, nan, numbers)


def shear(job: Job, cells: Cells, table: Layout) -> dict[str, np.ndarray]:
    if table.places["shear"] < 0:
        return {}

    def in_its_unit(text: str) -> float:
        speed, suffix = quantities.quantity(text)
        unit = headings.unit(suffix)
        return speed * per_knot / PER_KNOT[unit] if unit else quantities.number(text)

    per_knot = PER_KNOT[table.shear_unit]
    return {
        "shear_kt": (_optional(job, cells, "shear", in_its_unit, MAX_SHEAR_KT * per_knot) / per_knot).round(2),
        "shear_from_deg": _optional(job, cells, "shear_from", quantities.bearing, 360),
    }
