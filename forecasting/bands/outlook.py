"""Forecast distributions, as arrays."""

from dataclasses import dataclass, fields

import numpy as np

from forecasting.bands.spread import (
    LEAST_WIND_KT,
    LEVELS,
    MEDIAN,
    Q05,
    Q10,
    Q25,
    Q75,
    Q90,
    Q95,
    RAPID,
    RAPID_KT,
    RAPID_LEADS,
    STRONGEST_KT,
)
from forecasting.methods.array_backend import sigmoid
from forecasting.predictors.inputs import LEADS_H
from forecasting.support import array_records


def logit(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(1e-6, 1 - 1e-6)
    return np.log(chance / (1 - chance))


_LOGITS = logit(LEVELS)


@dataclass(frozen=True)
class Outlook:
    """What is forecast for each of some cases. Winds are 1-minute knots, and chances run from 0 to 1."""

    quantiles_kt: np.ndarray
    """(case, lead, level) wind, if the system lasts that long."""
    p_rapid: np.ndarray
    """(case, threshold) chances of rapid intensification."""
    p_ended: np.ndarray
    """(case, lead) chance that the system has dissipated."""

    @staticmethod
    def blank(cases: int) -> "Outlook":
        return Outlook(
            quantiles_kt=np.full((cases, len(LEADS_H), len(LEVELS)), np.nan, np.float32),
            p_rapid=np.full((cases, len(RAPID)), np.nan, np.float32),
            p_ended=np.full((cases, len(LEADS_H)), np.nan, np.float32),
        )

    @property
    def median_kt(self) -> np.ndarray:
        return self.quantiles_kt[..., MEDIAN]

    @property
    def offsets_kt(self) -> np.ndarray:
        """(case, lead, level) the quantiles less the median."""
        return self.quantiles_kt - self.median_kt[..., None]

    @property
    def band_kt(self) -> np.ndarray:
        """(case, lead) the width of the 80% band."""
        return self.quantiles_kt[..., Q90] - self.quantiles_kt[..., Q10]

    @property
    def hazard(self) -> np.ndarray:
        """(case, lead) chance of dissipating in the 6 hours up to each lead, having lasted until then."""
        lasts = np.maximum(1 - self.p_ended.astype(float), 1e-9)
        return 1 - lasts / np.pad(lasts[:, :-1], ((0, 0), (1, 0)), constant_values=1)

    def take(self, rows: np.ndarray) -> "Outlook":
        return array_records.take(self, rows)

    def put(self, rows: np.ndarray, other: "Outlook") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)

    def p_at_least(self, wind_kt: float) -> np.ndarray:
        """(case, lead) chance of at least this wind, if the system lasts."""
        return sigmoid(_exceedance_logit(self.quantiles_kt, np.array(wind_kt)))

    def implied_rapid(self, wind_kt: np.ndarray) -> np.ndarray:
        """(case, threshold) the chances of a rapid rise from these winds, by the bands. Analysts round to 5 kt."""
        wanted_kt = wind_kt[:, None] + RAPID_KT - 2.5
        if_it_lasts = sigmoid(_exceedance_logit(self.quantiles_kt[:, RAPID_LEADS], wanted_kt))
        return if_it_lasts * (1 - self.p_ended[:, RAPID_LEADS])

    def moved(self, median_kt: np.ndarray, wind_kt: np.ndarray) -> "Outlook":
        """The same spread about another median; the odds of a rapid rise from `wind_kt` move with it."""
        quantiles_kt = np.maximum(self.quantiles_kt + (median_kt - self.median_kt)[..., None], 0)
        rapid_kt = wind_kt[:, None] + RAPID_KT
        before = _exceedance_logit(self.quantiles_kt[:, RAPID_LEADS], rapid_kt)
        after = _exceedance_logit(quantiles_kt[:, RAPID_LEADS], rapid_kt)
        return Outlook(quantiles_kt, sigmoid(logit(self.p_rapid) + after - before), self.p_ended)


def wind_at_level_kt(quantiles_kt: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Any quantiles of one distribution: the inverse of `p_at_least`, within the winds that a storm can have."""
    odds = logit(level)
    low_slope = (quantiles_kt[Q25] - quantiles_kt[Q05]) / (_LOGITS[Q25] - _LOGITS[Q05])
    high_slope = (quantiles_kt[Q95] - quantiles_kt[Q75]) / (_LOGITS[Q95] - _LOGITS[Q75])
    beyond_kt = low_slope * np.minimum(odds - _LOGITS[Q05], 0) + high_slope * np.maximum(odds - _LOGITS[Q95], 0)
    least_kt = min(LEAST_WIND_KT, quantiles_kt[Q05])
    most_kt = max(STRONGEST_KT, quantiles_kt[Q95])
    return (np.interp(odds, _LOGITS, quantiles_kt) + beyond_kt).clip(least_kt, most_kt)


def _logit_per_kt(quantiles_kt: np.ndarray, lower: int, upper: int) -> np.ndarray:
    """The slope of the log-odds between two of the levels."""
    apart_kt = np.abs(quantiles_kt[..., upper] - quantiles_kt[..., lower])
    return (_LOGITS[upper] - _LOGITS[lower]) / np.maximum(apart_kt, 1)


def _exceedance_logit(quantiles_kt: np.ndarray, wind_kt: np.ndarray) -> np.ndarray:
    """Linear in the log-odds between quantiles, and beyond them at the slope of the outer quarter."""
    wind_kt = np.broadcast_to(wind_kt, quantiles_kt.shape[:-1])
    gaps_kt = np.maximum(np.diff(quantiles_kt), 1e-3)
    share_of_gap_passed = ((wind_kt[..., None] - quantiles_kt[..., :-1]) / gaps_kt).clip(0, 1)
    within = _LOGITS[Q05] + share_of_gap_passed @ np.diff(_LOGITS)
    below = _logit_per_kt(quantiles_kt, Q05, Q25) * np.minimum(wind_kt - quantiles_kt[..., Q05], 0)
    above = _logit_per_kt(quantiles_kt, Q75, Q95) * np.maximum(wind_kt - quantiles_kt[..., Q95], 0)
    return -(within + below + above)
