"""Times, positions, counts and chances, as messages write them."""

import math
from datetime import datetime


def iso(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M}Z"


def position(lat: float, lon: float, *, exact: bool = False) -> str:
    """To a tenth of a degree, or with all the digits that were given."""
    if math.isnan(lat):
        return ""
    digits = ".7g" if exact else ".1f"
    north_or_south = "N" if lat > 0 else "S"
    east_or_west = "W" if lon < 0 else "E"
    return f"{abs(lat):{digits}}°{north_or_south} {abs(lon):{digits}}°{east_or_west}"


def count(number: int, thing: str) -> str:
    """Such as "1 fix" or "1,200 points"."""
    plural = f"{thing}es" if thing.endswith("x") else f"{thing}s"
    return f"{number:,} {thing if number == 1 else plural}"


def percent(chance: float) -> str:
    """Never a flat 0% or 100%, which no statistical model has earned."""
    if chance <= 0.005:
        return "<1%"
    return ">99%" if chance >= 0.995 else f"{chance:.0%}"
