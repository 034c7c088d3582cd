"""Working on the desk's storms. Each is given by its id, ATCF id or name, and each change can be undone."""

import math
import os
from datetime import datetime
from pathlib import Path

import pandas as pd

from forecasting.desk import arranging, backup, catalogue, editing, journal
from forecasting.desk import history as versions
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.desk.loading import StormState
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.times import utc
from forecasting.support.errors import InputError
from forecasting.support.wording import iso
from forecasting.tracks.conflicts import Conflict, Version
from forecasting.tracks.schema import KEY, TEXT, TIME, Schema
from forecasting.tracks.selection import agency_label

Time = str | datetime
_CONFLICTS = Schema(
    {"storm": KEY, "time": TIME, "agency": TEXT, "cause": KEY, "parts": KEY}
    | {"in_force": KEY, "edited_by": TEXT, "rival": KEY, "rival_source": TEXT}
)


def _key(storm: str) -> int:
    return catalogue.on_desk(Desk(), storm).key


def _agency(key: int, agency: str | None) -> str | None:
    """As the desk spells it."""
    if agency is None:
        return None
    record = catalogue.kept(Desk(), key).record
    agencies = [*record.reports["agency"].unique(), *record.edits["agency"]]
    known = {agency_label(each).lower(): each for each in agencies}
    if agency.lower() not in known:
        raise InputError(f"There are no fixes by {agency!r}, only by {', '.join(map(agency_label, known.values()))}.")
    return known[agency.lower()]


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def set_fix(
    storm: str,
    at: Time,
    *,
    wind: float | None = None,
    lat: float | None = None,
    lon: float | None = None,
    agency: str | None = None,
    options: ReadOptions | None = None,
    author: str = "",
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
    key = _key(storm)
    allow_jump = options.jumps == "keep"
    return editing.set_fix(
        Desk(), key, utc(at), typed, parts, agency=_agency(key, agency), allow_jump=allow_jump, author=author
    ).change


def set_shear(storm: str, at: Time, shear_kt: float, from_deg: float | None = None, *, author: str = "") -> Change:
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
    return editing.set_shear(Desk(), _key(storm), utc(at), shear_kt, _or_nan(from_deg), author)


def remove(storm: str, at: Time | None = None, *, agency: str | None = None, author: str = "") -> Change:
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
    key = _key(storm)
    if at is None:
        return arranging.remove(Desk(), key, author)
    return editing.set_fix_removed(Desk(), key, utc(at), True, agency=_agency(key, agency), author=author).change


def restore(storm: str, at: Time | None = None, *, agency: str | None = None, author: str = "") -> Change:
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
    key = _key(storm)
    return editing.set_fix_removed(Desk(), key, utc(at), False, agency=_agency(key, agency), author=author).change


def rename(storm: str, name: str, *, author: str = "") -> Change:
    """Name a storm. No later file changes the name.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        name: A name, or an ATCF id such as "SH072027".

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.rename("Tessa", "SH072027")
        >>> forecasting.live_storms()["atcf_id"].tolist()
        ['SH072027']
    """
    return arranging.rename(Desk(), _key(storm), name, author)


def split(storm: str, name: str, *, at: Time | None = None, agency: str | None = None, author: str = "") -> Change:
    """Make two storms of one.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        name: What to call the new storm.
        at: The new storm takes everything from this time onward.
        agency: The new storm takes only this agency's fixes.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.split("Tessa", "Uma", at="2027-01-24T18:00Z")
        >>> forecasting.read_tracks(storm="Uma")["wind_kt"].tolist()
        [55.0, 65.0]
    """
    return arranging.split(Desk(), _key(storm), name, None if at is None else utc(at), agency, author)


def merge(storm: str, into: str, *, options: ReadOptions | None = None, author: str = "") -> Change:
    """Make one storm of two.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: The desk storm that is given up, by its id, ATCF id or name.
        into: The one that takes it in, and keeps its own id, name and working track.
        options: With `jumps="keep"`, go ahead though the joined track makes an impossible jump.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> parted = forecasting.split("Tessa", "Uma", at="2027-01-24T18:00Z")
        >>> joined = forecasting.merge("Uma", into="Tessa")
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 50.0, 55.0, 65.0]
    """
    allow_jump = options is not None and options.jumps == "keep"
    return arranging.merge(Desk(), _key(storm), _key(into), allow_jump=allow_jump, author=author)


def choose_track(storm: str, agency: str, *, author: str = "") -> Change:
    """Choose whose fixes a storm is forecast from: its working track.

    `help(forecasting)` describes the other parameters.

    Args:
        storm: A desk storm's id, ATCF id or name.
        agency: Such as "JTWC" or "FMS", or "own" for the fixes that name no agency.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> plan = forecasting.import_files(fixes.assign(agency="JTWC", wind_kt=60), into="Tessa")
        >>> change = forecasting.choose_track("Tessa", "JTWC")
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [60.0, 60.0, 60.0, 60.0, 60.0]
    """
    return arranging.choose_track(Desk(), _key(storm), agency, author)


def history(storm: str) -> pd.DataFrame:
    """List every version of a storm's fixes.

    Args:
        storm: A desk storm's id, ATCF id or name.

    Returns:
        A row for each version, the newest first, with its values as they were given, its source, and whether it is in
        force.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=70)
        >>> forecasting.history("Tessa")[["wind_kt", "status"]].head(2)
           wind_kt                     status
        0     70.0                   in force
        1     65.0  in force but for its wind
    """
    return versions.history(catalogue.kept(Desk(), _key(storm)).record)


def changes(storm: str | None = None) -> pd.DataFrame:
    """List who did what on the desk.

    Args:
        storm: A desk storm's id, ATCF id or name. The default is the whole desk.

    Returns:
        A row for each change, the newest first, with the number that `undo` takes.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=70, author="Mere")
        >>> forecasting.changes("Tessa")[["change", "kind", "author"]]
           change    kind author
        0       2    edit   Mere
        1       1  import
    """
    return journal.changes(Desk(), None if storm is None else _key(storm))


def undo(change: int, *, author: str = "") -> Change:
    """Undo one change. Later changes stand.

    `help(forecasting)` describes the other parameters.

    Args:
        change: Its number, from `changes` or from the function that made it.

    Returns:
        The undoing, which is itself a change.

    Example:
        >>> mistake = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=95)
        >>> undone = forecasting.undo(mistake.number)
        >>> forecasting.read_tracks(storm="Tessa")["wind_kt"].tolist()
        [35.0, 40.0, 50.0, 55.0, 65.0]
    """
    return journal.undo(Desk(), change, author)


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
    keys = catalogue.desk_storms(Desk()).query("conflicts > 0")["key"] if storm is None else [_key(storm)]
    rows = [_conflict_row(conflict) for key in keys for conflict in _conflicts(key)]
    return _CONFLICTS.of(pd.DataFrame(rows)) if rows else _CONFLICTS.empty()


def settle(storm: str, at: Time, *, accept: bool, author: str = "") -> Change:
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
    key = _key(storm)
    time = utc(at)
    at_that_time = [conflict for conflict in _conflicts(key) if conflict.time == time]
    if not at_that_time:
        raise InputError(f"{storm} has no conflict at {iso(time)}.")
    return editing.settle(Desk(), key, at_that_time[0], accept=accept, author=author)


def back_up(path: str | Path) -> Path:
    """Copy the desk to a file. Others can go on working meanwhile.

    Args:
        path: The file to write, or a folder to write one in.

    Returns:
        The file that was written.

    Example:
        >>> forecasting.back_up("monday.sqlite").name
        'monday.sqlite'
    """
    return backup.back_up(Desk(), Path(path), in_folder=str(path).endswith(("/", os.sep)))


def restore_backup(path: str | Path) -> Path | None:
    """Make a backup the desk.

    Args:
        path: A file that `back_up` wrote.

    Returns:
        The file in which the replaced desk is kept, or None if there was no desk.

    Example:
        >>> backup = forecasting.back_up("monday.sqlite")
        >>> change = forecasting.remove("Tessa")
        >>> replaced = forecasting.restore_backup(backup)
        >>> forecasting.live_storms()["storm"].tolist()
        ['Tessa']
    """
    return backup.restore(Desk(), Path(path))
