"""Wind units, averaging periods and category scales."""

from dataclasses import dataclass

PER_KNOT = {"kt": 1.0, "km/h": 1.852, "m/s": 1852 / 3600, "mph": 1852 / 1609.344}
MAX_WIND_KT = 200
"""No cyclone has been analysed above 185 kt, so anything beyond this is a mistake."""

# An agency's 10-minute wind over JTWC's 1-minute wind, on shared fixes of 35 kt or more in 2005-2024.
WEST_FACTOR, EAST_FACTOR, OVERALL_FACTOR = 0.88, 0.92, 0.90
LEAST_FACTOR = 0.7
AREA_BORDER_LON = 90


@dataclass(frozen=True)
class Scale:
    name: str
    ten_minute: bool
    categories: dict[str, int]
    """Each category's lower bound in knots, in the scale's own averaging period."""

    def bounds_kt(self, factor: float) -> list[float]:
        """The lower bounds in 1-minute knots. Agencies classify whole knots, so each is half a knot lower."""
        return [(bound - 0.5) / (factor if self.ten_minute else 1) for bound in self.categories.values()]


AUSTRALIA = Scale("Australia and Fiji", True, {"Cat 1": 34, "Cat 2": 48, "Cat 3": 64, "Cat 4": 86, "Cat 5": 108})
SOUTH_WEST_INDIAN = Scale(
    "South-West Indian",
    True,
    {"Depression": 28, "Moderate storm": 34, "Severe storm": 48, "Cyclone": 64, "Intense": 90, "Very intense": 116},
)
SAFFIR_SIMPSON = Scale(
    "Saffir-Simpson", False, {"Storm": 34, "Cat 1": 64, "Cat 2": 83, "Cat 3": 96, "Cat 4": 113, "Cat 5": 137}
)
SCALES = {scale.name: scale for scale in (AUSTRALIA, SOUTH_WEST_INDIAN, SAFFIR_SIMPSON)}


def local_practice(lon: float) -> tuple[Scale, float]:
    """The scale and the 10-minute factor of the area. A longitude of NaN is no particular area."""
    if lon % 360 < AREA_BORDER_LON:
        return SOUTH_WEST_INDIAN, WEST_FACTOR
    return AUSTRALIA, EAST_FACTOR if lon % 360 >= AREA_BORDER_LON else OVERALL_FACTOR
