"""Climatology and persistence: a quadratic regression on wind, 12 h trend, position, motion and date."""

import numpy as np

from forecasting.methods import ridge
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import LEADS_H, Inputs

_PREDICTORS = (
    "constant",
    "wind",
    "real-time estimate",
    "latitude",
    "sine of date",
    "cosine of date",
    "southern sine 1 of longitude",
    "southern cosine 1 of longitude",
)
_RIDGE = 1.0
_RANGE = 4
"""A quadratic runs away outside the range of its data, so each predictor is held within this."""
_LONGEST = 3
"""Fixes used, at most. There is one regression for each number up to this."""


def _terms(inputs: Inputs, rows: np.ndarray, fixes: int) -> np.ndarray:
    names = (*_PREDICTORS, f"poleward over {fixes - 1}", f"eastward over {fixes - 1}")
    trend = (inputs.history_kt[:, 0] - inputs.history_kt[:, fixes - 1]) / 10
    columns = [values for values in map(inputs.column, names) if values is not None]
    linear = np.column_stack([trend, *columns])[rows].clip(-_RANGE, _RANGE)
    first, second = np.triu_indices(linear.shape[1])
    return linear[:, first] * linear[:, second]


def _regression(samples: Samples, fixes: int) -> np.ndarray:
    rows = np.flatnonzero(samples.home & (samples.inputs.subtask >= fixes))
    order, change_kt, ends = ridge.longest_first(samples.change_kt[rows])
    share = np.sqrt(samples.weight[rows[order], None], dtype=float)
    terms = _terms(samples.inputs, rows[order], fixes) * share
    coefficients, _ = ridge.by_lead(terms.T, change_kt * share, ends, _RIDGE)
    return coefficients.astype(np.float32).T


def fit(samples: Samples, rng: np.random.Generator, effort: float) -> Weights:
    return {str(fixes): _regression(samples, fixes) for fixes in range(1, _LONGEST + 1)}


def predict(weights: Weights, inputs: Inputs) -> np.ndarray:
    change_kt = np.empty((len(inputs), len(LEADS_H)), np.float32)
    for fixes in range(1, _LONGEST + 1):
        rows = np.flatnonzero(np.minimum(inputs.subtask, _LONGEST) == fixes)
        if len(rows):
            change_kt[rows] = _terms(inputs, rows, fixes) @ weights[str(fixes)]
    return change_kt
