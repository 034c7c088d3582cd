"""The name under which an office issues its own forecasts."""

import re

from forecasting.desk.database import Desk
from forecasting.guidance import aids
from forecasting.support.errors import InputError
from forecasting.tracks.fixes import JTWC

_RESERVED = ("BEST", "CARQ", "WRNG")
"""In a deck, these mark fixes."""
_CURRENT = "SELECT value FROM settings WHERE setting = 'aid name'"


def aid_name(desk: Desk) -> str:
    """Blank until the office has chosen one."""
    with desk.reading() as db:
        return next((name for [name] in db.execute(_CURRENT)), "")


def aid_names(desk: Desk) -> list[str]:
    """The present name, and each under which a forecast was issued."""
    with desk.reading() as db:
        return [name for [name] in db.execute(f"{_CURRENT} UNION SELECT method FROM ledger WHERE own")]


def checked(name: str) -> str:
    """In capitals. A regional centre may use its official name, but nobody may take a model's or JTWC's."""
    name = name.strip().upper()
    if not re.fullmatch(r"[A-Z][A-Z0-9]{3}", name):
        raise InputError(f"{name[:20]!r} cannot be an aid name. Give four letters or digits, the first a letter.")
    known = aids.bundled(name)
    if name in _RESERVED or (known and (known.kind != aids.AidKind.OFFICIAL or known.family == JTWC)):
        raise InputError(f"{name} already has a meaning in a-decks. Choose another aid name.")
    return name


def set_aid_name(desk: Desk, name: str) -> str:
    """For everyone on the desk. Forecasts that were issued keep the name that they had."""
    name = checked(name)
    with desk.writing() as db:
        db.execute("INSERT OR REPLACE INTO settings VALUES ('aid name', ?)", (name,))
    return name
