"""Wind radii from a file's cells, as the fields that `tracks/radii.py` names."""

import re
from collections.abc import Sequence
from math import nan

import numpy as np

from forecasting.reading.parsing import quantities
from forecasting.reading.parsing.cells import CellColumn, Cells
from forecasting.reading.parsing.line_checks import Sieve
from forecasting.reading.parsing.table_finder import Grid
from forecasting.tracks import radii

MAX_NM = 1500
_CIRCLE = "circle"
_QUADRANTS = {"NORTHEAST": "NE", "SOUTHEAST": "SE", "SOUTHWEST": "SW", "NORTHWEST": "NW"}
_WRONG = f"only a wind radius, which is not a distance of up to {MAX_NM} nautical miles"


def nautical_miles(sieve: Sieve, column: CellColumn, per_nm: float = 1, among: np.ndarray | bool = True) -> np.ndarray:
    """In whole miles, from a unit of which `per_nm` make one. Formats mark an unknown radius with a negative number."""
    given = sieve.optional(column, quantities.number, _WRONG, among) if column.values is None else column.values
    radius_nm = given / per_nm
    sieve.report(_WRONG, too_far := radius_nm > MAX_NM)
    radius_nm[too_far | (radius_nm < 0)] = nan
    return radius_nm.round(out=radius_nm)


def read(sieve: Sieve, cells: Cells, per_nm: float = 1) -> dict[str, np.ndarray]:
    """From the cells that are named as in `radii.COLUMNS`. A whole circle serves where a row gives no quadrant."""
    found = {name: nautical_miles(sieve, cells[name], per_nm) for name in radii.COLUMNS if name in cells.columns}
    for threshold_kt in radii.THRESHOLDS_KT:
        if (circle := radii.column(threshold_kt, _CIRCLE)) in cells.columns:
            names = [radii.column(threshold_kt, quadrant) for quadrant in radii.QUADRANTS]
            unknown = np.logical_and.reduce([np.isnan(found[name]) for name in names])
            radius_nm = nautical_miles(sieve, cells[circle], per_nm, unknown)
            found |= {name: np.where(unknown, radius_nm, found[name]) for name in names}
    return found


def places(table: Grid, words: Sequence[str], quadrant: str, circle: str) -> dict[str, int]:
    """The columns for `read`, from a format's word for each threshold and the patterns of its headings."""
    patterns = dict.fromkeys(radii.QUADRANTS, quadrant) | {_CIRCLE: circle}
    headings = {
        radii.column(threshold_kt, part): pattern.format(word=word, quadrant=part)
        for threshold_kt, word in zip(radii.THRESHOLDS_KT, words, strict=True)
        for part, pattern in patterns.items()
    }
    return dict(zip(headings, table.places(*headings.values()).values(), strict=True))


def listed(pattern: re.Pattern[str], text: str) -> dict[str, str]:
    """Cells from a text that names each threshold before its quadrants.

    `pattern` matches either a threshold, as its first group, or a radius and its quadrant, as the other two.
    """
    cells: dict[str, str] = {}
    threshold_kt = 0
    for threshold, radius, quadrant in pattern.findall(text):
        if threshold:
            threshold_kt = int(threshold)
        else:
            # If the next threshold's label is damaged, its radii must not replace these.
            cells.setdefault(radii.column(threshold_kt, _QUADRANTS.get(quadrant, quadrant).lower()), radius)
    return cells
