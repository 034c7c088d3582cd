"""The guidance module: other models' winds.

Runs fall in two classes. FNV3 stands for those that are skilled at intensity, and GenCast for global models.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.bands.outlook import Outlook, logit
from forecasting.bands.spread import Q10, Q90
from forecasting.corrections.form import SHIFT, Module, Terms, storm_state
from forecasting.corrections.pooling import PooledRuns, pooled
from forecasting.guidance.runs import Runs
from forecasting.guidance.votes import Votes
from forecasting.methods.learner import SCALE_KT
from forecasting.predictors.inputs import LEADS_H

EARLY_H, OFFSET_H = 16, 24
"""How long the cascade's knowledge of the present wind, and a run's error in it, are worth anything."""
TROPICS = (12, 20)
"""The cascade adds to skilled guidance equatorward of these latitudes. Beyond them, weather systems decide."""
# Assumed, as the data have one aid of each class and no members: the shares of each variance that widen the bands.
WITHIN_CLASS, BETWEEN_CLASSES, MEMBERS_SHARE, MEMBERS_EXCESS = 0.5, 0.03, 0.25, 0.5
_STANDARD_OFFSETS = np.array([-1.75, -1.28, -0.64, 0, 0.64, 1.28, 1.75])
"""The quantiles of skilled guidance's errors, in standard deviations."""
_STANDARD_BAND = float(_STANDARD_OFFSETS[Q90] - _STANDARD_OFFSETS[Q10])


def period(time: np.ndarray) -> np.ndarray:
    """Months since 1970."""
    return time.astype("datetime64[M]").astype(int)


def _disagreement(voters: PooledRuns, band_variance: np.ndarray) -> np.ndarray:
    """(case, lead) the variance, in square knots, that one class's runs and their members add to the bands'."""
    members_variance = voters.spread_kt**2
    excess = np.maximum(members_variance - band_variance, 0)
    from_members = MEMBERS_SHARE * members_variance + MEMBERS_EXCESS * excess
    return WITHIN_CLASS * voters.variance + from_members


