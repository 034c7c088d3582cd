"""The shear module: today's deep-layer shear, and its forecast along the path."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.bands.outlook import Outlook, logit
from forecasting.corrections.form import Terms, storm_state
from forecasting.methods.learner import SCALE_KT
from forecasting.predictors.inputs import LEADS_H
from forecasting.predictors.shear import Shear
from forecasting.tracks.fixes import season

USUAL_KT, UNIT_KT, MOST_KT = 15, 8, 45
"""The mean shear over tropical cyclones, its spread, and the most that there are enough cases of to learn from."""
MEMORY_H = 48
"""Today's departure from the usual shear is expected to fade by a factor of e in this time."""
_DAY = 4


def period(time: np.ndarray) -> np.ndarray:
    return season(time)


def _departure(shear_kt: np.ndarray) -> np.ndarray:
    return (np.minimum(shear_kt, MOST_KT) - USUAL_KT) / UNIT_KT


def _running_mean(values: np.ndarray, steps: int, ago: int = 0) -> np.ndarray:
    """(case, lead) means over so many steps, ending `ago` steps before each lead. Steps before the start count as 0."""
    totals = np.pad(values.cumsum(axis=1), ((0, 0), (steps + ago, 0)))
    return (totals[:, steps : steps + values.shape[1]] - totals[:, : values.shape[1]]) / steps


@dataclass(frozen=True)
class ShearEvidence:
    prior: Outlook
    wind_kt: np.ndarray
    shear: Shear
    southern: np.ndarray

    @cached_property
    def _signals(self) -> Terms:
        """The shear itself. Each is about 0 for the usual case, so that having a value says nothing by itself."""
        shear, everywhere = self.shear, np.ones(len(LEADS_H))
        now = np.nan_to_num(_departure(shear.present_kt))[:, None]
        size = np.nan_to_num(np.minimum(shear.present_kt, MOST_KT) / USUAL_KT)[:, None]
        angle = np.radians(shear.from_deg)[:, None]
        surprise = np.nan_to_num(_departure(shear.ahead_kt) - now * np.exp(-LEADS_H / MEMORY_H))
        return {
            "shear": now * everywhere,
            "strong shear": (np.maximum(now - 0.5, 0) - 0.2 * np.isfinite(shear.present_kt)[:, None]) * everywhere,
            "recent shear": np.nan_to_num(_departure(shear.recent_kt)[:, None] - now) * everywhere,
            "westerly shear": np.nan_to_num(-size * np.sin(angle)) * everywhere,
            "shear from the equator": np.nan_to_num(size * np.cos(angle))
            * np.where(self.southern, 1, -1)[:, None]
            * everywhere,
            "shear on the last day": _running_mean(surprise, _DAY),
            "shear the day before": _running_mean(surprise, _DAY, _DAY),
            "shear before that": _running_mean(surprise, 3 * _DAY, 2 * _DAY),
        }

    @cached_property
    def modifiers(self) -> Terms:
        """What makes a storm more or less sensitive to shear."""
        quantiles_kt, median_kt = self.prior.quantiles_kt, self.prior.median_kt
        return {
            "": np.ones_like(median_kt),
            " by wind": np.tanh((self.wind_kt[:, None] - 60) / 50) * np.ones_like(median_kt),
            " by band": ((quantiles_kt[..., -2] - quantiles_kt[..., 1]) / SCALE_KT / 2.5 - 1).clip(-1, 1.5),
            " by rise": np.tanh((median_kt - self.wind_kt[:, None]) / SCALE_KT / 2),
        }

    def anchor_kt(self) -> np.ndarray:
        return self.prior.median_kt

    def shift_terms(self) -> Terms:
        return {
            f"{name}{by}": SCALE_KT * signal * modifier
            for name, signal in self._signals.items()
            for by, modifier in self.modifiers.items()
        }

    def unit_inputs(self) -> tuple[Terms, Terms, Terms]:
        signals = list(self._signals.items())
        return storm_state(self.prior, self.wind_kt), dict(signals[:-3]), dict(signals[-3:])

    def offsets_kt(self) -> np.ndarray:
        return self.prior.quantiles_kt - self.prior.median_kt[..., None]

    def context_terms(self, median_kt: np.ndarray) -> Terms:
        return self._signals | {"shear by wind": self._signals["shear"] * self.modifiers[" by wind"]}

    def widened(self, offsets_kt: np.ndarray) -> np.ndarray:
        return offsets_kt

    def rapid_logit(self, outlook: Outlook) -> np.ndarray:
        before, after = (logit(each.implied_rapid(self.wind_kt)) for each in (self.prior, outlook))
        return logit(self.prior.p_rapid) + after - before
