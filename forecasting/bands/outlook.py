"""Forecast distributions, as arrays."""

from dataclasses import dataclass, fields

import numpy as np

from forecasting.bands.spread import LEAST_WIND_KT, LEVELS, MEDIAN, RAPID, RAPID_KT, RAPID_LEADS, STRONGEST_KT
from forecasting.methods.array_backend import sigmoid
from forecasting.predictors.inputs import LEADS_H


def logit(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(1e-6, 1 - 1e-6)
    return np.log(chance / (1 - chance))


_LOGITS = logit(LEVELS)


@dataclass(frozen=True)
class Outlook:
    quantiles_kt: np.ndarray
    """(case, lead, level) wind, if the system lasts that long."""
    p_rapid: np.ndarray
    """(case, threshold) chances of rapid intensification."""
    p_ended: np.ndarray
    """(case, lead) chance that the system has dissipated."""

    @staticmethod
    def blank(cases: int) -> "Outlook":
        shapes = (len(LEADS_H), len(LEVELS)), (len(RAPID),), (len(LEADS_H),)
        return Outlook(*(np.full((cases, *shape), np.nan, np.float32) for shape in shapes))

    @property
    def median_kt(self) -> np.ndarray:
        return self.quantiles_kt[..., MEDIAN]

    @property
    def hazard(self) -> np.ndarray:
        """(case, lead) chance of dissipating in the 6 hours up to each lead, having lasted until then."""
        lasts = np.maximum(1 - self.p_ended.astype(float), 1e-9)
        return 1 - lasts / np.pad(lasts[:, :-1], ((0, 0), (1, 0)), constant_values=1)

    def take(self, rows: np.ndarray) -> "Outlook":
        return Outlook(*(getattr(self, field.name)[rows] for field in fields(self)))

    def put(self, rows: np.ndarray, other: "Outlook") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)

    def p_at_least(self, wind_kt: float) -> np.ndarray:
        """(case, lead) chance of at least this wind, if the system lasts."""
        return sigmoid(_exceedance_logit(self.quantiles_kt, np.array(wind_kt)))

    def implied_rapid(self, wind_kt: np.ndarray) -> np.ndarray:
        """(case, threshold) the chances of a rapid rise from these winds, by the bands. Analysts round to 5 kt."""
        wanted_kt = wind_kt[:, None] + RAPID_KT - 2.5
        return sigmoid(_exceedance_logit(self.quantiles_kt[:, RAPID_LEADS], wanted_kt)) * (
            1 - self.p_ended[:, RAPID_LEADS]
        )

    def moved(self, median_kt: np.ndarray, wind_kt: np.ndarray) -> "Outlook":
        """The same spread about another median; the odds of a rapid rise from `wind_kt` move with it."""
        quantiles_kt = np.maximum(self.quantiles_kt + (median_kt - self.median_kt)[..., None], 0)
        before, after = (
            _exceedance_logit(each[:, RAPID_LEADS], wind_kt[:, None] + RAPID_KT)
            for each in (self.quantiles_kt, quantiles_kt)
        )
        return Outlook(quantiles_kt, sigmoid(logit(self.p_rapid) + after - before), self.p_ended)


def wind_at_level_kt(quantiles_kt: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Any quantiles of one distribution: the inverse of `p_at_least`, within the winds that a storm can have."""
    odds = logit(level)
    low_slope, high_slope = (np.diff(quantiles_kt[ends]) / np.diff(_LOGITS[ends]) for ends in ([0, 2], [-3, -1]))
    beyond_kt = low_slope * np.minimum(odds - _LOGITS[0], 0) + high_slope * np.maximum(odds - _LOGITS[-1], 0)
    least_kt, most_kt = min(LEAST_WIND_KT, quantiles_kt[0]), max(STRONGEST_KT, quantiles_kt[-1])
    return (np.interp(odds, _LOGITS, quantiles_kt) + beyond_kt).clip(least_kt, most_kt)


def _exceedance_logit(quantiles_kt: np.ndarray, wind_kt: np.ndarray) -> np.ndarray:
    """Linear in the log-odds between quantiles, and beyond them at the slope of the outer quarter."""
    wind_kt = np.broadcast_to(wind_kt, quantiles_kt.shape[:-1])[..., None]
    passed = ((wind_kt - quantiles_kt[..., :-1]) / np.maximum(np.diff(quantiles_kt), 1e-3)).clip(0, 1)
    odds = _LOGITS[0] + passed @ np.diff(_LOGITS)
    for edge, inner, side in ((0, 2, np.minimum), (-1, -3, np.maximum)):
        slope = abs(_LOGITS[edge] - _LOGITS[inner]) / np.maximum(
            np.abs(quantiles_kt[..., edge] - quantiles_kt[..., inner]), 1
        )
        odds = odds + slope * side(wind_kt[..., 0] - quantiles_kt[..., edge], 0)
    return -odds