@dataclass(frozen=True)
class GuidanceEvidence:
    prior: Outlook
    wind_kt: np.ndarray
    lat: np.ndarray
    runs: Runs
    votes: Votes
    without_shear: Outlook | None = None
    """The cascade before the shear module. The bands and chances were learnt beside that, so they look at it."""

    @cached_property
    def _skilled(self) -> PooledRuns:
        weight = self.votes.weight * ~self.votes.is_global
        return pooled(self.runs, self.votes, weight, self.prior.median_kt, self.wind_kt)

    @cached_property
    def _global(self) -> PooledRuns:
        weight = self.votes.weight * self.votes.is_global
        return pooled(self.runs, self.votes, weight, self.prior.median_kt, self.wind_kt)

    @cached_property
    def _global_alone(self) -> np.ndarray:
        return self._global.presence * (1 - self._skilled.presence)

    @cached_property
    def _tropical(self) -> np.ndarray:
        return np.nan_to_num(np.interp(np.abs(self.lat), TROPICS, (1, 0)), nan=0.5)[:, None]

    @cached_property
    def _gains(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each term that weighs the runs' winds, what multiplies the skilled pull and the global one in it."""
        skilled, alone = self._skilled.presence, self._global_alone
        both = skilled * self._global.presence
        stronger = self._global.pull_kt > 0
        nothing = np.zeros_like(alone)
        return {
            "cascade at first": (-skilled * np.exp(-LEADS_H / EARLY_H), nothing),
            "cascade in the tropics": (-skilled * self._tropical, nothing),
            "global beside skilled": (-both, both),
            "global, stronger": (nothing, alone * stronger),
            "global, weaker": (nothing, alone * ~stronger),
        }

    def anchor_kt(self) -> np.ndarray:
        return self.prior.median_kt + self._skilled.presence * self._skilled.pull_kt

    def shift_terms(self) -> Terms:
        skilled = self._skilled
        fading = np.exp(-LEADS_H / OFFSET_H)
        weighings = {
            name: on_skilled * skilled.pull_kt + on_global * self._global.pull_kt
            for name, (on_skilled, on_global) in self._gains.items()
        }
        return weighings | {
            "skilled offset": skilled.presence * skilled.offset_kt * fading,
            "skilled bias": skilled.presence * SCALE_KT / 4,
        }

    def weights(self, module: Module, period: np.ndarray) -> np.ndarray:
        """(pair, lead) the knots by which the median moves for each knot of a run's wind. The cascade has the rest."""
        fit, start = module.fit_for(period), self.runs.start
        on_skilled = {name: gain for name, (gain, _) in self._gains.items()}
        on_global = {name: gain for name, (_, gain) in self._gains.items()}
        skilled_weight = self._skilled.presence + module.total(SHIFT, on_skilled, fit)
        global_weight = module.total(SHIFT, on_global, fit)
        return skilled_weight[start] * self._skilled.shares + global_weight[start] * self._global.shares

    def unit_inputs(self) -> tuple[Terms, Terms, Terms]:
        inputs = {name: (values / SCALE_KT).clip(-4, 4) for name, values in self.shift_terms().items()}
        of_skilled = {name: values for name, values in inputs.items() if not name.startswith("global")}
        of_global = {name: values for name, values in inputs.items() if name.startswith("global")}
        return storm_state(self.prior, self.wind_kt), of_skilled, of_global

    def offsets_kt(self) -> np.ndarray:
        """Skilled guidance has errors of its own, whatever the shape of the cascade's."""
        skilled = self._skilled.presence[..., None]
        return skilled * 0.7 * SCALE_KT[:, None] * _STANDARD_OFFSETS + (1 - skilled) * self.prior.offsets_kt

    def _context_of(self, name: str, voters: PooledRuns, presence: np.ndarray, median_kt: np.ndarray) -> Terms:
        cascade = self.without_shear or self.prior
        band_kt = np.maximum(cascade.band_kt, 1)
        run_kt = self.prior.median_kt + voters.pull_kt
        apart_kt = np.abs(run_kt - cascade.median_kt)
        return {
            name: presence,
            f"{name}: wind": presence * np.log(np.maximum(median_kt, 15) / 55),
            f"{name}: weakness": presence * (45 - run_kt).clip(0, 30) / 15,
            f"{name}: rise": presence * np.tanh((median_kt - self.wind_kt[:, None]) / SCALE_KT / 2),
            f"{name}: tropics": presence * (self._tropical - 0.4),
            f"{name}: against the cascade": presence * (np.tanh(apart_kt / SCALE_KT) - 0.5),
            f"{name}: cascade's band": presence * np.log(band_kt / SCALE_KT / 2.2),
            f"{name}: age": presence * np.minimum(voters.age_h, 24) / 24,
            f"{name}: dissipated": presence * voters.dissipated,
            f"{name}: cascade's hazard": presence * (logit(cascade.hazard).clip(-6, 0) + 3) / 2,
        }

    def context_terms(self, median_kt: np.ndarray) -> Terms:
        of_skilled = self._context_of("skilled", self._skilled, self._skilled.presence, median_kt)
        of_global = self._context_of("global", self._global, self._global_alone, median_kt)
        return of_skilled | of_global

    def widened(self, offsets_kt: np.ndarray) -> np.ndarray:
        """The bands grow where the runs disagree: between the two classes, and within each."""
        skilled, globals_ = self._skilled, self._global
        band_kt = offsets_kt[..., Q90] - offsets_kt[..., Q10]
        variance = np.maximum(band_kt / _STANDARD_BAND, 1) ** 2
        between = BETWEEN_CLASSES * skilled.presence * globals_.presence * (skilled.pull_kt - globals_.pull_kt) ** 2
        among_skilled = skilled.presence * _disagreement(skilled, variance)
        among_global = globals_.presence * (1 - 0.8 * skilled.presence) * _disagreement(globals_, variance)
        return offsets_kt * np.sqrt(1 + (between + among_skilled + among_global) / variance)[..., None]

    def rapid_logit(self, outlook: Outlook) -> np.ndarray:
        return logit(outlook.implied_rapid(self.wind_kt))
