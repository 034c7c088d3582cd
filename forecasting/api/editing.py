"""Typing, correcting and removing what the desk holds of a storm, and settling conflicts over its fixes."""

import math
from datetime import datetime

import pandas as pd

from forecasting.api.desk_keys import key_of
from forecasting.desk import arranging, catalogue, editing
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.desk.loading import StormState
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.times import utc
from forecasting.support.errors import InputError
from forecasting.support.user import LOGIN_NAME
from forecasting.support.wording import iso
from forecasting.tracks.conflicts import Conflict, Version
from forecasting.tracks.record import WORKING_TRACK
from forecasting.tracks.schema import KEY, TEXT, TIME, Schema
from forecasting.tracks.selection import agency_label

_CONFLICTS = Schema(
    {"storm": KEY, "time": TIME, "agency": TEXT, "cause": KEY, "parts": KEY}
    | {"in_force": KEY, "edited_by": TEXT, "rival": KEY, "rival_source": TEXT}
)


def _agency(key: int, agency: str | None) -> str | None:
    """As the desk spells it."""
    if agency is None:
        return None
    record = catalogue.kept(Desk(), key).record
    agencies = [*record.reports["agency"].unique(), *record.edits["agency"]]
    known = {agency_label(each).lower(): each for each in agencies if each != WORKING_TRACK}
    if agency.lower() not in known:
        raise InputError(f"There are no fixes by {agency!r}, only by {', '.join(map(agency_label, known.values()))}.")
    return known[agency.lower()]


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def set_fix(
    storm: str,
    at: str | datetime,
    *,
    wind: float | None = None,
    lat: float | None = None,
    lon: float | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    author: str = LOGIN_NAME,
) -> Change:
    """Add a fix to a desk storm, or correct only the values given. The correction stands against later files.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        at: The fix's time, such as "2027-01-24T06:00Z".
        wind: In 1-minute knots, unless `options` give a `unit` or `ten_minute`.
        lat: Degrees north, so negative in the south.
        lon: Degrees east.
        options: The wind's units, and `jumps="keep"` to accept a position that the storm cannot have reached.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T06:00Z", wind=70, lat=-15.5, lon=170.0)
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 50.0, 55.0, 65.0, 70.0]
    """
    options = options or ReadOptions()
    given = {"lat": lat, "lon": lon, "wind": wind}
    parts = [part for part, value in given.items() if value is not None]
    if not parts:
        raise InputError("Give a wind, a latitude or a longitude.")
    minutes = 10 if options.ten_minute else 1
    typed = Version(_or_nan(lat), _or_nan(lon), _or_nan(wind), options.unit or "kt", minutes)
    key = key_of(storm)
    allow_jump = options.jumps == "keep"
    return editing.set_fix(
        Desk(), key, utc(at), typed, parts, agency=_agency(key, agency), allow_jump=allow_jump, author=author
    ).change


def set_shear(
    storm: str, at: str | datetime, shear_kt: float, from_deg: float | None = None, *, author: str = LOGIN_NAME
) -> Change:
    """Save the deep-layer shear at one time, for the forecasts from then to use.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        at: The time at which the shear holds.
        shear_kt: Its size, in knots.
        from_deg: Where it blows from, in degrees clockwise from north, if that is known.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.set_shear("Tessa", "2027-01-25T00:00Z", 25, from_deg=300)
        >>> forecasting.read_tracks(storm="Tessa")["shear_kt"].dropna().tolist()
        [25.0]
    """
    return editing.set_shear(Desk(), key_of(storm), utc(at), shear_kt, _or_nan(from_deg), author)


def remove(
    storm: str, at: str | datetime | None = None, *, agency: str | None = None, author: str = LOGIN_NAME
) -> Change:
    """Take a storm off the desk, or only one of its fixes.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        at: The time of the one fix to remove.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.remove("Tessa", "2027-01-24T12:00Z")
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 55.0, 65.0]
    """
    key = key_of(storm)
    if at is None and agency is not None:
        raise InputError("Give the time of that agency's fix. To remove its whole track, split that off first.")
    if at is None:
        return arranging.remove(Desk(), key, author)
    return editing.set_fix_removed(Desk(), key, utc(at), True, agency=_agency(key, agency), author=author).change


def restore(
    storm: str, at: str | datetime | None = None, *, agency: str | None = None, author: str = LOGIN_NAME
) -> Change:
    """Bring back a removed storm, or one removed fix.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        at: The time of the one fix to bring back.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> removed = forecasting.remove("Tessa")
        >>> restored = forecasting.restore("Tessa")
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 50.0, 55.0, 65.0]
    """
    if at is None:
        return arranging.restore(Desk(), catalogue.on_desk(Desk(), storm, StormState.REMOVED).key, author)
    key = key_of(storm)
    return editing.set_fix_removed(Desk(), key, utc(at), False, agency=_agency(key, agency), author=author).change


def _conflicts(key: int) -> list[Conflict]:
    return catalogue.kept(Desk(), key).conflicts


def _conflict_row(conflict: Conflict) -> dict[str, object]:
    in_words = {
        "parts": " ".join(conflict.parts),
        "in_force": str(conflict.standing),
        "edited_by": conflict.editor,
        "rival": str(conflict.rival),
    }
    return vars(conflict) | in_words


def conflicts(storm: str | None = None) -> pd.DataFrame:
    """List the hand edits that a later file or another person contradicts.

    Args:
        storm: A desk storm's id, ATCF id or name. The default is every storm.

    Returns:
        A row for each conflict: the fix's `storm` and `time`, the `parts` in dispute, the values `in_force`, and the
        `rival` values with their source.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=70)
        >>> plan = forecasting.import_files(fixes.assign(wind_kt=[35, 40, 50, 55, 75]))
        >>> forecasting.conflicts()[["storm", "time", "parts"]]
           storm                      time parts
        0  Tessa 2027-01-25 00:00:00+00:00  wind
    """
    keys = catalogue.desk_storms(Desk()).query("conflicts > 0")["key"] if storm is None else [key_of(storm)]
    rows = [_conflict_row(conflict) for key in keys for conflict in _conflicts(key)]
    return _CONFLICTS.of(pd.DataFrame(rows)) if rows else _CONFLICTS.empty()


def settle(storm: str, at: str | datetime, *, accept: bool, author: str = LOGIN_NAME) -> Change:
    """Settle the first conflict over one fix.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        at: The fix's time.
        accept: True takes the rival's values, and False keeps those in force.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=70)
        >>> plan = forecasting.import_files(fixes.assign(wind_kt=[35, 40, 50, 55, 75]))
        >>> settled = forecasting.settle("Tessa", "2027-01-25T00:00Z", accept=True)
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 50.0, 55.0, 75.0]
    """
    key = key_of(storm)
    time = utc(at)
    at_that_time = [conflict for conflict in _conflicts(key) if conflict.time == time]
    if not at_that_time:
        raise InputError(f"{storm} has no conflict at {iso(time)}.")
    return editing.settle(Desk(), key, at_that_time[0], accept=accept, author=author)
