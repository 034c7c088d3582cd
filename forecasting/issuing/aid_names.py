"""Choosing the name under which an office issues its own forecasts."""

import re

from forecasting.desk import office
from forecasting.desk.database import Desk
from forecasting.guidance import aids
from forecasting.support.errors import InputError
from forecasting.tracks.fixes import JTWC

_FIX_MARKS = ("BEST", "CARQ", "WRNG")
"""In a deck, these stand where an aid's name would, and mark fixes."""


def _is_taken(name: str) -> bool:
    """A regional centre may use its official name, but nobody may take a model's or JTWC's."""
    if name in _FIX_MARKS:
        return True
    known = aids.bundled(name)
    return known is not None and (known.kind != aids.AidKind.OFFICIAL or known.family == JTWC)


def choose(desk: Desk, name: str) -> str:
    """Check a name and keep it for everyone on the desk. Gives it in capitals."""
    name = name.strip().upper()
    if not re.fullmatch(r"[A-Z][A-Z0-9]{3}", name):
        raise InputError(f"{name[:20]!r} cannot be an aid name. Give four letters or digits, the first a letter.")
    if _is_taken(name):
        raise InputError(f"{name} already has a meaning in a-decks. Choose another aid name.")
    office.store_aid_name(desk, name)
    return name
