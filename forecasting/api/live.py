"""The storms that an office is working on now."""

import pandas as pd

from forecasting.api.desk_keys import key_of
from forecasting.desk import live
from forecasting.desk.database import Desk
from forecasting.desk.journal import Change
from forecasting.support.user import LOGIN_NAME


def live_storms() -> pd.DataFrame:
    """The desk's live storms, the newest fix first. It makes no forecast, so it is quick enough to poll.

    A storm is live while it has real-time fixes, has not gone quiet, and is not closed. docs/desk.md gives the rule.

    Returns:
        One row for each storm: `storm` (its id), `name`, `season`, `basin`, `atcf_id`, the working track's `agency`,
        the time of its `last_fix` (UTC), the number of the last `change` to it, and its lasting `key`.

    Example:
        >>> forecasting.live_storms()["storm"].tolist()
        ['Tessa']
    """
    return live.storms(Desk())


def close(storm: str, *, author: str = LOGIN_NAME) -> Change:
    """Take a storm off the board, for everyone. It stays on the desk, and can still be forecast.

    Later fixes leave it closed, unless one has gale force and is stronger than its last fix at the closing.

    Args:
        storm: A desk storm's id, ATCF id or name.
        author: Who closes it, for the journal. The default is your login name.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> change = forecasting.close("Tessa")
        >>> forecasting.live_storms().empty
        True
    """
    return live.close(Desk(), key_of(storm), author)


def reopen(storm: str, *, author: str = LOGIN_NAME) -> Change:
    """Let a closed storm be live again, unless it has gone quiet meanwhile.

    Args:
        storm: A desk storm's id, ATCF id or name.
        author: Who reopens it, for the journal. The default is your login name.

    Returns:
        The change, whose `number` can be given to `undo`.

    Example:
        >>> closed = forecasting.close("Tessa")
        >>> reopened = forecasting.reopen("Tessa")
        >>> forecasting.live_storms()["storm"].tolist()
        ['Tessa']
    """
    return live.reopen(Desk(), key_of(storm), author)
