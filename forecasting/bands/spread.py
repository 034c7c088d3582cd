"""How far off a method's median tends to be: one small network that serves every method.

It sees the predictors and the method's own forecast, and learns from out-of-fold errors.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from forecasting.methods.layers import ramp
from forecasting.methods.learner import SCALE_KT
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs, between_knots, lead_index

LEVELS = np.array([0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95], np.float32)
Q05, Q10, Q25, MEDIAN, Q75, Q90, Q95 = range(len(LEVELS))
"""The place of each quantile among `LEVELS`."""
RAPID = ((30, 24), (45, 36), (70, 48))
"""Rapid intensification: a rise of at least so many knots in so many hours."""
RAPID_KT = np.array([rise_kt for rise_kt, _ in RAPID])
RAPID_LEADS = lead_index([lead_h for _, lead_h in RAPID])
LEAST_WIND_KT = 10
STRONGEST_KT = 185
"""No cyclone has been analysed above this."""


# Outputs are made at a few leads and interpolated, which keeps bands smooth and slow to overfit.
KNOTS_H = (6, 12, 24, 48, 84, 120)
_BETWEEN_KNOTS = between_knots(KNOTS_H).astype(np.float32)
_GAPS = len(LEVELS) - 1
_CURVES = 1 + _GAPS  # The hazard of dissipating, and then the gaps between levels.
OUTPUTS = len(RAPID) + _CURVES * len(KNOTS_H)
HAZARD_OUTPUTS = slice(len(RAPID), len(RAPID) + len(KNOTS_H))
_GAP_OFFSET, _USUAL_RAPID_LOGIT, _USUAL_ENDING_LOGIT = 0.5, -4, -3
"""Added to the outputs, so that an untrained network begins near the usual values."""


def _outward_sums() -> np.ndarray:
    """(gap, level): sums the gaps outward from the median, so that quantiles cannot cross.

    Each gap lies between the level of its own number and the next.
    """
    signs = np.zeros((_GAPS, len(LEVELS)), np.float32)
    for level in range(MEDIAN):
        signs[level:MEDIAN, level] = -1
    for level in range(MEDIAN + 1, len(LEVELS)):
        signs[MEDIAN:level, level] = 1
    return signs


_OUTWARD = _outward_sums()


def features(inputs: Inputs, change_kt: np.ndarray) -> np.ndarray:
    """(case, feature) what the network sees, given a method's (case, lead) forecast of the change in wind."""
    leads = lead_index(KNOTS_H)
    wind_kt = np.maximum(inputs.history_kt[:, :1] + change_kt[:, leads], LEAST_WIND_KT)
    parts = [
        inputs.values,
        2 * (change_kt / SCALE_KT)[:, leads],
        3 * np.log(wind_kt / 50),
        inputs.subtask[:, None] == SUBTASKS,
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def outputs(weights: Mapping[str, Any], values: Any) -> tuple[Any, Any, Any]:
    """Scaled (case, gap, lead) gaps between levels, and logits of a rapid rise and of ending in each step."""
    raw = ramp(values @ weights["hidden"]) @ weights["readout"] + weights["bias"]
    rapid, at_knots = raw[:, : len(RAPID)], raw[:, len(RAPID) :]
    curves = (at_knots.reshape(-1, len(KNOTS_H)) @ _BETWEEN_KNOTS).reshape(-1, _CURVES, len(LEADS_H))
    ending, gaps = curves[:, 0], curves[:, 1:]
    return ramp(gaps) + _GAP_OFFSET, rapid + _USUAL_RAPID_LOGIT, ending + _USUAL_ENDING_LOGIT


def offsets(gaps: Any) -> Any:
    """Scaled (case, lead, level) offsets from the median."""
    return gaps.swapaxes(1, 2) @ _OUTWARD


def widening(inputs: Inputs) -> np.ndarray:
    """(case, lead) factors on the offsets, which bring the 80% band to just over 80% on seasons 2008-2015.

    Storms that the network has not seen need slightly wider bands, and real estimates wider than simulated ones.
    """
    for_unseen_storms = np.interp(LEADS_H, (6, 120), (1.02, 1.08))
    for_real_estimates = np.interp(LEADS_H, (6, 48), (0.1, 0.02))
    is_estimate = np.asarray(inputs.column("real-time estimate"))[:, None]
    return (for_unseen_storms + for_real_estimates * is_estimate).astype(np.float32)
