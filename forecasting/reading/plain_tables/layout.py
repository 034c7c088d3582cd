"""Which column of a plain table holds what, and in which units."""

import re
from itertools import zip_longest
from typing import NamedTuple

from forecasting.reading.parsing import table_finder, times
from forecasting.reading.parsing.jobs import Job
from forecasting.reading.plain_tables import headings
from forecasting.support.errors import AmbiguousError
from forecasting.tracks.notes import Code

Roles = dict[str, list[int]]

_OPTIONAL = ("storm", "name", "atcf_id", "base_time", "lead", "kind", "aid", "agency", "member", "shear", "shear_from")
_LOCAL_ZONE = r"(?i:LOCALE?|LT|[A-Z]{1,2}[SD]T)|(?!INIT)[A-Z]{2,3}T"
"""A word for a zone whose offset is not known, such as Tonga's TOT."""


class Layout(NamedTuple):
    places: dict[str, int]
    """The column of the wind and of each optional role; -1 where the table has none."""
    time_places: list[int]
    units_line: int
    """The line of a row of units under the heading, or 0."""
    unit: str | None
    ten_minute: bool
    says_period: bool
    utc_offset_h: float
    lat_sign: int
    lon_sign: int
    lon_first: bool
    """Where both are in one cell."""
    shear_unit: str
    times_are_starts: bool | None
    """Whether a time beside a lead is the forecast's start, and not its valid time. None if no heading says."""
    lead_unit_h: int
    radii: dict[str, tuple[int, float]]
    """For each field of `radii.COLUMNS` that is given, its column and how many of its unit make a nautical mile."""


def _time_columns(roles: Roles) -> list[int]:
    for parts in (
        ["datetime"],
        ["date", "time"],
        ["date", "hour"],
        ["year", "month", "day", "hour", "minute"],
        ["year", "month", "day", "hour"],
        ["year", "month", "day", "time"],
        ["day", "time"],
        ["time"],
        ["date"],
    ):
        if all(part in roles for part in parts):
            return [roles[part][0] for part in parts]
    return roles.get("base_time", [])[:1] if "lead" in roles else []


def is_heading(cells: list[str], wind_column: str | None) -> bool:
    roles = headings.roles(cells)
    has_wind = "wind" in roles or any(cell.strip() == wind_column for cell in cells)
    return len(cells) > 1 and has_wind and bool(_time_columns(roles))


def _wind_column(job: Job, heading: list[str], titles: list[str], roles: Roles) -> int:
    if job.options.wind_column in heading:
        return heading.index(job.options.wind_column)
    columns = roles["wind"]
    # Of one wind in several units, knots need no converting; "Intensity" beside a wind is a category.
    columns = [c for c in columns if headings.unit(titles[c]) == "kt"] or columns
    columns = [c for c in columns if "intensit" not in heading[c].lower()] or columns
    if len(columns) > 1:
        names = tuple(heading[column] for column in columns)
        raise AmbiguousError(f"{job.file.label}: more than one column could be the wind.", "wind_column", names)
    return columns[0]


def _utc_offset_h(job: Job, title: str) -> float:
    if match := times.OFFSET.search(re.sub("[−–]", "-", title)):
        sign, hours, minutes = match.groups()
        size_h = int(hours) + int(minutes or 0) / 60
        return -size_h if sign == "-" else size_h
    words = re.findall(r"[A-Za-z]+", title)
    if zones := [times.ZONES_H[word] for word in map(str.upper, words) if word in times.ZONES_H]:
        return zones[0]
    if job.options.utc_offset is None and any(re.fullmatch(_LOCAL_ZONE, word) for word in words):
        raise AmbiguousError(f"{job.file.label}: the times under '{title}' are local.", "utc_offset", ("HOURS",))
    return job.options.utc_offset or 0


def _unit_in_titles(job: Job, about_wind: str) -> str | None:
    """A title may also give the unit of the gusts or of the motion. The user must then say which is the wind's."""
    named = headings.units(about_wind)
    if len(named) > 1 and not job.options.unit:
        problem = f"{job.file.label}: the title names more than one unit, so which is the wind's?"
        raise AmbiguousError(problem, "unit", tuple(named))
    return named[0] if len(named) == 1 else None


