"""Changing one fix or one storm. Every change can be undone."""

import math
import sqlite3
from datetime import datetime

import pandas as pd

from forecasting.desk import revisions
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.tracks import fixes as tracks
from forecasting.tracks.cleaning import check_fix
from forecasting.tracks.readers.times import utc
from forecasting.wording import iso


def _not_on_desk(storm: str) -> InputError:
    return InputError(f"There is no storm {storm!r} on the desk. Bundled storms cannot be changed.")


def _agency(db: sqlite3.Connection, storm: str) -> str:
    found = db.execute("SELECT agency FROM storms WHERE storm = ? AND NOT removed", (storm,)).fetchone()
    if found is None:
        raise _not_on_desk(storm)
    return found[0] or ""


def _revisions_of(earlier: pd.DataFrame, time: pd.Timestamp, agency: str) -> pd.DataFrame:
    return earlier[earlier["base_time"].isna() & (earlier["time"] == time) & (earlier["source"] == agency)]


def set_fix(
    desk: Desk,
    storm: str,
    time: str | datetime,
    wind_kt: float,
    lat: float = math.nan,
    lon: float = math.nan,
    *,
    agency: str | None = None,
    author: str = "",
) -> None:
    """Add a fix to a desk storm's track, or correct one."""
    fix = pd.DataFrame({"storm": [storm], "time": [utc(time)], "wind_kt": wind_kt, "lat": lat, "lon": lon})
    fix = check_fix(tracks.table(fix))
    with desk.writing() as db:
        shown, earlier = _agency(db, storm), revisions.history(db, [storm])
        agency = shown if agency is None else agency
        # A correction to a reanalysed fix is still reanalysis; a new fix never is.
        final = _revisions_of(earlier, utc(time), agency)["final"].any()
        revisions.append(db, fix.assign(source=agency, final=final), earlier, author)


def set_fix_removed(
    desk: Desk, storm: str, time: str | datetime, removed: bool, *, agency: str | None = None, author: str = ""
) -> None:
    """Remove a fix, or bring a removed one back."""
    with desk.writing() as db:
        shown, earlier = _agency(db, storm), revisions.history(db, [storm])
        last = _revisions_of(earlier, utc(time), shown if agency is None else agency).tail(1)
        if last.empty:
            raise InputError(f"{storm} has no fix at {iso(utc(time))}.")
        revisions.append(db, last[last["removed"] != removed], earlier, author, removed)
        if db.execute("SELECT start IS NULL FROM storms WHERE storm = ?", (storm,)).fetchone()[0]:
            raise InputError(f"That is the only fix of {storm}. Remove the storm instead.")


def set_storm_removed(desk: Desk, storm: str, removed: bool) -> None:
    """Take a storm off the desk, or bring it back with all its revisions and issued forecasts."""
    with desk.writing() as db:
        if not db.execute("UPDATE storms SET removed = ? WHERE storm = ?", (removed, storm)).rowcount:
            raise _not_on_desk(storm)


def history(desk: Desk, storm: str) -> pd.DataFrame:
    """Every revision of a storm's observed fixes, the newest first."""
    with desk.reading() as db:
        rows = tracks.observed(revisions.history(db, [storm])).rename(columns={"source": "agency"})
    return rows[["time", "lat", "lon", "wind_kt", "agency", "removed", "author", "saved_at"]][::-1].reset_index(
        drop=True
    )
