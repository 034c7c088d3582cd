"""Wind units, averaging periods and category scales."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forecasting.tracks import groups
from forecasting.tracks.fixes import BOM, FMS, MFR

PER_KNOT = {"kt": 1.0, "km/h": 1.852, "m/s": 1852 / 3600, "mph": 1852 / 1609.344}
MAX_WIND_KT = 200
"""No cyclone has been analysed above 185 kt, so anything beyond this is a mistake."""
MAX_SHEAR_KT = 120
ESTIMATE_ERROR = 0.7
"""The scatter of a wind that is estimated on the day, over the square root of that wind in knots."""

# An agency's 10-minute wind over JTWC's 1-minute wind, on shared fixes of 35 kt or more in 2005-2024.
WEST_FACTOR, EAST_FACTOR, OVERALL_FACTOR = 0.88, 0.92, 0.90
LEAST_FACTOR = 0.7
AREA_BORDER_LON = 90
_WESTERN_AGENCIES, _EASTERN_AGENCIES = (MFR,), (BOM, FMS, "MetService")
_HALF = 0.52
"""A half rounds up, even one that has lost a little on its way to 1-minute knots and back."""


def to_knots(wind: Any, unit: Any, minutes: Any, factor: Any) -> Any:
    """Winds as given, in 1-minute knots. Each argument is one value or a column."""
    if isinstance(unit, pd.Series):
        codes, names = groups.coded(unit)
        per_knot = pd.Series(np.array([PER_KNOT.get(name, np.nan) for name in names])[codes], unit.index)
    else:
        per_knot = PER_KNOT[unit]
    return wind / per_knot / np.where(minutes == 10, factor, 1)


def whole(wind: Any) -> Any:
    """The whole number that is shown, and that agencies classify."""
    return np.floor(wind + _HALF)


def usual_factor(lon: Any, agency: Any = "") -> Any:
    """The 10-minute factor of an agency that uses such winds, or else of the area in which a track begins."""
    agency = np.asarray(agency, str)
    cases = [
        (np.isin(agency, _WESTERN_AGENCIES), WEST_FACTOR),
        (np.isin(agency, _EASTERN_AGENCIES), EAST_FACTOR),
        (np.asarray(lon % 360 < AREA_BORDER_LON), WEST_FACTOR),
        (np.asarray(lon % 360 >= AREA_BORDER_LON), EAST_FACTOR),
    ]
    return np.select([applies for applies, _ in cases], [factor for _, factor in cases], OVERALL_FACTOR)


@dataclass(frozen=True, eq=False)
class Scale:
    name: str
    ten_minute: bool
    categories: tuple[str, ...]
    published: dict[str, tuple[int, ...]]
    """The categories' lower bounds, in each unit in which the agency publishes them."""

    def bounds_kt(self, factor: float, unit: str = "kt") -> list[float]:
        """The lower bounds in 1-minute knots, for a wind that is read in `unit`.

        The published bounds are round numbers and not exact conversions: 199 km/h is Category 4 in Australia, though
        it is nearly 108 kt. A unit that has none is classified in whole knots.
        """
        unit = unit if unit in self.published else "kt"
        per_knot = PER_KNOT[unit] * (factor if self.ten_minute else 1)
        return [(bound - _HALF) / per_knot for bound in self.published[unit]]


AUSTRALIA = Scale(
    "Australia and Fiji",
    True,
    ("Cat 1", "Cat 2", "Cat 3", "Cat 4", "Cat 5"),
    {"kt": (34, 48, 64, 86, 108), "km/h": (63, 89, 118, 160, 200)},
)
SOUTH_WEST_INDIAN = Scale(
    "South-West Indian",
    True,
    ("Depression", "Moderate storm", "Severe storm", "Cyclone", "Intense", "Very intense"),
    {"kt": (28, 34, 48, 64, 90, 116), "km/h": (51, 63, 89, 118, 166, 213)},
)
SAFFIR_SIMPSON = Scale(
    "Saffir-Simpson",
    False,
    ("Storm", "Cat 1", "Cat 2", "Cat 3", "Cat 4", "Cat 5"),
    {"kt": (34, 64, 83, 96, 113, 137), "km/h": (63, 119, 154, 178, 209, 252), "mph": (39, 74, 96, 111, 130, 157)},
)
SCALES = {scale.name: scale for scale in (AUSTRALIA, SOUTH_WEST_INDIAN, SAFFIR_SIMPSON)}


def local_scale(lon: float) -> Scale:
    """The scale of the centre that warns for this longitude."""
    return SOUTH_WEST_INDIAN if lon % 360 < AREA_BORDER_LON else AUSTRALIA