def _shear_unit(job: Job, title: str, wind_unit: str | None) -> str:
    if unit := headings.unit(title):
        return unit
    if wind_unit not in (None, "kt"):
        raise job.error(
            f"the winds are in {wind_unit}, but '{title}' names no unit. Head it 'shear_kt' or 'shear (m/s)'."
        )
    return "kt"


def _radii(job: Job, titles: list[str], roles: Roles, wind_unit: str | None) -> dict[str, tuple[int, float]]:
    found: dict[str, tuple[int, float]] = {}
    # A quadrant's own column comes last, and so replaces one that is for all four.
    for place in sorted(roles.get("radius", []), key=lambda place: -len(headings.radius_fields(titles[place]))):
        fields, per_nm = headings.radius_fields(titles[place]), headings.per_nautical_mile(titles[place])
        if fields and not per_nm:
            if wind_unit not in (None, "kt"):
                job.note(Code.BAD_LINE, f"the column '{titles[place]}', which names no unit. Add (km) or (nm) to it")
                continue
            job.note(Code.KNOTS, "wind radii are in nautical miles, where their heading names no unit")
        found |= dict.fromkeys(fields, (place, per_nm or 1))
    return found


def _position_places(job: Job, roles: Roles) -> dict[str, int]:
    if "lat" in roles and "lon" in roles:
        return {"lat": roles["lat"][0], "lon": roles["lon"][0]}
    if "position" in roles:
        return {"position": roles["position"][0]}
    if "lat" in roles or "lon" in roles:
        raise job.error("the table has only one of latitude and longitude. Head them 'lat' and 'lon'.")
    job.note(Code.NO_POSITIONS, "there are no positions, as no columns are headed 'lat' and 'lon'")
    return {}


def _times_are_starts(titles: list[str], time: list[int], roles: Roles) -> bool | None:
    if time == roles.get("base_time", [])[:1]:
        return True
    return False if "valid" in titles[time[0]].lower() else None


def _said_above(table: table_finder.Grid, about: str) -> str:
    """A title such as "Winds in km/h" or "All times FJT" speaks for its column."""
    return "".join(f" {cell}" for cells in table.above for cell in cells if re.search(about, cell, re.IGNORECASE))


def _units_row(table: table_finder.Grid) -> table_finder.Line:
    _, cells = table.first
    is_units = not re.search(r"\d{3}|\d[/.:]", "".join(cells)) and any(map(headings.unit, cells))
    return table.first if is_units else table_finder.NO_LINE


def layout(job: Job, table: table_finder.Grid) -> Layout:
    units_line, units_row = _units_row(table)
    roles = headings.roles(table.heading)
    titles = [" ".join(parts).strip() for parts in zip_longest(table.heading, units_row, fillvalue="")]
    time = _time_columns(roles)
    wind = _wind_column(job, table.heading, titles, roles)
    places = {"wind": wind, "lat": -1, "lon": -1, "position": -1} | _position_places(job, roles)
    places |= {role: roles.get(role, [-1])[0] for role in _OPTIONAL}
    title = {role: titles[place] if place >= 0 else "" for role, place in places.items()}
    about_wind = _said_above(table, r"wind|vent\b|unit")
    about_time = " ".join(titles[column] for column in time) + _said_above(table, r"times\b|time zone|heures")
    minutes = headings.averaging_minutes(titles[wind]) or headings.averaging_minutes(about_wind)
    unit = headings.unit(titles[wind]) or _unit_in_titles(job, about_wind) or job.options.unit
    lat_sign, lon_sign = headings.hemisphere_signs(title["lat"] or title["position"], title["lon"] or title["position"])
    return Layout(
        places,
        time,
        units_line,
        unit=unit,
        ten_minute=minutes == 10 if minutes else job.options.ten_minute,
        says_period=minutes is not None,
        utc_offset_h=_utc_offset_h(job, about_time),
        lat_sign=-1 if job.options.south else lat_sign,
        lon_sign=lon_sign,
        lon_first=bool(re.search(r"(?i)(lon|lng).*lat", title["position"])),
        shear_unit=_shear_unit(job, title["shear"], unit) if "shear" in roles else "kt",
        times_are_starts=_times_are_starts(titles, time, roles),
        lead_unit_h=24 if re.search(r"(?i)day|jour|\(d\)", title["lead"]) else 1,
        radii=_radii(job, titles, roles, unit),
    )
