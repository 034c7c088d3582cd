"""What forecasts, basins and events are called beside their scores."""

from forecasting.bands.spread import RAPID
from forecasting.verification import expected
from forecasting.verification.cases import AID
from forecasting.verification.season_cases import OFFICE

from ..display import METHOD_NAMES, Display

EVIDENCE = {expected.FIXES: "Fixes alone", expected.SHEAR: "With shear", expected.GUIDANCE: "With guidance"}
BASINS = {expected.BOTH_BASINS: "Both basins", "SI": "South Indian", "SP": "South Pacific"}
_FORECASTS = METHOD_NAMES | EVIDENCE | {OFFICE: "Issued"}


def forecast_name(forecast: str) -> str:
    return _FORECASTS.get(forecast, forecast.removeprefix(AID))


def event_name(event: str, display: Display) -> str:
    """An event of `Verification.events`, in the viewer's unit."""
    rises = {f"{rise_kt} kt in {lead_h} h": rise_name(rise_kt, lead_h, display) for rise_kt, lead_h in RAPID}
    return rises.get(event, event.capitalize())


def rise_name(rise_kt: float, lead_h: int, display: Display) -> str:
    return f"{display.text(rise_kt)} {display.unit} in {lead_h} h"
