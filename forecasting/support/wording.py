"""Times, positions and counts, as messages write them."""

import math
from datetime import datetime


def iso(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M}Z"


def position(lat: float, lon: float, *, exact: bool = False) -> str:
    """To a tenth of a degree, or with all the digits that were given."""
    if math.isnan(lat):
        return ""
    south, east = (f"{abs(degrees):.7g}" if exact else f"{abs(degrees):.1f}" for degrees in (lat, lon))
    return f"{south}°{'N' if lat > 0 else 'S'} {east}°{'W' if lon < 0 else 'E'}"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 'es' if thing.endswith('x') else 's'}"
