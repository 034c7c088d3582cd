"""Fitting a module's coefficients by Fisher scoring, for all leads at once."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from forecasting.bands.spread import LEVELS
from forecasting.corrections.form import BETWEEN_KNOTS, KNOTS_H, Terms
from forecasting.methods.array_backend import sigmoid
from forecasting.methods.learner import SCALE_KT

Slopes = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From the (case, lead) sum of the terms to the loss's slope and curvature there; NaN where the outcome is unknown."""
ROUNDS = 15
_STIFF = 1e9
_DENSITY = 0.2
"""A quantile's distance from the median, times the density there. It is about the same at each of our levels."""


@dataclass(frozen=True)
class Penalty:
    """Each is in units of the curvature that one case gives."""

    size: float | np.ndarray
    """On each coefficient; one value, or one for each knot."""
    roughness: float = 0
    """On the step from each knot to the next."""
    by_term: dict[str, np.ndarray] = field(default_factory=dict)
    """In place of `size`."""
    positive: tuple[str, ...] = ()
    """The terms whose coefficients may not be negative."""

    def matrix(self, terms: Terms) -> np.ndarray:
        steps = np.diff(np.eye(len(KNOTS_H)), axis=0)
        sizes = [np.broadcast_to(self.by_term.get(name, self.size), len(KNOTS_H)) for name in terms]
        return np.diag(np.concatenate(sizes)) + np.kron(np.eye(len(terms)), self.roughness * steps.T @ steps)


def absolute_error(miss_kt: np.ndarray) -> Slopes:
    """In units of each lead's usual change, by reweighted least squares."""

    def slopes(total_kt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        curvature = 1 / (SCALE_KT * np.maximum(np.abs(total_kt - miss_kt), 0.1 * SCALE_KT))
        return curvature * (total_kt - miss_kt), curvature

    return slopes


def coverage(miss_kt: np.ndarray, offsets_kt: Callable[[np.ndarray], np.ndarray], side: slice) -> Slopes:
    """Zero where each level on one side has its share of outcomes beyond it. `offsets_kt` takes the log widening."""
    outward = np.sign(LEVELS[side] - 0.5)

    def slopes(widening: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        surplus = ((miss_kt[..., None] <= offsets_kt(widening)[..., side]) - LEVELS[side]) @ outward
        slope = np.where(np.isnan(miss_kt), np.nan, surplus.astype(float))
        return slope, np.full(miss_kt.shape, 1.5 * _DENSITY * len(outward))

    return slopes


def log_loss(happened: np.ndarray, base_logit: np.ndarray) -> Slopes:
    def slopes(total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chance = sigmoid(base_logit + total)
        return chance - happened, chance * (1 - chance) + 0.02

    return slopes


def _derivatives(
    values: np.ndarray, coefficients: np.ndarray, slopes: Slopes, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient and Hessian in the flattened (term, knot) coefficients, for (lead, case, term) values."""
    by_lead = (coefficients @ BETWEEN_KNOTS).T.astype(np.float32)
    total = (values @ by_lead[..., None])[..., 0].T
    slope, curvature = slopes(total)
    is_unknown = np.isnan(slope)

    def weighted(by_case: np.ndarray) -> np.ndarray:
        return np.where(is_unknown, 0, by_case * weight[:, None]).T.astype(np.float32)

    gradient_by_lead = (weighted(slope)[:, None] @ values)[:, 0]
    hessian_by_lead = (values * weighted(curvature)[..., None]).swapaxes(1, 2) @ values
    gradient = np.einsum("lt,kl->tk", gradient_by_lead, BETWEEN_KNOTS)
    hessian = np.einsum("lts,kl,jl->tksj", hessian_by_lead, BETWEEN_KNOTS, BETWEEN_KNOTS)
    return gradient.ravel(), hessian.reshape(coefficients.size, -1)


def fit(terms: Terms, slopes: Slopes, weight: np.ndarray, penalty: Penalty) -> dict[str, np.ndarray]:
    """Each term's coefficients at the knots. `weight` is for each case.

    A coefficient that may not be negative is held at 0 from the round in which it first is.
    """
    values = np.stack(list(terms.values()), axis=-1, dtype=np.float32).swapaxes(0, 1).copy()
    coefficients = np.zeros((len(terms), len(KNOTS_H)))
    is_bounded = np.array([name in penalty.positive for name in terms])[:, None]
    is_held = np.zeros(coefficients.shape, bool)
    own_stiffness = penalty.matrix(terms)
    for _ in range(ROUNDS):
        gradient, hessian = _derivatives(values, coefficients, slopes, weight)
        stiffness = own_stiffness + np.diag(_STIFF * is_held.ravel())
        step = np.linalg.solve(hessian + stiffness, gradient + stiffness @ coefficients.ravel())
        coefficients -= step.reshape(coefficients.shape)
        is_held |= is_bounded & (coefficients < 0)
    coefficients[is_held] = 0
    return dict(zip(terms, coefficients, strict=True))
