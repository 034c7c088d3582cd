"""What a forecaster says of a storm's future, kept as it was given."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from forecasting.predictors.inputs import USUAL_LEADS_H
from forecasting.reading.parsing import quantities
from forecasting.support.errors import InputError
from forecasting.support.wording import position
from forecasting.tracks.fixes import wrap
from forecasting.tracks.units import PER_KNOT, to_knots

WARNING_LEADS_H = USUAL_LEADS_H[1:]
EXTRAPOLATED = "extrapolated"
FURTHEST_SOUTH = -70


def _check_lead(lead_h: int) -> None:
    if lead_h not in WARNING_LEADS_H:
        raise InputError(f"{lead_h!r} is not a warning lead. Choose from {', '.join(map(str, WARNING_LEADS_H))} h.")


@dataclass(frozen=True)
class Wind:
    lead_h: int
    value: float
    unit: str = "kt"
    minutes: int = 1

    @staticmethod
    def read(lead_h: int, typed: str | float, unit: str, minutes: int) -> "Wind":
        _check_lead(lead_h)
        if unit not in PER_KNOT:
            raise InputError(f"There is no unit {unit!r}. Choose from {', '.join(PER_KNOT)}.")
        try:
            value = quantities.number(str(typed))
        except ValueError:
            value = math.nan
        if math.isnan(value):
            raise InputError(
                f"The wind at {lead_h} h, {quantities.quoted(str(typed))}, is not a number. Give it in {unit}."
            )
        return Wind(int(lead_h), value, unit, minutes)

    def knots(self, factor: float) -> float:
        """In 1-minute knots, for a storm whose 10-minute wind is `factor` times its 1-minute wind."""
        return float(to_knots(self.value, self.unit, self.minutes, factor))

    def __str__(self) -> str:
        return f"{self.value:g} {self.unit} ({self.minutes}-min) at {self.lead_h} h"


@dataclass(frozen=True)
class Position:
    lead_h: int
    lat: float
    lon: float

    @staticmethod
    def read(lead_h: int, typed_lat: str | float, typed_lon: str | float) -> "Position":
        """As people type them: 17.5S, 178.2W, 181.8. A latitude with no sign is southern."""
        _check_lead(lead_h)
        try:
            lat, lon = quantities.latitude(str(typed_lat), unsigned=-1), quantities.longitude(str(typed_lon))
        except ValueError as error:
            raise InputError(f"At {lead_h} h, {error}. Write it as 17.5S, 178.2W or 181.8.") from None
        if math.isnan(lat + lon):
            raise InputError(
                f"The position at {lead_h} h needs both a latitude and a longitude. Give both, or neither."
            )
        if not FURTHEST_SOUTH <= lat <= 0:
            raise InputError(f"The latitude at {lead_h} h must be from 0 to {-FURTHEST_SOUTH}°S. Write it as 17.5S.")
        if not -180 <= lon <= 360:
            raise InputError(f"The longitude at {lead_h} h is not on the globe. Write it as 178.2W or 181.8.")
        return Position(int(lead_h), lat, round(float(wrap(lon)), 6))

    def __str__(self) -> str:
        return f"{position(self.lat, self.lon, exact=True)} at {self.lead_h} h"


def _by_lead(items: Iterable[Any]) -> tuple[Any, ...]:
    """In order of lead. Of two at one lead, the later stands."""
    at_lead = {item.lead_h: item for item in items}
    return tuple(at_lead[lead_h] for lead_h in sorted(at_lead))


@dataclass(frozen=True)
class Judgement:
    winds: tuple[Wind, ...] = ()
    track: str = ""
    """An aid's name or `EXTRAPOLATED`. If blank, the track is the one that the model would follow."""
    positions: tuple[Position, ...] = ()
    """The track is bent to pass through these."""

    def over(self, other: "Judgement") -> "Judgement":
        """This, with what `other` says wherever this says nothing."""
        winds, positions = _by_lead(other.winds + self.winds), _by_lead(other.positions + self.positions)
        return Judgement(winds, self.track or other.track, positions)

    def __str__(self) -> str:
        track = [f"the {self.track} track"] if self.track else []
        return ", ".join(map(str, (*self.winds, *track, *self.positions))) or "no change to the model's forecast"

    def encoded(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def decoded(stored: dict[str, Any]) -> "Judgement":
        winds = tuple(Wind(**each) for each in stored["winds"])
        return Judgement(winds, stored["track"], tuple(Position(**each) for each in stored["positions"]))
