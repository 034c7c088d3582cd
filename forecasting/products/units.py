"""The unit, averaging period and scale in which an export gives its winds."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from forecasting.support.errors import InputError
from forecasting.tracks.units import (
    AUSTRALIA,
    LEAST_FACTOR,
    OVERALL_FACTOR,
    PER_KNOT,
    SAFFIR_SIMPSON,
    SOUTH_WEST_INDIAN,
    Scale,
    local_scale,
)

Unit = Literal["kt", "km/h", "m/s", "mph"]
ScaleName = Literal["area", "australia", "south-west-indian", "saffir-simpson"]
NAMED_SCALES: dict[ScaleName, Scale] = {
    "australia": AUSTRALIA,
    "south-west-indian": SOUTH_WEST_INDIAN,
    "saffir-simpson": SAFFIR_SIMPSON,
}


@dataclass(frozen=True)
class ExportUnits:
    """How an export gives winds. The default is 1-minute knots.

    >>> ExportUnits("km/h", ten_minute=True).column("wind_kt")
    'wind_kmh_10min'
    """

    unit: Unit = "kt"
    ten_minute: bool = False
    scale: ScaleName | None = None
    """Adds categories and their chances to a table. "area", as in a briefing by default, is the local centre's."""
    factor: float | None = None
    """10-minute wind over 1-minute wind, in place of each storm's own."""

    def __post_init__(self) -> None:
        if self.unit not in PER_KNOT:
            raise InputError(f"The unit must be one of {', '.join(PER_KNOT)}, not {self.unit!r}.")
        if self.scale not in (None, "area", *NAMED_SCALES):
            raise InputError(f"The scale must be one of area, {', '.join(NAMED_SCALES)}, not {self.scale!r}.")
        if self.factor is not None and not LEAST_FACTOR <= self.factor <= 1:
            raise InputError(f"The 10-minute factor must be from {LEAST_FACTOR} to 1, not {self.factor}.")

    @property
    def minutes(self) -> int:
        return 10 if self.ten_minute else 1

    @property
    def suffix(self) -> str:
        """What marks a column or a file as being in these units. It is blank for 1-minute knots."""
        return "" if (self.unit, self.minutes) == ("kt", 1) else f"_{self.unit.replace('/', '')}_{self.minutes}min"

    def column(self, name_in_knots: str) -> str:
        return name_in_knots.removesuffix("_kt") + self.suffix if self.suffix else name_in_knots

    def factors(self, fixes: pd.DataFrame) -> np.ndarray:
        return fixes["factor"].to_numpy(float) if self.factor is None else np.full(len(fixes), self.factor)

    def converted(self, wind_kt: Any, factor: Any) -> Any:
        """From 1-minute knots, to two decimals."""
        return np.round(wind_kt * PER_KNOT[self.unit] * (factor if self.ten_minute else 1), 2)

    def of_scores(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of scores with its `_kt` columns in these units.

        A row of one case has its storm's `ten_minute_factor`. A mean is of many storms, and takes the overall factor.
        """
        in_knots = [name for name in table if name.endswith("_kt")]
        if not (self.suffix and in_knots):
            return table
        factor = self.factor or table.get("ten_minute_factor", OVERALL_FACTOR)
        converted = table.assign(**{name: self.converted(table[name], factor) for name in in_knots})
        renamed = converted.rename(columns={name: self.column(name) for name in in_knots})
        return renamed.assign(ten_minute_factor=factor) if self.ten_minute else renamed

    def scale_at(self, lon: float) -> Scale:
        return NAMED_SCALES.get(self.scale or "area") or local_scale(lon)

    def bounds_kt(self, scale: Scale, factor: float, given_unit: str) -> list[float]:
        """A category goes by the exported number if that is in the scale's period, and else by the one given."""
        return scale.bounds_kt(factor, self.unit if self.ten_minute == scale.ten_minute else given_unit)
