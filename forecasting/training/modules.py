"""Fitting the shear and guidance modules to the errors of the cascade, on storms that it did not see."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from joblib import delayed

from forecasting.bands import outcomes
from forecasting.bands.outlook import logit
from forecasting.bands.spread import MEDIAN, RAPID_LEADS
from forecasting.corrections.form import ABOVE, BELOW, ENDING, HIDDEN, RAPID, SHIFT, Evidence, Module, Terms
from forecasting.methods.learner import SCALE_KT
from forecasting.methods.leaving_out import MEMBERS, left_out_by
from forecasting.support.progress import Progress, silent
from forecasting.training import hidden_units, scoring
from forecasting.training.jobs import run_jobs
from forecasting.training.scoring import Penalty


@dataclass(frozen=True)
class Lesson:
    """Cases for one module to learn from."""

    evidence: Evidence
    observed_kt: np.ndarray
    """(case, lead); NaN where there is no fix."""
    ended: np.ndarray
    """(case, lead) whether the system had dissipated; NaN where that is unknown."""
    weight: np.ndarray
    storm: np.ndarray
    period: np.ndarray
    shift_penalty: Penalty
    band_penalty: Penalty
    ending_penalty: Penalty
    rapid_penalty: Penalty
    controls: Terms = field(default_factory=dict)
    """Terms that take up what is peculiar to the sample. They are fitted, and then left out."""
    widening: dict[str, float] = field(default_factory=dict)
    """Factors on the fitted bands, where each of these terms is 1."""
    hidden_units: bool = False

    def unseen(self, fit: int) -> np.ndarray:
        """The cases that a fit must not learn from: all of any storm that was about in its periods."""
        return pd.Series(left_out_by(self.period) == fit).groupby(self.storm).transform("any").to_numpy()


class _Fitting:
    """One fit of a module, part by part. Each part is learnt given those before it."""

    def __init__(self, lesson: Lesson, weight: np.ndarray) -> None:
        self.lesson, self.evidence, self.weight = lesson, lesson.evidence, weight
        self.coefficients: dict[str, np.ndarray] = {}
        self._controls_kt = {name: SCALE_KT * values for name, values in lesson.controls.items()}
        self._any_fit = np.zeros(len(weight), int)

    @property
    def _so_far(self) -> Module:
        """With these coefficients as every one of its fits."""
        return Module({name: np.tile(knots, (MEMBERS + 1, 1)) for name, knots in self.coefficients.items()}, ())

    def _median_kt(self) -> np.ndarray:
        return self._so_far.median_kt(self.evidence, self._any_fit)

    def _control_shift_kt(self) -> np.ndarray:
        return self._so_far.total(SHIFT, self._controls_kt, self._any_fit)

    def _keep(self, part: str, found: dict[str, np.ndarray]) -> None:
        self.coefficients |= {f"{part}/{name}": values for name, values in found.items()}

    def _learn(self, part: str, terms: Terms, slopes: scoring.Slopes, penalty: Penalty) -> None:
        self._keep(part, scoring.fit(terms, slopes, self.weight, penalty))

    def learn_median(self) -> None:
        """From the module's own terms, and from any hidden units that it has by now."""
        terms = self.evidence.shift_terms() | self._controls_kt | self._so_far.unit_terms(self.evidence, self._any_fit)
        slopes = scoring.absolute_error(self.lesson.observed_kt - self.evidence.anchor_kt())
        self._learn(SHIFT, terms, slopes, self.lesson.shift_penalty)

    def evolve_units(self, rng: np.random.Generator) -> None:
        linear_kt = self._median_kt() + self._control_shift_kt()
        miss = (self.lesson.observed_kt - linear_kt) / SCALE_KT
        self._keep(HIDDEN, hidden_units.evolve(self.evidence.unit_inputs(), miss, self.weight, rng))

    def context(self) -> Terms:
        return self.evidence.context_terms(self._median_kt()) | self.lesson.controls

    def learn_bands(self, context: Terms) -> None:
        offsets_kt = self.evidence.offsets_kt()
        miss_kt = self.lesson.observed_kt - self._median_kt() - self._control_shift_kt()

        def widened_kt(log_factor: np.ndarray) -> np.ndarray:
            return self.evidence.widened(offsets_kt * np.exp(log_factor)[..., None])

        for part, side in ((BELOW, slice(MEDIAN)), (ABOVE, slice(MEDIAN + 1, None))):
            self._learn(part, context, scoring.coverage(miss_kt, widened_kt, side), self.lesson.band_penalty)

    def learn_ending(self, context: Terms) -> None:
        slopes = scoring.log_loss(outcomes.ended_in_step(self.lesson.ended), logit(self.evidence.prior.hazard))
        self._learn(ENDING, context, slopes, self.lesson.ending_penalty)

    def learn_rapid(self, context: Terms) -> None:
        """The outcome is known only at the thresholds' leads."""
        lesson, evidence = self.lesson, self.evidence
        happened = np.full(lesson.observed_kt.shape, np.nan)
        happened[:, RAPID_LEADS] = outcomes.intensified_rapidly(evidence.wind_kt, lesson.observed_kt, lesson.ended)
        base_logit = np.zeros(happened.shape)
        base_logit[:, RAPID_LEADS] = evidence.rapid_logit(self._so_far.outlook(evidence, self._any_fit))
        self._learn(RAPID, context, scoring.log_loss(happened, base_logit), lesson.rapid_penalty)

    def widen_bands(self) -> None:
        for term, factor in self.lesson.widening.items():
            self.coefficients[f"{BELOW}/{term}"] += np.log(factor)
            self.coefficients[f"{ABOVE}/{term}"] += np.log(factor)


def fit_once(lesson: Lesson, weight: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """One set of coefficients, by "part/term": the median first, then the bands about it, then the chances."""
    fitting = _Fitting(lesson, weight)
    fitting.learn_median()
    if lesson.hidden_units:
        fitting.evolve_units(rng)
        fitting.learn_median()
    context = fitting.context()
    fitting.learn_bands(context)
    fitting.learn_ending(context)
    fitting.learn_rapid(context)
    fitting.widen_bands()
    return {
        name: knots for name, knots in fitting.coefficients.items() if name.partition("/")[2] not in lesson.controls
    }


def fit_module(lesson: Lesson, rng: np.random.Generator, progress: Progress = silent) -> Module:
    """One fit without each member's periods, and a last one on them all."""
    jobs = {
        fit: delayed(fit_once)(lesson, lesson.weight * ~lesson.unseen(fit), own_rng)
        for fit, own_rng in enumerate(rng.spawn(MEMBERS + 1))
    }
    fits = list(run_jobs("Fitting the module", jobs, progress).values())
    coefficients = {name: np.array([each[name] for each in fits], np.float32) for name in fits[0]}
    return Module(coefficients, tuple(np.unique(lesson.period).tolist()))
