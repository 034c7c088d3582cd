"""Work that the first page needs, done while the browser is still loading its scripts."""

from contextlib import suppress

from forecasting.support.errors import InputError
from forecasting.tracks.units import AUSTRALIA

from .display import Display
from .parts.choosing import picker
from .parts.choosing.storm_list import FAMOUS
from .snapshots.case import Case
from .stepping.frames import Reel
from .views import forecast  # noqa: F401


def run() -> None:
    with suppress(InputError):  # The page itself will say what is wrong.
        storm = picker.bundled(FAMOUS)
        display = Display("kt", False, AUSTRALIA, storm.factor)
        Reel(Case(storm, storm.opening_row), display).frame(storm.opening_row)
