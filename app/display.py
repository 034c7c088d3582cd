"""How winds, chances, times and names are shown."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from forecasting import methods
from forecasting.desk.live import is_in_future
from forecasting.products.units import NAMED_SCALES, ExportUnits, Unit
from forecasting.support.wording import percent
from forecasting.tracks.units import PER_KNOT, Scale, whole

from .colours import category_colour

METHOD_NAMES = {name: method.label for name, method in methods.METHODS.items()}


@dataclass(frozen=True)
class Display:
    unit: str
    ten_minute: bool
    scale: Scale
    factor: float
    given_unit: str = "kt"
    """The unit of the storm's own fixes."""

    @property
    def minutes(self) -> int:
        return 10 if self.ten_minute else 1

    @property
    def label(self) -> str:
        return f"{self.unit}, {self.minutes}-min"

    @property
    def per_knot(self) -> float:
        return PER_KNOT[self.unit] * (self.factor if self.ten_minute else 1)

    def wind(self, wind_kt: Any) -> Any:
        return np.round(np.asarray(wind_kt, float) * self.per_knot, 1)

    def text(self, wind_kt: float) -> str:
        return "–" if math.isnan(wind_kt) else f"{whole(wind_kt * self.per_knot):.0f}"

    def observed(self, wind_kt: float) -> str:
        """A whole metre per second is two knots, which is too coarse for a fix."""
        return f"{self.wind(wind_kt):g}" if self.unit == "m/s" and not math.isnan(wind_kt) else self.text(wind_kt)

    def is_as_given(self, fix: pd.Series) -> bool:
        return (fix["unit"], fix["minutes"]) == (self.unit, self.minutes)

    @property
    def export_units(self) -> ExportUnits:
        """Those in which an export gives the winds as they are on screen."""
        scale = next(name for name, each in NAMED_SCALES.items() if each == self.scale)
        return ExportUnits(cast(Unit, self.unit), self.ten_minute, scale, self.factor)

    @cached_property
    def bounds_kt(self) -> list[float]:
        """Where each category begins, as in an export."""
        units = ExportUnits(cast(Unit, self.unit), self.ten_minute)
        return units.bounds_kt(self.scale, self.factor, self.given_unit)

    @property
    def categories(self) -> list[str]:
        first = self.scale.categories[0]
        return [f"Below {first if first.startswith('Cat') else first.lower()}", *self.scale.categories]

    def category(self, wind_kt: Any) -> Any:
        """An index into `categories`."""
        return np.searchsorted(self.bounds_kt, wind_kt, side="right")

    def colour(self, category: int) -> str:
        return category_colour(category, len(self.scale.categories))


def percents(chances: np.ndarray) -> list[str]:
    """Of chances that sum to 1, rounded so that they still do."""
    whole_part, remainder = np.divmod(100 * chances / chances.sum(), 1)
    lacking = round(100 - whole_part.sum())
    whole_part[np.argsort(-remainder)[:lacking]] += 1
    return [percent(each / 100) for each in whole_part]


def moment(time: pd.Timestamp, year: bool = False) -> str:
    clock = f"{time:%H}Z" if time.minute == 0 else f"{time:%H:%M}Z"
    date = f"{time.day} {time:%b %Y}" if year else f"{time.day} {time:%b}"
    return f"{date} {clock}"


def age(time: pd.Timestamp, now: pd.Timestamp) -> str:
    hours = (now - time) / pd.Timedelta(hours=1)
    if is_in_future(time, now):
        return "in the future: check the date"
    if hours < 48:
        return f"{max(hours, 0):.0f} h ago"
    return f"{hours / 24:.0f} days ago" if hours < 730 * 24 else f"{hours // 8766:.0f} years ago"


def storm_label(storm: str, name: str, season: object) -> str:
    return f"{name} ({season})" if name else storm
