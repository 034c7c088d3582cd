"""What the board shows of the live storms, worked out once for all viewers and kept until a storm changes."""

from weakref import WeakKeyDictionary

from forecasting.api import storm_summary
from forecasting.api.storm_summary import StormSummary, ThreatenedPlace, Unforecast
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry

_glances: dict[Entry, StormSummary | Unforecast] = {}
_threats: WeakKeyDictionary[StormSummary, tuple[str, ThreatenedPlace]] = WeakKeyDictionary()
"""Each storm's threat, after the office's places as they stood when it was worked out."""


def glances(entries: list[Entry]) -> list[StormSummary | Unforecast]:
    """Those of other storms, or of these before they changed, are forgotten."""
    wanted = {entry: _glances.get(entry) or storm_summary.glance(Desk(), entry) for entry in entries}
    for entry in set(_glances) - set(wanted):
        _glances.pop(entry, None)
    _glances.update(wanted)
    return list(wanted.values())


def known_threat(storm: StormSummary | Unforecast, own_places: str) -> ThreatenedPlace | None:
    """None while it is still to be worked out."""
    if isinstance(storm, Unforecast):
        return ThreatenedPlace()
    places_then, threat = _threats.get(storm, (None, None))
    return threat if places_then == own_places else None


def work_out_threat(storm: StormSummary | Unforecast, own_places: str) -> None:
    if isinstance(storm, StormSummary) and known_threat(storm, own_places) is None:
        _threats[storm] = own_places, storm_summary.threat(storm)
