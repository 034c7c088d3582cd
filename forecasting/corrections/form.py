"""The form that both modules share: named terms, each with a coefficient that varies smoothly with lead.

Some of the terms may be the outputs of hidden units.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from forecasting.bands.outlook import Outlook, logit
from forecasting.bands.spread import MEDIAN, RAPID_LEADS
from forecasting.methods.array_backend import sigmoid
from forecasting.methods.learner import SCALE_KT
from forecasting.methods.leaving_out import MEMBERS, left_out_by
from forecasting.predictors.inputs import LEADS_H, between_knots

Terms = dict[str, np.ndarray]
"""(case, lead) values by name, all 0 where the module has no evidence."""
KNOTS_H = (6, 12, 24, 48, 96, 120)
BETWEEN_KNOTS = between_knots(KNOTS_H)
"""(knot, lead)"""
SHIFT, BELOW, ABOVE, ENDING, RAPID = ("shift", "below", "above", "ending", "rapid")
"""What terms can change: the median, the log of the bands' width on each side, and the log-odds of each chance."""
HIDDEN, UNITS = "hidden", 6


class Evidence(Protocol):
    """What one module makes of some cases, before any coefficient is applied."""

    @property
    def prior(self) -> Outlook:
        """The distribution from the module before."""

    @property
    def wind_kt(self) -> np.ndarray:
        """The present winds."""

    def anchor_kt(self) -> np.ndarray:
        """(case, lead) the median if every coefficient were 0."""

    def shift_terms(self) -> Terms:
        """In knots."""

    def unit_inputs(self) -> tuple[Terms, Terms, Terms]:
        """Of order 1: the state of the storm, then the module's first kind of evidence, then its second."""

    def offsets_kt(self) -> np.ndarray:
        """(case, lead, level) the quantiles less the median, if every coefficient were 0."""

    def context_terms(self, median_kt: np.ndarray) -> Terms:
        """Of order 1, for the bands and the chances."""

    def widened(self, offsets_kt: np.ndarray) -> np.ndarray:
        """Offsets with any uncertainty that is not learnt."""

    def rapid_logit(self, outlook: Outlook) -> np.ndarray:
        """(case, threshold) the log-odds of a rapid rise under the new distribution, if every coefficient were 0."""


def storm_state(prior: Outlook, wind_kt: np.ndarray) -> Terms:
    """What the modules before expect of the storm, as inputs to hidden units."""
    ones = np.ones(prior.median_kt.shape)
    return {
        "constant": ones,
        "lead": ones * np.log(LEADS_H / 36),
        "wind": ones * (wind_kt[:, None] - 60) / 30,
        "rise": ((prior.median_kt - wind_kt[:, None]) / SCALE_KT).clip(-4, 4),
        "band": (prior.band_kt / SCALE_KT - 2.5).clip(-4, 4),
    }


@dataclass(frozen=True)
class Module:
    """Coefficients, fitted once without each sixth of the periods and once on all of them."""

    coefficients: Mapping[str, np.ndarray]
    """(fit, knot) by "part/term", and (fit, unit) by "hidden/input"."""
    periods: tuple[int, ...]
    """The seasons or months that it learnt from."""

    def fit_for(self, period: np.ndarray) -> np.ndarray:
        """For each case, the fit that never saw its storm."""
        return np.where(np.isin(period, self.periods), left_out_by(period), MEMBERS)

    def by_lead(self, part: str, term: str, fit: np.ndarray) -> np.ndarray:
        """(case, lead) coefficients. A term that the module was fitted without has none."""
        knots = self.coefficients.get(f"{part}/{term}")
        return np.zeros((len(fit), len(LEADS_H))) if knots is None else (knots @ BETWEEN_KNOTS)[fit]

    def total(self, part: str, terms: Terms, fit: np.ndarray) -> np.ndarray:
        """(case, lead) the sum of the terms, each times its coefficient for this part."""
        return np.sum([values * self.by_lead(part, term, fit) for term, values in terms.items()], axis=0)

    def _into_units(self, inputs: Terms, fit: np.ndarray) -> np.ndarray:
        """(case, lead, unit) the weighted sum of these inputs."""
        weighted = (
            values[..., None] * self.coefficients[f"{HIDDEN}/{name}"][fit, None] for name, values in inputs.items()
        )
        return np.asarray(sum(weighted))

    def unit_terms(self, evidence: Evidence, fit: np.ndarray) -> Terms:
        """In knots: what the evidence changes in each unit. So a unit is silent without it."""
        if not any(name.startswith(HIDDEN) for name in self.coefficients):
            return {}
        state, first, second = (self._into_units(inputs, fit) for inputs in evidence.unit_inputs())
        outputs = np.tanh(state + (first + second)) - np.tanh(state)
        return {f"unit {number}": SCALE_KT * outputs[..., number] for number in range(UNITS)}

    def median_kt(self, evidence: Evidence, period: np.ndarray) -> np.ndarray:
        fit = self.fit_for(period)
        terms = evidence.shift_terms() | self.unit_terms(evidence, fit)
        return evidence.anchor_kt() + self.total(SHIFT, terms, fit)

    def _offsets_kt(self, evidence: Evidence, context: Terms, fit: np.ndarray) -> np.ndarray:
        offsets_kt = evidence.offsets_kt().copy()
        offsets_kt[..., :MEDIAN] *= np.exp(self.total(BELOW, context, fit))[..., None]
        offsets_kt[..., MEDIAN:] *= np.exp(self.total(ABOVE, context, fit))[..., None]
        return evidence.widened(offsets_kt)

    def _p_ended(self, evidence: Evidence, context: Terms, fit: np.ndarray) -> np.ndarray:
        hazard = sigmoid(logit(evidence.prior.hazard) + self.total(ENDING, context, fit))
        return (1 - np.cumprod(1 - hazard, axis=1)).astype(np.float32)

    def outlook(self, evidence: Evidence, period: np.ndarray) -> Outlook:
        """The new distribution. `period` is each case's season or month, which chooses the fit."""
        fit = self.fit_for(period)
        median_kt = self.median_kt(evidence, period)
        context = evidence.context_terms(median_kt)
        quantiles_kt = (median_kt[..., None] + self._offsets_kt(evidence, context, fit)).astype(np.float32)
        p_ended = self._p_ended(evidence, context, fit)
        base_logit = evidence.rapid_logit(Outlook(quantiles_kt, evidence.prior.p_rapid, p_ended))
        p_rapid = sigmoid(base_logit + self.total(RAPID, context, fit)[:, RAPID_LEADS])
        return Outlook(quantiles_kt, p_rapid.astype(np.float32), p_ended)
