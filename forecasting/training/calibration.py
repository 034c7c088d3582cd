"""Fitting the spread network to out-of-fold errors."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from forecasting.bands import spread
from forecasting.bands.outcomes import ended_in_step
from forecasting.corrections import form
from forecasting.methods.descent import descend
from forecasting.methods.learner import SCALE_KT, Weights
from forecasting.training import scoring
from forecasting.training.cases import TrainingCases

UNITS, STEPS, BATCH = 48, 2500, 256
RATE, DECAY = 5e-3, 0.6
RAPID_WEIGHT, ENDING_WEIGHT = 4.0, 0.5
RECENT_SEASONS = 9


@dataclass(frozen=True)
class _Outcomes:
    features: Any
    error: Any
    rapid: Any
    ended: Any


jax.tree_util.register_dataclass(_Outcomes)


@jax.jit
def _fit(weights: Any, outcomes: _Outcomes, batches: Any) -> Any:
    def loss(weights: Any, rows: Any) -> Any:
        gaps, rapid, ending = spread.outputs(weights, outcomes.features[rows])
        offsets, error, ended = spread.offsets(gaps), outcomes.error[rows], outcomes.ended[rows]
        miss = jnp.nan_to_num(error)[..., None] - offsets
        pinball = jnp.isfinite(error)[..., None] * jnp.maximum(spread.LEVELS * miss, (spread.LEVELS - 1) * miss)
        at_risk = 1 - jnp.pad(ended[:, :-1], ((0, 0), (1, 0)))
        return (
            pinball.sum() / len(spread.LEVELS)
            + RAPID_WEIGHT * optax.sigmoid_binary_cross_entropy(rapid, outcomes.rapid[rows]).sum()
            + ENDING_WEIGHT * (at_risk * optax.sigmoid_binary_cross_entropy(ending, ended)).sum()
        )

    return descend(loss, weights, batches, RATE, DECAY)


def _for_recent_seasons(weights: Weights, outcomes: _Outcomes, rows: np.ndarray) -> Weights:
    """Agencies now follow systems for longer, so the hazard of ending is centred on the latest southern tracks."""
    ended = outcomes.ended[rows]
    _, _, ending_logit = spread.outputs(weights, outcomes.features[rows])
    slopes = scoring.log_loss(ended_in_step(ended), ending_logit)
    constant = {"constant": np.ones(ended.shape)}
    shift = scoring.fit(constant, slopes, np.ones(len(rows)), scoring.Penalty(size=1, roughness=100))["constant"]
    bias = weights["bias"].copy()
    bias[spread.HAZARD_OUTPUTS] += np.interp(spread.KNOTS_H, form.KNOTS_H, shift)
    return weights | {"bias": bias}


def _untrained(features: int, rng: np.random.Generator) -> Weights:
    return {
        "hidden": rng.normal(0, 0.5 / features**0.5, (features, UNITS)).astype(np.float32),
        "readout": np.zeros((UNITS, spread.OUTPUTS), np.float32),
        "bias": np.zeros(spread.OUTPUTS, np.float32),
    }


def calibrate(
    cases: TrainingCases, forecast_kt: np.ndarray, allowed: np.ndarray, rng: np.random.Generator, effort: float
) -> list[Weights]:
    """One network for each row of the (member, case) mask, from out-of-fold forecasts of change."""
    change_kt = cases.samples.change_kt
    outcomes = _Outcomes(
        spread.features(cases.samples.inputs, forecast_kt),
        (change_kt - forecast_kt) / SCALE_KT,
        (change_kt[:, spread.RAPID_LEADS] >= spread.RAPID_KT).astype(np.float32),
        cases.ended.astype(np.float32),
    )
    recent = cases.samples.home & (cases.last_season > cases.last_season.max() - RECENT_SEASONS)
    steps = max(200, round(effort * STEPS))
    fitted = []
    for rows in allowed:
        start = _untrained(outcomes.features.shape[1], rng)
        batches = rng.choice(np.flatnonzero(rows), (steps, BATCH)).astype(np.int32)
        weights = {name: np.asarray(array) for name, array in _fit(start, outcomes, batches).items()}
        fitted.append(_for_recent_seasons(weights, outcomes, np.flatnonzero(rows & recent)))
    return fitted
