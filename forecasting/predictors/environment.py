"""Predictors from the sea and land along a storm's path."""

from collections.abc import Iterator

import numpy as np

from forecasting.predictors import geography
from forecasting.predictors.inputs import STEP_H
from forecasting.predictors.path import Path

Predictor = tuple[str, str, np.ndarray]
"""A name of its own, its group as in `PredictorColumn`, and a value of order 1 for each case."""

CORE_KM = 30
INLAND_KM, INLAND_SHARE = 60, 0.95
"""A place is well inland if the ground within about this distance is so much land: some 100 km from a coast."""
_GROWTH, _DECAY, _REMNANT_KT = 0.09, 0.35, 22
"""Per 6 hours: logistic growth at sea, and exponential decay ashore towards a remnant wind."""


def potential_kt(sea_c: np.ndarray) -> np.ndarray:
    """A climatological ceiling on the wind, exponential in sea temperature after DeMaria and Kaplan (1994)."""
    return 30 + 135 * np.exp(0.2 * (sea_c - 30))


def best_potential_kt(path: Path, year_fraction: np.ndarray) -> np.ndarray:
    """(case, lead) the greatest potential that the path has met by each lead."""
    sea_c = geography.climate("sea_c", path.lat, path.lon, year_fraction[:, None])
    return potential_kt(np.maximum.accumulate(sea_c, axis=1))[:, 1:]


def stays_inland(path: Path) -> np.ndarray:
    """(case, lead) whether the path is well inland both at each lead and 6 hours before it."""
    inland = geography.land_fraction(path.lat, path.lon, np.float32(INLAND_KM)) > INLAND_SHARE
    return inland[:, 1:] & inland[:, :-1]


def _simple_model(wind_kt: np.ndarray, ceiling_kt: np.ndarray, land: np.ndarray) -> np.ndarray:
    """Wind along the path, (case, 1 + lead), if only growth towards the ceiling and inland decay acted."""
    winds = [wind_kt]
    for ceiling, ashore in zip(ceiling_kt.T[1:], (land.T[1:] + land.T[:-1]) / 2, strict=True):
        growth = _GROWTH * wind_kt * np.maximum(1 - (wind_kt / ceiling) ** 2, -2)
        wind_kt = wind_kt + (1 - ashore) * growth - ashore * _DECAY * np.maximum(wind_kt - _REMNANT_KT, 0)
        winds.append(wind_kt)
    return np.stack(winds, axis=1)


def along(path: Path, wind_kt: np.ndarray, year_fraction: np.ndarray) -> Iterator[Predictor]:
    """The sea and land that lie ahead, and what they alone would do to a storm of this present wind."""
    date = year_fraction[:, None]
    sea_c = geography.climate("sea_c", path.lat, path.lon, date)
    land = geography.land_fraction(path.lat, path.lon, np.hypot(path.error_km, CORE_KM))
    ceiling_kt = potential_kt(sea_c)
    at_sea = _simple_model(wind_kt, ceiling_kt, np.zeros_like(land))
    lost = 1 - _simple_model(wind_kt, ceiling_kt, land) / at_sea

    def at(name: str, group: str, values: np.ndarray, leads_h: tuple[int, ...]) -> Iterator[Predictor]:
        return ((f"{name} at {lead_h} h", group, values[:, lead_h // STEP_H]) for lead_h in leads_h)

    yield from at("potential", "ocean", (ceiling_kt - 115) / 30, (12, 24, 48, 72, 96, 120))
    yield from at("growth", "ocean", 3 * np.log(at_sea / wind_kt[:, None]) - 1, (24, 72, 120))
    yield from at("latitude", "position", (np.abs(path.lat) - 20) / 10, (24, 72, 120))
    yield from at("land", "land", 3 * land, (6, 12, 24, 48))
    yield from at("loss to land", "land", 5 * lost, (12, 24, 36, 48, 72, 96, 120))
    yield from at("knots lost to land", "land", lost * at_sea / 15, (6, 12, 18, 24, 48))
    for lead_h in (12, 36, 72):
        lat, lon = path.at(lead_h)
        deep_c = geography.climate("deep_c", lat, lon, year_fraction)
        yield f"water at 75 m at {lead_h} h", "ocean", (deep_c - 24) / 3
        yield f"terrain at {lead_h} h", "land", 5 * geography.terrain_km(lat, lon)


def surroundings(path: Path, year_fraction: np.ndarray) -> Iterator[Predictor]:
    """The usual surface air, which tells monsoon from trade winds: the nearest thing here to shear and humidity."""
    for lead_h in (0, 48):
        lat, lon = path.at(lead_h)
        place = lat, lon, year_fraction
        yield f"humidity at {lead_h} h", "position", (geography.climate("humidity_g_kg", *place) - 18) / 2
        yield f"west wind at {lead_h} h", "position", (geography.climate("eastward_m_s", *place) + 2) / 3
        poleward_m_s = geography.climate("northward_m_s", *place) * np.sign(lat)
        yield f"poleward wind at {lead_h} h", "position", poleward_m_s / 2
