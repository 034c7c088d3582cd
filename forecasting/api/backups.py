"""Backing the desk up, and restoring it."""

import os
from pathlib import Path

from forecasting.desk import backup
from forecasting.desk.database import Desk


def back_up(path: str | Path) -> Path:
    """Copy the desk to a file, with the office's own places, aids and download addresses. Others can go on working.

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
    """Make a backup the desk, and put back the office's own places, aids and download addresses.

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
