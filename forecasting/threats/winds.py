"""How strong the storm is in each scenario.

At each lead the forecast's distribution is shared out among the scenarios that last, by rank. A scenario's rank comes
from an error that is correlated in time, from the waters that it is in, and from the land that it has met. So it is
those ashore that are weak and that end, and the land, which the forecast has weighed already, is not counted twice.

The ranks' weights and the memory of land were chosen with `benchmarks.landfall`, on seasons before 2016.
"""

from dataclasses import dataclass

import numpy as np

from forecasting.bands.outlook import Outlook, wind_at_level_kt
from forecasting.bands.spread import STRONGEST_KT
from forecasting.predictors import geography
from forecasting.predictors.environment import CORE_KM
from forecasting.threats.constants import Constants
from forecasting.threats.tracks import LAT, LON, DrawnTracks

INLAND_DECAY, REMNANT_KT = (0.35, 0.9), 25
"""Inland, the wind falls exponentially towards a remnant, at a rate per 6 hours between these two.

Kaplan and DeMaria (1995) give a mean of 0.57.
"""
MOST_CHANGE_KT, RECOVERY_KT = 45, 15
"""The most that the wind changes in a step at sea, and the most that a storm weakened by land regains."""
SEA_DECAY = 0.12
"""The share that a storm at sea may lose in a step only because the forecast expects it ashore."""
_RANK_PER_STEP_ASHORE, _RANK_PER_DEGREE = 1.5, 0.3
"""In standard deviations, as are the next three."""
_RANK_NEAR_LAND = 1.5
"""Times the share of land nearby. Storms that reach a coast days later prove stronger than those that stay away."""
_ENDING_LUCK, _ENDING_WITH_MEMBER = 0.8, 2.0
"""How far chance, and the end of its member's track, decide which scenario dissipates."""
_LOG_WIND_SPREAD = 0.25
_NEARBY_KM = 120
_LAND_MEMORY = 0.7
"""The share of a scenario's time ashore that still tells on it a step later."""
_LAND_SAMPLES = np.array([1, 3, 5], np.float32) / 6


@dataclass(frozen=True)
class WindForecast:
    """What is forecast from one start."""

    now_kt: float
    outlook: Outlook
    lost_to_land_kt: np.ndarray
    """(lead, level) what the forecast took off for land that the storm may meet."""
    year_fraction: np.ndarray


def _share_ashore(position: np.ndarray) -> np.ndarray:
    """(scenario, lead) how much of the storm's core is over land, on average through the step up to each lead."""
    along = position[..., :-1, None] + np.diff(position)[..., None] * _LAND_SAMPLES
    return geography.land_fraction(along[:, LAT], along[:, LON], np.float32(CORE_KM)).mean(axis=-1)


def _rank_of_waters(position: np.ndarray, year_fraction: np.ndarray) -> np.ndarray:
    """(scenario, lead) from the usual sea temperature 6 hours before each lead, and the land that is near by then."""
    lat, lon = position[:, LAT], position[:, LON]
    sea_c = geography.climate("sea_c", lat[:, :-1], lon[:, :-1], year_fraction)
    land_nearby = geography.land_fraction(lat[:, 1:], lon[:, 1:], np.float32(_NEARBY_KM))
    return _RANK_PER_DEGREE * sea_c + _RANK_NEAR_LAND * land_nearby


def _shared_out_kt(quantiles_kt: np.ndarray, score: np.ndarray) -> np.ndarray:
    """A distribution's winds, with the strongest given to the highest score."""
    return wind_at_level_kt(quantiles_kt, (score.argsort().argsort() + 0.5) / len(score))


def _aim_kt(forecast: WindForecast, lead: int, score: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """Each scenario's share of the forecast. One that has kept clear of land gets back what land was to take."""
    quantiles_kt = forecast.outlook.quantiles_kt[0, lead]
    shared_kt = _shared_out_kt(quantiles_kt, score - _RANK_PER_STEP_ASHORE * exposure)
    without_land_kt = np.sort(quantiles_kt + forecast.lost_to_land_kt[lead]).clip(max=max(STRONGEST_KT, *quantiles_kt))
    open_sea_kt = _shared_out_kt(without_land_kt, score)
    return shared_kt + np.maximum(open_sea_kt - shared_kt, 0) * np.maximum(1 - exposure, 0)


def _at_sea_kt(before_kt: np.ndarray, aim_kt: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """As near to the aim as one step at sea can go."""
    most_rise_kt = np.where(exposure > 0.1, RECOVERY_KT, MOST_CHANGE_KT)
    wind_kt = aim_kt.clip(before_kt - MOST_CHANGE_KT, before_kt + most_rise_kt)
    others_ashore = np.clip(2 * (np.minimum(exposure, 1).mean() - exposure), 0, 1)
    return wind_kt + others_ashore * np.maximum(before_kt * (1 - SEA_DECAY) - wind_kt, 0)


def _inland_kt(before_kt: np.ndarray, aim_kt: np.ndarray) -> np.ndarray:
    most_kt, least_kt = (
        np.minimum(before_kt, REMNANT_KT + (before_kt - REMNANT_KT) * np.exp(-rate)) for rate in INLAND_DECAY
    )
    return aim_kt.clip(least_kt, most_kt)


def _survivors(before_kt: np.ndarray, luck: np.ndarray, wanted: int) -> np.ndarray:
    """The rows of the `wanted` scenarios that last another step: mostly the strongest."""
    lasting = np.flatnonzero(before_kt)
    vigour = np.log(before_kt[lasting]) / _LOG_WIND_SPREAD + luck[lasting]
    return lasting[np.argsort(-vigour)[:wanted]]


def draw_winds_kt(
    forecast: WindForecast, tracks: DrawnTracks, constants: Constants, rng: np.random.Generator
) -> np.ndarray:
    """(scenario, point). The wind is 0 once a scenario has dissipated."""
    ashore = _share_ashore(tracks.position)
    scenarios, leads = ashore.shape
    error = rng.standard_normal(ashore.shape) @ np.linalg.cholesky(constants.wind_correlation).T
    score = error + _rank_of_waters(tracks.position, forecast.year_fraction)
    luck = _ENDING_LUCK * rng.standard_normal(ashore.shape) - _ENDING_WITH_MEMBER * tracks.has_ended[:, 1:]
    wind_kt, exposure = np.zeros((scenarios, 1 + leads), np.float32), np.zeros(scenarios)
    wind_kt[:, 0] = forecast.now_kt
    for lead in range(leads):
        exposure = _LAND_MEMORY * exposure + ashore[:, lead]  # Steps lately spent ashore.
        lasting = round(scenarios * (1 - forecast.outlook.p_ended[0, lead]))
        rows = _survivors(wind_kt[:, lead], luck[:, lead], lasting)
        if not len(rows):
            break
        before_kt, land = wind_kt[rows, lead], ashore[rows, lead]
        aim_kt = _aim_kt(forecast, lead, score[rows, lead], exposure[rows])
        at_sea_kt = _at_sea_kt(before_kt, aim_kt, exposure[rows])
        wind_kt[rows, 1 + lead] = land * _inland_kt(before_kt, aim_kt) + (1 - land) * at_sea_kt
    return wind_kt
