"""What the board shows of the live storms, worked out once for all viewers and kept until a storm changes."""

from weakref import WeakKeyDictionary

from forecasting.api import glance
from forecasting.api.glance import Glance, Threat, Unforecast
from forecasting.desk.database import Desk
from forecasting.desk.loading import Entry

_glances: dict[Entry, Glance | Unforecast] = {}
_threats: WeakKeyDictionary[Glance, tuple[str, Threat]] = WeakKeyDictionary()
"""Each storm's threat, after the office's places as they stood when it was worked out."""


def glances(entries: list[Entry]) -> list[Glance | Unforecast]:
    """Those of other storms, or of these before they changed, are forgotten."""
    wanted = {entry: _glances.get(entry) or glance.glance(Desk(), entry) for entry in entries}
    for entry in set(_glances) - set(wanted):
        _glances.pop(entry, None)
    _glances.update(wanted)
    return list(wanted.values())


def known_threat(storm: Glance | Unforecast, own_places: str) -> Threat | None:
    """None while it is still to be worked out."""
    if isinstance(storm, Unforecast):
        return Threat()
    places_then, threat = _threats.get(storm, (None, None))
    return threat if places_then == own_places else None


def work_out_threat(storm: Glance | Unforecast, own_places: str) -> None:
    if isinstance(storm, Glance) and known_threat(storm, own_places) is None:
        _threats[storm] = own_places, glance.threat(storm)
