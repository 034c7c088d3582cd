"""Work that the first page needs, done while the browser is still loading Streamlit's own scripts."""

from contextlib import suppress

from forecasting.desk import catalogue
from forecasting.desk.database import Desk
from forecasting.errors import InputError
from forecasting.tracks.units import AUSTRALIA, EAST_FACTOR

from . import markup, threat_markup
from .case import Case
from .display import Display
from .figures.forecast_map import forecast_map
from .figures.intensity import intensity_chart
from .parts.storm_list import FAMOUS
from .storm import Storm
from .threats import threats_of
from .views import forecast  # noqa: F401


def run() -> None:
    with suppress(InputError):  # The page itself will say what is wrong.
        case = Case(Storm.of(catalogue.bundled_tracks(Desk(), FAMOUS)), 0)
        display = Display("kt", False, AUSTRALIA, EAST_FACTOR)
        markup.details(case, display)
        intensity_chart(case, display).to_json()
        if threats := threats_of(case.forecast):
            threat_markup.summary(threats, display)
            forecast_map(case, threats, display)
