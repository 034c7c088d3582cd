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
_STEPS_A_DAY = 4


def period(time: np.ndarray) -> np.ndarray:
    """This module's fits leave out whole seasons."""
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
    def _departure_now(self) -> np.ndarray:
        return np.nan_to_num(_departure(self.shear.present_kt))[:, None]

    @cached_property
    def _present_signals(self) -> Terms:
        """Each is about 0 for the usual case, so that having a value says nothing by itself."""
        shear, now = self.shear, self._departure_now
        is_known = np.isfinite(shear.present_kt)[:, None]
        size = np.nan_to_num(np.minimum(shear.present_kt, MOST_KT) / USUAL_KT)[:, None]
        angle = np.radians(shear.from_deg)[:, None]
        equator_is_north = np.where(self.southern, 1, -1)[:, None]
        by_case = {
            "shear": now,
            "strong shear": np.maximum(now - 0.5, 0) - 0.2 * is_known,
            "recent shear": np.nan_to_num(_departure(shear.recent_kt)[:, None] - now),
            "westerly shear": np.nan_to_num(-size * np.sin(angle)),
            "shear from the equator": np.nan_to_num(size * np.cos(angle)) * equator_is_north,
        }
        return {name: values * np.ones(len(LEADS_H)) for name, values in by_case.items()}

    @cached_property
    def _forecast_signals(self) -> Terms:
        """How far the forecast of shear departs from what today's shear would lead one to expect."""
        expected = self._departure_now * np.exp(-LEADS_H / MEMORY_H)
        surprise = np.nan_to_num(_departure(self.shear.ahead_kt) - expected)
        return {
            "shear on the last day": _running_mean(surprise, _STEPS_A_DAY),
            "shear the day before": _running_mean(surprise, _STEPS_A_DAY, ago=_STEPS_A_DAY),
            "shear before that": _running_mean(surprise, 3 * _STEPS_A_DAY, ago=2 * _STEPS_A_DAY),
        }

    @property
    def _signals(self) -> Terms:
        return self._present_signals | self._forecast_signals

    @cached_property
    def modifiers(self) -> Terms:
        """What makes a storm more or less sensitive to shear."""
        median_kt = self.prior.median_kt
        return {
            "": np.ones_like(median_kt),
            " by wind": np.tanh((self.wind_kt[:, None] - 60) / 50) * np.ones_like(median_kt),
            " by band": (self.prior.band_kt / SCALE_KT / 2.5 - 1).clip(-1, 1.5),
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
        return storm_state(self.prior, self.wind_kt), self._present_signals, self._forecast_signals

    def offsets_kt(self) -> np.ndarray:
        return self.prior.offsets_kt

    def context_terms(self, median_kt: np.ndarray) -> Terms:
        return self._signals | {"shear by wind": self._signals["shear"] * self.modifiers[" by wind"]}

    def widened(self, offsets_kt: np.ndarray) -> np.ndarray:
        return offsets_kt

    def rapid_logit(self, outlook: Outlook) -> np.ndarray:
        before = logit(self.prior.implied_rapid(self.wind_kt))
        after = logit(outlook.implied_rapid(self.wind_kt))
        return logit(self.prior.p_rapid) + after - before
