"""How strong the storm is in each scenario.

At each lead the forecast's distribution is shared out among the scenarios that last, by rank. A scenario's rank comes
from an error that is correlated in time, less what it has lost to land: so it is those ashore that are weak, and those
that end. The forecast has weighed the land already, and it is not counted twice.
"""

import numpy as np

from forecasting.models.outlook import Outlook, wind_at_level_kt
from forecasting.predictors import geography
from forecasting.predictors.environment import CORE_KM
from forecasting.threats.constants import Constants
from forecasting.threats.tracks import DrawnTracks

INLAND_DECAY, REMNANT_KT = (0.35, 0.9), 25
"""Inland, the wind falls exponentially towards a remnant, at a rate per 6 hours between these two.

Kaplan and DeMaria (1995) give a mean of 0.57.
"""
RECOVERY_KT = 15
"""The most that a storm weakened by land regains in a step at sea."""
SEA_DECAY = 0.12
"""The most that a storm at sea loses in a step only because the forecast expects it ashore."""
_RANK_PER_STEP_ASHORE, _LAND_MEMORY = 1.5, 0.85
_RANK_PER_DEGREE = 0.25
_ENDING_LUCK, _ENDING_WITH_MEMBER = 0.8, 2.0
"""In standard deviations: how far chance, and the end of its member's track, decide which scenario dissipates."""
_LAND_SAMPLES = np.array([1, 3, 5], np.float32) / 6


def share_ashore(position: np.ndarray) -> np.ndarray:
    """(scenario, lead) how much of the storm's core is over land, on average through the step up to each lead."""
    along = position[..., :-1, None] + np.diff(position)[..., None] * _LAND_SAMPLES
    return geography.land_fraction(along[:, 1], along[:, 0], np.float32(CORE_KM)).mean(axis=-1)


def _sea_c(position: np.ndarray, date: np.ndarray) -> np.ndarray:
    """(scenario, lead) the usual sea temperature where the storm was 6 hours before each lead."""
    return geography.climate("sea_c", position[:, 1, :-1], position[:, 0, :-1], date)


def _levels(score: np.ndarray) -> np.ndarray:
    """Each score's place among them all, from 0 to 1."""
    return (score.argsort().argsort() + 0.5) / len(score)


def _survivors(lasting: np.ndarray, vigour: np.ndarray, wanted: int) -> np.ndarray:
    """The `wanted` most vigorous of these scenarios."""
    return np.sort(lasting[np.argsort(-vigour[lasting])[:wanted]])


def _stepped_kt(before_kt: np.ndarray, shared_kt: np.ndarray, ashore: np.ndarray, battered: np.ndarray) -> np.ndarray:
    """One step on from `before_kt`: the forecast's share at sea, within what the storm's past allows; decay on land."""
    is_recovering = battered > 0.1
    at_sea_kt = np.where(is_recovering, np.minimum(shared_kt, before_kt + RECOVERY_KT), shared_kt)
    held_kt = np.maximum(at_sea_kt, before_kt * (1 - SEA_DECAY))
    others_ashore = np.clip(2 * (np.minimum(battered + ashore, 1).mean() - battered), 0, 1)
    at_sea_kt = at_sea_kt + others_ashore * (held_kt - at_sea_kt)
    most_kt, least_kt = (
        before_kt - np.maximum(before_kt - REMNANT_KT, 0) * (1 - np.exp(-rate)) for rate in INLAND_DECAY
    )
    inland_kt = shared_kt.clip(least_kt, most_kt)
    return ashore * inland_kt + (1 - ashore) * at_sea_kt


def draw_winds_kt(
    outlook: Outlook,
    now_kt: float,
    date: np.ndarray,
    tracks: DrawnTracks,
    constants: Constants,
    rng: np.random.Generator,
) -> np.ndarray:
    """(scenario, point) from one start's outlook. The wind is 0 once a scenario has dissipated."""
    ashore = share_ashore(tracks.position)
    scenarios, leads = ashore.shape
    error = rng.standard_normal((scenarios, leads)) @ np.linalg.cholesky(constants.wind_correlation).T
    luck = _ENDING_LUCK * rng.standard_normal((scenarios, leads)) - _ENDING_WITH_MEMBER * tracks.has_ended[:, 1:]
    warmth = _RANK_PER_DEGREE * _sea_c(tracks.position, date)
    wind_kt = np.zeros((scenarios, 1 + leads), np.float32)
    wind_kt[:, 0] = now_kt
    lasting, battered = np.arange(scenarios), np.zeros(scenarios)
    for lead in range(leads):
        score = error[:, lead] + warmth[:, lead] - _RANK_PER_STEP_ASHORE * (battered + ashore[:, lead])
        vigour = np.log(np.maximum(wind_kt[:, lead], 1)) / 0.25 + luck[:, lead]
        lasting = _survivors(lasting, vigour, round(scenarios * (1 - outlook.p_ended[0, lead])))
        if not len(lasting):
            break
        shared_kt = wind_at_level_kt(outlook.quantiles_kt[0, lead], _levels(score[lasting]))
        wind_kt[lasting, 1 + lead] = _stepped_kt(
            wind_kt[lasting, lead], shared_kt, ashore[lasting, lead], battered[lasting]
        )
        battered = _LAND_MEMORY * (battered + ashore[:, lead])
    return wind_kt
