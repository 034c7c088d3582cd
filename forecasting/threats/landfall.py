"""The chance of landfall, and its place, time and strength on each coast that may be struck."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.bands.spread import LEAST_WIND_KT, STRONGEST_KT
from forecasting.threats import coast, gazetteer
from forecasting.threats.crossings import Crossings, crossings
from forecasting.threats.landmarks import Landmarks
from forecasting.threats.scenarios import Scenarios
from forecasting.tracks.fixes import wrap

LEAST_CHANCE = 0.01
"""A coast with less is not listed, though it counts towards the chance of any landfall."""
STRETCH_KM = 1000
"""The longest stretch of one coast that is reported as one."""
QUANTILES = (0.1, 0.5, 0.9)
WIDENING_LEADS_H, WIDENING = (12, 36), (1, 1.2)
"""Real winds at a coast scatter more than the scenarios'. This factor brings the band to 80% on seasons 2004-2015."""
_TIMES = ["earliest", "likeliest", "latest"]
_NUMBERS = ["lat", "lon", "chance", *_TIMES, "wind_kt", "q10", "q90"]


@dataclass(frozen=True)
class Landfall:
    chance: float
    """That the centre crosses from sea to any land within 120 hours, from 0 to 1."""
    coasts: pd.DataFrame
    """One row for each island or stretch of coast, likeliest first. One storm may strike several.

    `where` names it, `lat` and `lon` (from -180 to 180) are the middle landfall along it, and `chance` is that of a
    landfall on it. The rest hold if that happens: `earliest`, `likeliest` and `latest` are the 10%, 50% and 90% times
    in UTC, and `wind_kt` is the median peak 1-minute wind at the coast, between `q10` and `q90`.
    """
    is_ashore: bool = False
    """Whether the centre is over land at the start. The chances are then those of another landfall."""


def landfall(scenarios: Scenarios, places: pd.DataFrame | None = None) -> Landfall:
    """Where, when and how strongly the centre may come ashore.

    Args:
        scenarios: The storm's possible futures.
        places: The towns that coasts are named by, as `gazetteer.places` gives them. By default, those.
    """
    found = crossings(scenarios)
    struck = list(stretches(found, len(scenarios)))
    table = _table(struck, scenarios)
    table.insert(0, "where", pd.array(_in_words(struck, places), dtype="str"))
    return Landfall(
        chance=len(np.unique(found.scenario)) / len(scenarios),
        coasts=table.sort_values(["chance", "likeliest"], ascending=[False, True], ignore_index=True),
        is_ashore=bool(coast.landmass_at(scenarios.centre_lat[:1], scenarios.centre_lon[:1])[0] != coast.SEA),
    )


def stretches(found: Crossings, scenarios: int) -> Iterator[Crossings]:
    """The landfalls on each coast that is worth listing: each scenario's first there, in order along the shore."""
    least = LEAST_CHANCE * scenarios
    for landmass in np.flatnonzero(np.bincount(found.landmass) >= least).tolist():
        here = found.take(found.landmass == landmass)
        point = coast.nearest_shore_point(landmass, here.lat, here.lon)
        for rows, along in _busiest_first(point, len(coast.shore(landmass))):
            _, first = np.unique(here.scenario[rows], return_index=True)
            if len(first) >= least:
                yield here.take(rows[first[np.argsort(along[first], kind="stable")]])


def _band(values: np.ndarray) -> np.ndarray:
    """The `QUANTILES` of some landfalls' times or winds.

    Weibull's ranks leave one more landfall inside 8 times in 10. NumPy's usual ones would not: from 10 landfalls, their
    band would hold 65%.
    """
    return np.quantile(values, QUANTILES, method="weibull")


def time_window_h(stretch: Crossings) -> np.ndarray:
    """The `QUANTILES` of the hours until landfall."""
    return _band(stretch.lead_h)


def wind_band_kt(stretch: Crossings) -> np.ndarray:
    """The `QUANTILES` of the wind at the coast. Widening takes none beyond the winds that a storm can have."""
    counted_kt = low_kt, median_kt, high_kt = _band(stretch.wind_kt)
    widening = np.interp(np.median(stretch.lead_h), WIDENING_LEADS_H, WIDENING)
    widened_kt = median_kt + widening * (counted_kt - median_kt)
    return widened_kt.clip(min(low_kt, LEAST_WIND_KT), max(high_kt, STRONGEST_KT))


def _busiest_first(point: np.ndarray, points: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Cut a closed shore into stretches that hold the most landfalls. Each gives its rows, and how far along they are.

    The cuts follow the storm, so that no fixed border divides one threat in two.
    """
    length = min(STRETCH_KM // coast.SHORE_STEP_KM, points)
    left = np.arange(len(point))
    while len(left):
        count = np.bincount(point[left], minlength=points)
        held = np.convolve(np.r_[count, count[: length - 1]], np.ones(length, int), "valid")
        along = (point[left] - held.argmax()) % points
        is_held = along < length
        yield left[is_held], _from_widest_gap(along[is_held], points)
        left = left[~is_held]


def _from_widest_gap(along: np.ndarray, points: int) -> np.ndarray:
    """Count from the end of the longest empty shore, since an island's has no beginning of its own."""
    struck = np.unique(along)
    gaps = np.diff(struck, prepend=struck[-1] - points)
    return (along - struck[gaps.argmax()]) % points


def _points(stretch: Crossings) -> list[tuple[float, float]]:
    """The landfalls that lie 10%, 50% and 90% of the way through those along a stretch."""
    rows = [int(share * len(stretch.lat)) for share in QUANTILES]
    return list(zip(stretch.lat[rows], wrap(stretch.lon[rows]), strict=True))


def _table(struck: list[Crossings], scenarios: Scenarios) -> pd.DataFrame:
    numbers = np.reshape([_numbers(stretch, len(scenarios)) for stretch in struck], (-1, len(_NUMBERS)))
    columns = dict(zip(_NUMBERS, numbers.T, strict=True))
    for name in _TIMES:
        columns[name] = scenarios.base_time + pd.to_timedelta(np.round(60 * columns[name]), unit="min")
    return pd.DataFrame(columns)


def _numbers(stretch: Crossings, scenarios: int) -> list[float]:
    """One stretch's value of each of `_NUMBERS`."""
    _, middle, _ = _points(stretch)
    lat, lon = np.round(middle, 2)
    chance = len(stretch.scenario) / scenarios
    leads_h, winds_kt = time_window_h(stretch), wind_band_kt(stretch)
    low_kt, wind_kt, high_kt = winds_kt.round(1)
    return [lat, lon, chance, *leads_h, wind_kt, low_kt, high_kt]


def _in_words(struck: list[Crossings], places: pd.DataFrame | None) -> list[str]:
    if not struck:
        return []
    landmarks = Landmarks.of(gazetteer.places() if places is None else places)
    words = []
    for stretch in struck:
        first, middle, last = _points(stretch)
        words.append(landmarks.describe(stretch.landmass[0], middle, (first, last)))
    return words
