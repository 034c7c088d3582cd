"""Who is running Cyclocast."""

import getpass


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


LOGIN_NAME = _login_name()
"""The author of a change for which no other is named. A container's user may have no name."""
