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
from forecasting.desk.loading import State
from forecasting.reading.formats.base import ReadOptions
from forecasting.reading.formats.times import utc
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
    known = {agency_label(each).lower(): each for each in (*record.reports["agency"].unique(), *record.edits["agency"])}
    if agency.lower() not in known:
        raise InputError(f"There are no fixes by {agency!r}, only by {', '.join(map(agency_label, known.values()))}.")
    return known[agency.lower()]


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
    """Add a fix to the working track, or correct only the values given. The correction stands against later files.

    The wind is in 1-minute knots, unless `options` give a `unit` or `ten_minute`.
    """
    options, given = options or ReadOptions(), {"lat": lat, "lon": lon, "wind": wind}
    if not (parts := [part for part, value in given.items() if value is not None]):
        raise InputError("Give a wind, a latitude or a longitude.")
    lat, lon, wind = (math.nan if value is None else value for value in given.values())
    typed, key = Version(lat, lon, wind, options.unit or "kt", 10 if options.ten_minute else 1), _key(storm)
    allow_jump = options.jumps == "keep"
    return editing.set_fix(
        Desk(), key, utc(at), typed, parts, agency=_agency(key, agency), allow_jump=allow_jump, author=author
    ).change


def set_shear(storm: str, at: Time, shear_kt: float, from_deg: float | None = None, *, author: str = "") -> Change:
    """Give the deep-layer shear at one time, and where it blows from if that is known."""
    return editing.set_shear(Desk(), _key(storm), utc(at), shear_kt, math.nan if from_deg is None else from_deg, author)


def remove(storm: str, at: Time | None = None, *, agency: str | None = None, author: str = "") -> Change:
    """Take a storm off the desk, or with `at` one fix."""
    key = _key(storm)
    if at is None:
        return arranging.remove(Desk(), key, author)
    return editing.set_fix_removed(Desk(), key, utc(at), True, agency=_agency(key, agency), author=author).change


def restore(storm: str, at: Time | None = None, *, agency: str | None = None, author: str = "") -> Change:
    """Bring back a removed storm, or with `at` one removed fix."""
    if at is None:
        return arranging.restore(Desk(), catalogue.on_desk(Desk(), storm, State.REMOVED).key, author)
    key = _key(storm)
    return editing.set_fix_removed(Desk(), key, utc(at), False, agency=_agency(key, agency), author=author).change


def rename(storm: str, name: str, *, author: str = "") -> Change:
    """Give a storm a name, or an ATCF id."""
    return arranging.rename(Desk(), _key(storm), name, author)


def split(storm: str, name: str, *, at: Time | None = None, agency: str | None = None, author: str = "") -> Change:
    """Make a storm called `name` from all that lies from `at` onward, or from one agency's track."""
    return arranging.split(Desk(), _key(storm), name, None if at is None else utc(at), agency, author)


def merge(storm: str, into: str, *, options: ReadOptions | None = None, author: str = "") -> Change:
    """Give all of one storm to another, which keeps its id, name and working track."""
    allow_jump = options is not None and options.jumps == "keep"
    return arranging.merge(Desk(), _key(storm), _key(into), allow_jump=allow_jump, author=author)


def choose_track(storm: str, agency: str, *, author: str = "") -> Change:
    """Make one agency's fixes, or with "own" your own, a storm's working track."""
    return arranging.choose_track(Desk(), _key(storm), agency, author)


def history(storm: str) -> pd.DataFrame:
    """Every version of a storm's fixes, the newest first, with its source and whether it is in force."""
    return versions.history(catalogue.kept(Desk(), _key(storm)).record)


def changes(storm: str | None = None) -> pd.DataFrame:
    """Who did what to one storm or to the whole desk, the newest first."""
    return journal.changes(Desk(), None if storm is None else _key(storm))


def undo(change: int, *, author: str = "") -> Change:
    """Undo the change with this number. Later changes stand."""
    return journal.undo(Desk(), change, author)


def _conflicts(key: int) -> list[Conflict]:
    return catalogue.kept(Desk(), key).conflicts


def conflicts(storm: str | None = None) -> pd.DataFrame:
    """The hand edits that a later file or another person contradicts, on one storm or on all."""
    keys = catalogue.desk_storms(Desk()).query("conflicts > 0")["key"] if storm is None else [_key(storm)]
    rows = [
        vars(each)
        | {
            "parts": " ".join(each.parts),
            "in_force": str(each.standing),
            "edited_by": each.editor,
            "rival": str(each.rival),
        }
        for key in keys
        for each in _conflicts(key)
    ]
    return _CONFLICTS.of(pd.DataFrame(rows)) if rows else _CONFLICTS.empty()


def settle(storm: str, at: Time, *, accept: bool, author: str = "") -> Change:
    """Settle the first conflict over the fix at this time: take the rival's values, or keep those in force."""
    key, time = _key(storm), utc(at)
    if (conflict := next((each for each in _conflicts(key) if each.time == time), None)) is None:
        raise InputError(f"{storm} has no conflict at {iso(time)}.")
    return editing.settle(Desk(), key, conflict, accept=accept, author=author)


def back_up(path: str | Path) -> Path:
    """Copy the desk to a file, or into a folder, while others use it. Gives the file."""
    return backup.back_up(Desk(), Path(path), in_folder=str(path).endswith(("/", os.sep)))


def restore_backup(path: str | Path) -> Path | None:
    """Make a backup the desk. Gives the file in which the desk that it replaces is kept, if there was one."""
    return backup.restore(Desk(), Path(path))
