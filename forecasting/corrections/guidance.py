"""The guidance module: other models' winds.

Runs fall in two classes. FNV3 stands for those that are skilled at intensity, and GenCast for global models.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.bands.outlook import Outlook, logit
from forecasting.corrections.form import SHIFT, Module, Terms, storm_state
from forecasting.guidance.runs import Runs, joined_to_now
from forecasting.guidance.votes import Votes
from forecasting.methods.learner import SCALE_KT
from forecasting.predictors.inputs import LEADS_H, STEP_H

FADE_H = 24
"""Past its last point, a run keeps its distance from the cascade, and its vote falls by a factor of e in this time."""
EARLY_H, OFFSET_H = 16, 24
"""How long the cascade's knowledge of the present wind, and a run's error in it, are worth anything."""
TROPICS = (12, 20)
"""The cascade adds to skilled guidance equatorward of these latitudes. Beyond them, weather systems decide."""
REMNANT_KT = 35
"""A run that ends below this wind forecasts dissipation. One that ends above it has only stopped."""
# Assumed, as the data have one aid of each class and no members: the shares of each variance that widen the bands.
WITHIN_CLASS, BETWEEN_CLASSES, MEMBERS_SHARE, MEMBERS_EXCESS = 0.5, 0.03, 0.25, 0.5
_STANDARD_OFFSETS = np.array([-1.75, -1.28, -0.64, 0, 0.64, 1.28, 1.75])


def period(time: np.ndarray) -> np.ndarray:
    """Months since 1970."""
    return time.astype("datetime64[M]").astype(int)


@dataclass(frozen=True)
class _Class:
    """The voters of one class, as one run. Arrays are (case, lead), but for `shares`."""

    presence: np.ndarray
    """1 where one of them reaches, fading to 0 beyond."""
    pull_kt: np.ndarray
    """Their wind less the cascade's."""
    offset_kt: np.ndarray
    """The present wind less theirs for the present time."""
    variance: np.ndarray
    spread_kt: np.ndarray
    age_h: np.ndarray
    dissipated: np.ndarray
    shares: np.ndarray
    """(pair, lead)"""


