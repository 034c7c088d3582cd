"""What no forecast may do, whichever method or module made it."""

from dataclasses import dataclass

import numpy as np

from forecasting.bands.outlook import Outlook
from forecasting.bands.spread import LEAST_WIND_KT, MEDIAN, RAPID_KT, RAPID_LEADS, STRONGEST_KT
from forecasting.predictors.inputs import LEADS_H

MOST_RISE_KT = np.interp(LEADS_H, (6, 12, 24, 48), (65, 85, 115, 160))
"""A little above the largest rises on record."""
OVER_POTENTIAL, COLD_WATER_KT = 1.35, 90
"""A storm may pass the potential intensity of the mean sea by this factor, and a gale over any sea may reach this."""
SURELY_ENDED = 0.99
"""Past this chance of dissipation, too few like it have lasted for a rise to rest on anything."""
SLOWEST_DECAY, INLAND_GALE_KT = 0.2, 45
"""Well inland, at least this share of the wind above that is lost every 6 hours. The usual loss is twice as much."""
_RAPID_LEEWAY_KT = (7.5, -10)
"""A rapid rise is at least as likely as one that is so much larger, and at most as likely as one so much smaller."""


@dataclass(frozen=True)
class Surroundings:
    """What lies along each path, as (case, lead)."""

    potential_kt: np.ndarray
    """The greatest potential intensity that the path has met by each lead."""
    inland: np.ndarray
    """Whether it has been well inland throughout the 6 hours up to each lead."""


def _without_regrowth(quantiles_kt: np.ndarray, wind_kt: np.ndarray, inland: np.ndarray) -> None:
    """In place: a storm that stays inland weakens."""
    rows = np.flatnonzero(inland.any(axis=1))
    ashore_kt, inland = quantiles_kt[rows], inland[rows]
    # The present wind is itself uncertain, so at the first lead it bounds only the median and what lies below.
    first_kt = ashore_kt[:, 0, : MEDIAN + 1]
    first_kt[:] = np.where(inland[:, :1], np.minimum(first_kt, wind_kt[rows, None]), first_kt)
    for lead in range(1, len(LEADS_H)):
        before_kt = ashore_kt[:, lead - 1]
        least_loss_kt = SLOWEST_DECAY * np.maximum(before_kt - INLAND_GALE_KT, 0)
        capped_kt = np.minimum(ashore_kt[:, lead], before_kt - least_loss_kt)
        ashore_kt[:, lead] = np.where(inland[:, lead, None], capped_kt, ashore_kt[:, lead])
    quantiles_kt[rows] = ashore_kt


def _without_revival(quantiles_kt: np.ndarray, p_ended: np.ndarray) -> None:
    """In place: a storm that has surely ended grows no stronger."""
    for lead in range(1, len(LEADS_H)):
        rows = np.flatnonzero(p_ended[:, lead - 1] > SURELY_ENDED)
        quantiles_kt[rows, lead] = np.minimum(quantiles_kt[rows, lead], quantiles_kt[rows, lead - 1])


def _coherent_rapid(outlook: Outlook, wind_kt: np.ndarray) -> np.ndarray:
    """The chances of a rapid rise, held near to what the bands say, and on their side of even."""
    least, most = (outlook.implied_rapid(wind_kt + leeway_kt) for leeway_kt in _RAPID_LEEWAY_KT)
    falls_short = outlook.median_kt[:, RAPID_LEADS] < wind_kt[:, None] + RAPID_KT
    lasts = 1 - outlook.p_ended[:, RAPID_LEADS]
    chance = outlook.p_rapid.clip(least, most)
    return np.where(falls_short, np.minimum(chance, 0.5), np.maximum(chance, 0.5 * lasts)).astype(np.float32)


def _ceiling_kt(now_kt: np.ndarray, surroundings: Surroundings | None) -> np.ndarray:
    """(case, lead) the strongest wind that each storm could reach."""
    on_record_kt = np.minimum(now_kt + MOST_RISE_KT, np.maximum(now_kt, STRONGEST_KT))
    if surroundings is None:
        return on_record_kt
    over_any_sea_kt = np.maximum(now_kt + 25, COLD_WATER_KT)
    over_this_sea_kt = np.maximum(OVER_POTENTIAL * surroundings.potential_kt, over_any_sea_kt)
    return np.fmin(on_record_kt, over_this_sea_kt)


def possible(outlook: Outlook, wind_kt: np.ndarray, surroundings: Surroundings | None) -> Outlook:
    """Winds that a storm could have, from these present winds. Without `surroundings`, sea and land are not weighed."""
    now_kt = wind_kt[:, None]
    ceiling_kt = _ceiling_kt(now_kt, surroundings)
    floor_kt = np.minimum(now_kt, LEAST_WIND_KT)
    quantiles_kt = outlook.quantiles_kt.clip(floor_kt[..., None], ceiling_kt[..., None]).astype(np.float32)
    if surroundings is not None:
        _without_regrowth(quantiles_kt, wind_kt, surroundings.inland)
        _without_revival(quantiles_kt, outlook.p_ended)
    limited = Outlook(quantiles_kt, outlook.p_rapid, outlook.p_ended)
    return Outlook(quantiles_kt, _coherent_rapid(limited, wind_kt), outlook.p_ended)
