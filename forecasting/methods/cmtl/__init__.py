"""The default method: a cascade whose subtasks use 1, 2, 3, 5 and 7 fixes."""

import numpy as np

from forecasting.methods.cmtl import network
from forecasting.methods.learner import SCALE_KT, Samples, Weights
from forecasting.predictors.inputs import LEADS_H, SUBTASKS, Inputs

PHASES = 16
"""Of co-evolution. In each, every module has one turn."""
STEPS = 16_000
"""Of gradient descent."""


def untrained(inputs: Inputs, rng: np.random.Generator) -> Weights:
    """A cascade that forecasts no change."""
    width, modules, leads = inputs.widths[-1], len(SUBTASKS), len(LEADS_H)
    weights = {"bias": np.zeros((modules, leads), np.float32)}
    for hidden, readout, units in (
        ("evolved", "evolved_readout", network.EVOLVED_UNITS),
        ("ramps", "ramp_readout", network.RAMP_UNITS),
    ):
        weights[hidden] = rng.normal(0, 0.7 / width**0.5, (units[-1], width)).astype(np.float32)
        weights[readout] = np.zeros((modules, units[-1], leads), np.float32)
    return weights


def fit(samples: Samples, rng: np.random.Generator, effort: float) -> Weights:
    from forecasting.methods.cmtl.evolve import evolve
    from forecasting.methods.cmtl.polish import polish

    weights = untrained(samples.inputs, rng) | evolve(samples, rng, max(1, round(effort * PHASES)))
    return polish(weights, samples, rng, max(100, round(effort * STEPS)), keep=("evolved",))


def predict(weights: Weights, inputs: Inputs) -> np.ndarray:
    change_kt = np.empty((len(inputs), len(LEADS_H)), np.float32)
    for module, (subtask, width) in enumerate(zip(SUBTASKS, inputs.widths, strict=True)):
        rows = inputs.subtask == subtask
        if rows.any():
            change_kt[rows] = SCALE_KT * network.output(weights, inputs.values[rows, :width].T, module)
    return change_kt
