"""Work that the first page needs, done while the browser is still loading its scripts."""

from contextlib import suppress

from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.tracks.units import AUSTRALIA, EAST_FACTOR

from .case import Case
from .display import Display
from .parts.storm_list import FAMOUS
from .stepping.frames import Reel
from .storm import Storm
from .views import forecast  # noqa: F401


def run() -> None:
    with suppress(InputError):  # The page itself will say what is wrong.
        case = Case(Storm.of(catalogue.bundled_tracks(Desk(), FAMOUS)), 0)
        Reel(case, Display("kt", False, AUSTRALIA, EAST_FACTOR)).frame(case.row)
