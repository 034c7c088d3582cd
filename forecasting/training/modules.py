"""Fitting the shear and guidance modules to the errors of the cascade, on storms that it did not see."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from joblib import delayed

from forecasting.bands.outlook import logit
from forecasting.bands.spread import MEDIAN, RAPID_KT, RAPID_LEADS
from forecasting.corrections.form import ABOVE, BELOW, ENDING, HIDDEN, RAPID, SHIFT, Evidence, Module, Terms
from forecasting.methods.learner import SCALE_KT
from forecasting.methods.leaving_out import MEMBERS, left_out_by
from forecasting.support import processes
from forecasting.support.progress import Progress, silent
from forecasting.training import hidden_units, scoring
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


def _rapid_outcomes(lesson: Lesson) -> np.ndarray:
    """(case, lead), known only at the thresholds' leads. A system that dissipated did not intensify."""
    rise_kt = lesson.observed_kt[:, RAPID_LEADS] - lesson.evidence.wind_kt[:, None]
    happened = np.full(lesson.observed_kt.shape, np.nan)
    happened[:, RAPID_LEADS] = np.where(
        np.isnan(rise_kt), np.where(lesson.ended[:, RAPID_LEADS] == 1, 0, np.nan), rise_kt >= RAPID_KT
    )
    return happened


def fit_once(lesson: Lesson, weight: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """The median first, then the bands about it, then the chances."""
    evidence, fitted, everywhere = lesson.evidence, {}, np.zeros(len(weight), int)

    def learn(part: str, terms: Terms, slopes: scoring.Slopes, penalty: Penalty) -> None:
        found = scoring.fit(terms, slopes, weight, penalty)
        fitted.update({f"{part}/{name}": knots for name, knots in found.items()})

    def so_far() -> Module:
        return Module({name: np.tile(knots, (MEMBERS + 1, 1)) for name, knots in fitted.items()}, ())

    controls_kt = {name: SCALE_KT * values for name, values in lesson.controls.items()}
    miss = scoring.absolute_error(lesson.observed_kt - evidence.anchor_kt())
    learn(SHIFT, evidence.shift_terms() | controls_kt, miss, lesson.shift_penalty)
    if lesson.hidden_units:
        linear_kt = so_far().median_kt(evidence, everywhere) + so_far().total(SHIFT, controls_kt, everywhere)
        evolved = hidden_units.evolve(evidence.unit_inputs(), (lesson.observed_kt - linear_kt) / SCALE_KT, weight, rng)
        fitted.update({f"{HIDDEN}/{name}": weights for name, weights in evolved.items()})
        learn(
            SHIFT,
            evidence.shift_terms() | controls_kt | so_far().unit_terms(evidence, everywhere),
            miss,
            lesson.shift_penalty,
        )
    median_kt = so_far().median_kt(evidence, everywhere)
    context, offsets_kt = evidence.context_terms(median_kt) | lesson.controls, evidence.offsets_kt()
    miss_kt = lesson.observed_kt - median_kt - so_far().total(SHIFT, controls_kt, everywhere)
    for part, side in ((BELOW, slice(MEDIAN)), (ABOVE, slice(MEDIAN + 1, None))):
        slopes = scoring.coverage(
            miss_kt, lambda widening: evidence.widened(offsets_kt * np.exp(widening)[..., None]), side
        )
        learn(part, context, slopes, lesson.band_penalty)
    at_risk = np.pad(lesson.ended[:, :-1], ((0, 0), (1, 0))) == 0
    learn(
        ENDING,
        context,
        scoring.log_loss(np.where(at_risk, lesson.ended, np.nan), logit(evidence.prior.hazard)),
        lesson.ending_penalty,
    )
    base_logit = np.zeros(median_kt.shape)
    base_logit[:, RAPID_LEADS] = evidence.rapid_logit(so_far().outlook(evidence, everywhere))
    learn(RAPID, context, scoring.log_loss(_rapid_outcomes(lesson), base_logit), lesson.rapid_penalty)
    for term, factor in lesson.widening.items():
        fitted[f"{BELOW}/{term}"] += np.log(factor)
        fitted[f"{ABOVE}/{term}"] += np.log(factor)
    return {name: knots for name, knots in fitted.items() if name.partition("/")[2] not in lesson.controls}


def fit_module(lesson: Lesson, rng: np.random.Generator, progress: Progress = silent) -> Module:
    fits: list[dict[str, np.ndarray]] = []
    jobs = [
        delayed(fit_once)(lesson, lesson.weight * ~lesson.unseen(fit), own)
        for fit, own in enumerate(rng.spawn(MEMBERS + 1))
    ]
    progress("Fitting the module", 0, len(jobs))
    for fitted in processes.results(jobs):
        fits.append(fitted)
        progress("Fitting the module", len(fits), len(jobs))
    coefficients = {name: np.array([each[name] for each in fits], np.float32) for name in fits[0]}
    return Module(coefficients, tuple(np.unique(lesson.period).tolist()))