def _combined(runs: Runs, votes: Votes, weight: np.ndarray, cascade_kt: np.ndarray, wind_kt: np.ndarray) -> _Class:
    series_kt = joined_to_now(runs.wind_kt, wind_kt[runs.start])
    pull_kt = series_kt[:, 1:] - cascade_kt[runs.start]
    last = np.maximum(np.isfinite(pull_kt).sum(axis=1, keepdims=True) - 1, 0)
    beyond_h = STEP_H * np.maximum(np.arange(len(LEADS_H)) - last, 0)
    pull_kt = np.where(beyond_h > 0, np.take_along_axis(pull_kt, last, 1), pull_kt)
    fade = np.exp(-beyond_h / FADE_H) * (weight > 0)[:, None]
    presence, total = np.zeros((2, *cascade_kt.shape))
    np.maximum.at(presence, runs.start, fade)
    np.add.at(total, runs.start, weight[:, None] * fade)
    shares = weight[:, None] * fade / np.maximum(total[runs.start], 1e-12)

    def mean(values: np.ndarray) -> np.ndarray:
        result = np.zeros(cascade_kt.shape)
        np.add.at(result, runs.start, shares * np.nan_to_num(values))
        return result

    mean_pull_kt = mean(pull_kt)
    return _Class(
        presence,
        mean_pull_kt,
        mean(wind_kt[runs.start, None] - series_kt[:, :1]),
        mean((pull_kt - mean_pull_kt[runs.start]) ** 2),
        mean(votes.spread_kt[:, 1:]),
        mean(runs.age_h[:, None]),
        mean((beyond_h > 0) & (np.take_along_axis(series_kt[:, 1:], last, 1) < REMNANT_KT)),
        shares,
    )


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
    def _skilled(self) -> _Class:
        weight = self.votes.weight * ~self.votes.is_global
        return _combined(self.runs, self.votes, weight, self.prior.median_kt, self.wind_kt)

    @cached_property
    def _global(self) -> _Class:
        weight = self.votes.weight * self.votes.is_global
        return _combined(self.runs, self.votes, weight, self.prior.median_kt, self.wind_kt)

    @cached_property
    def _global_alone(self) -> np.ndarray:
        return self._global.presence * (1 - self._skilled.presence)

    @cached_property
    def _tropical(self) -> np.ndarray:
        return np.nan_to_num(np.interp(np.abs(self.lat), TROPICS, (1, 0)), nan=0.5)[:, None]

    @cached_property
    def _gains(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each term that weighs the runs' winds, what multiplies the skilled pull and the global one in it."""
        skilled, alone, nothing = self._skilled.presence, self._global_alone, np.zeros_like(self._global_alone)
        stronger, both = self._global.pull_kt > 0, skilled * self._global.presence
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
        skilled, globals_, fading = self._skilled, self._global, np.exp(-LEADS_H / OFFSET_H)
        weighings = {
            name: own * skilled.pull_kt + other * globals_.pull_kt for name, (own, other) in self._gains.items()
        }
        return weighings | {
            "skilled offset": skilled.presence * skilled.offset_kt * fading,
            "skilled bias": skilled.presence * SCALE_KT / 4,
        }

    def weights(self, module: Module, period: np.ndarray) -> np.ndarray:
        """(pair, lead) the knots by which the median moves for each knot of a run's wind. The cascade has the rest."""
        fit, start = module.fit_for(period), self.runs.start
        skilled, globals_ = (
            module.total(SHIFT, {name: gains[side] for name, gains in self._gains.items()}, fit) for side in (0, 1)
        )
        return (self._skilled.presence + skilled)[start] * self._skilled.shares + globals_[start] * self._global.shares

    def unit_inputs(self) -> tuple[Terms, Terms, Terms]:
        inputs = {name: (values / SCALE_KT).clip(-4, 4) for name, values in self.shift_terms().items()}
        of_globals = {name: inputs.pop(name) for name in list(inputs) if name.startswith("global")}
        return storm_state(self.prior, self.wind_kt), inputs, of_globals

    def offsets_kt(self) -> np.ndarray:
        """Skilled guidance has errors of its own, whatever the shape of the cascade's."""
        own_kt, skilled = self.prior.quantiles_kt - self.prior.median_kt[..., None], self._skilled.presence[..., None]
        return skilled * 0.7 * SCALE_KT[:, None] * _STANDARD_OFFSETS + (1 - skilled) * own_kt

    def context_terms(self, median_kt: np.ndarray) -> Terms:
        terms: Terms = {}
        cascade = self.without_shear or self.prior
        band_kt = np.maximum(cascade.quantiles_kt[..., -2] - cascade.quantiles_kt[..., 1], 1)
        for name, voters, presence in (
            ("skilled", self._skilled, self._skilled.presence),
            ("global", self._global, self._global_alone),
        ):
            run_kt = self.prior.median_kt + voters.pull_kt
            apart_kt = np.abs(run_kt - cascade.median_kt)
            terms |= {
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
        return terms

    def widened(self, offsets_kt: np.ndarray) -> np.ndarray:
        skilled, globals_ = self._skilled, self._global
        variance = np.maximum((offsets_kt[..., -2] - offsets_kt[..., 1]) / (2 * 1.28), 1) ** 2
        extra = BETWEEN_CLASSES * skilled.presence * globals_.presence * (skilled.pull_kt - globals_.pull_kt) ** 2
        for voters, presence in (
            (skilled, skilled.presence),
            (globals_, globals_.presence * (1 - 0.8 * skilled.presence)),
        ):
            members = MEMBERS_SHARE * voters.spread_kt**2 + MEMBERS_EXCESS * np.maximum(
                voters.spread_kt**2 - variance, 0
            )
            extra = extra + presence * (WITHIN_CLASS * voters.variance + members)
        return offsets_kt * np.sqrt(1 + extra / variance)[..., None]

    def rapid_logit(self, outlook: Outlook) -> np.ndarray:
        return logit(outlook.implied_rapid(self.wind_kt))
