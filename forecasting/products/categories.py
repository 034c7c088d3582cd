"""The chance of each category at each lead, as columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from forecasting.bands.outlook import Outlook
from forecasting.forecasts.predict import Forecast
from forecasting.products.units import ExportUnits
from forecasting.tracks.units import Scale

BELOW = "Below scale"


def category_chances(outlook: Outlook, bounds_kt: Sequence[float]) -> np.ndarray:
    """(category, case, lead) from below the first bound upward. With the chance of dissipation, they sum to 1."""
    at_least = np.array([outlook.p_at_least(bound_kt) for bound_kt in bounds_kt])
    if_it_lasts = -np.diff(at_least, axis=0, prepend=1, append=0)
    return if_it_lasts * (1 - outlook.p_ended)


def _starts_by_bounds(fixes: pd.DataFrame, units: ExportUnits) -> dict[tuple[Scale, float, str], list[int]]:
    """The starts that share a scale, a factor and a given unit, and so the bounds of their categories."""
    groups = defaultdict(list)
    by_start = zip(fixes["lon"], units.factors(fixes), fixes["unit"], strict=True)
    for row, (lon, factor, given_unit) in enumerate(by_start):
        groups[units.scale_at(lon), factor, given_unit].append(row)
    return groups


def _chance_column(category: str) -> str:
    return "p_" + re.sub(r"\W", "_", category.lower())


def category_columns(forecast: Forecast, units: ExportUnits) -> dict[str, Any]:
    """The scale, the median's category and each category's chance. A category of another start's scale is blank."""
    shape = forecast.outlook.p_ended.shape
    scales, medians = np.empty(shape, object), np.empty(shape, object)
    chances: dict[str, np.ndarray] = defaultdict(lambda: np.full(shape, np.nan))
    for (scale, factor, given_unit), rows in _starts_by_bounds(forecast.starts.fixes, units).items():
        outlook, names = forecast.outlook.take(np.array(rows)), np.array([BELOW, *scale.categories], object)
        bounds_kt = units.bounds_kt(scale, factor, given_unit)
        scales[rows] = scale.name
        medians[rows] = names[np.searchsorted(bounds_kt, outlook.median_kt, side="right")]
        for name, chance in zip(names, category_chances(outlook, bounds_kt), strict=True):
            chances[_chance_column(name)][rows] = chance
    words = {"scale": pd.array(scales.ravel(), dtype="str"), "category": pd.array(medians.ravel(), dtype="str")}
    return words | {name: chance.ravel().round(4) + 0 for name, chance in chances.items()}
