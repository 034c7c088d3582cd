"""Changes to desk storms as wholes: their names and working tracks, splitting and merging."""

from datetime import datetime

from forecasting.api.desk_keys import key_of
from forecasting.desk import arranging
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.reading.options import ReadOptions
from forecasting.reading.parsing.times import utc
from forecasting.support.user import LOGIN_NAME


def rename(storm: str, name: str, *, author: str = LOGIN_NAME) -> Change:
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
    return arranging.rename(Desk(), key_of(storm), name, author)


def split(
    storm: str, name: str, *, at: str | datetime | None = None, agency: str | None = None, author: str = LOGIN_NAME
) -> Change:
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
    return arranging.split(Desk(), key_of(storm), name, None if at is None else utc(at), agency, author)


def merge(storm: str, into: str, *, options: ReadOptions | None = None, author: str = LOGIN_NAME) -> Change:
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
    return arranging.merge(Desk(), key_of(storm), key_of(into), allow_jump=allow_jump, author=author)


def choose_track(storm: str, agency: str, *, author: str = LOGIN_NAME) -> Change:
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
    return arranging.choose_track(Desk(), key_of(storm), agency, author)
