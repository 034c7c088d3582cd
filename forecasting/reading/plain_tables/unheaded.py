"""Cells that were copied without their heading row. Their columns are never guessed: the user names them."""

import re
from dataclasses import replace

from forecasting.reading.parsing import quantities, table_finder
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.plain_tables.layout import is_heading
from forecasting.support.errors import AmbiguousError

EXAMPLE = "time,lat,lon,wind_kt"
_DATE = re.compile(r"(?<![\d.])(19|20)\d\d|\d[/.-]\d\d?[/.-]\d\d|^\d{5}([.,]\d+)?$")
_SPEED = re.compile(r"\d{1,3}([.,]\d+)? ?[a-z/]{0,5}", re.IGNORECASE)
_CUT_AT_DECIMAL_COMMAS = re.compile(r"\d+( +-?\d+)+")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")


def _is_a_fix(cells: list[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    if any(map(_CUT_AT_DECIMAL_COMMAS.fullmatch, filled)):
        return False
    mostly_numbers = 2 * sum(any(map(str.isdigit, cell)) for cell in filled) > len(filled)
    return mostly_numbers and any(map(_DATE.search, filled)) and any(map(_SPEED.fullmatch, filled))


def _headed(job: Job, found: table_finder.Grid) -> table_finder.Grid:
    line, cells = found.heading_line, found.heading
    width = max(place for place, cell in enumerate(cells, 1) if cell)
    row = f"line {line} has {width} cells ({', '.join(map(quantities.quoted, cells[:width][:12]))})"
    if not job.options.columns:
        problem = f"{job.file.label}: no heading row says what the columns hold, and {row}."
        raise AmbiguousError(
            f"{problem} Name each in order, as in {EXAMPLE}, with - for one to ignore.", "columns", ("NAMES",)
        )
    names = [name.strip() for name in _COMMA_OUTSIDE_BRACKETS.split(job.options.columns)]
    if not width <= len(names) <= len(cells):
        raise job.error(f"{row}, but the names are for {len(names)}. Name each, with - for one to ignore.")
    if not is_heading(names, job.options.wind_column):
        raise job.error(f"the columns' names must include a time and a wind, as in {EXAMPLE}.")
    return replace(found, heading=names, first=(line, cells))


def grids(job: Job) -> list[table_finder.Grid]:
    """Each table that begins with what looks like a fix, under the names that the user gave."""
    if not job.file.was_chosen and not job.options.columns:  # A read-me must not hold up the rest with a question.
        return []
    return [_headed(job, found) for found in table_finder.grids(job.file, _is_a_fix)]
