"""Who changed what on the desk, and undoing a change."""

import pandas as pd

from forecasting.api.desk_keys import key_of
from forecasting.desk import catalogue, journal
from forecasting.desk.database import Desk
from forecasting.desk.history import versions
from forecasting.desk.journal import Change
from forecasting.support.user import LOGIN_NAME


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
    return versions(catalogue.kept(Desk(), key_of(storm)).record)


def changes(storm: str | None = None) -> pd.DataFrame:
    """List who did what on the desk.

    Args:
        storm: A desk storm's id, ATCF id or name. The default is the whole desk.

    Returns:
        A row for each change, the newest first, with the number that `undo` takes.

    Example:
        >>> change = forecasting.set_fix("Tessa", "2027-01-25T00:00Z", wind=70, author="Mere")
        >>> forecasting.changes("Tessa")[["change", "kind", "author"]].head(1)
           change  kind author
        0       2  edit   Mere
    """
    return journal.changes(Desk(), None if storm is None else key_of(storm))


def undo(change: int, *, author: str = LOGIN_NAME) -> Change:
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
    return journal.undo(Desk(), int(change), author)  # SQLite takes a table's NumPy integer for bytes.
