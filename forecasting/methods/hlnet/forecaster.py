"""HLNet as a cyclone forecaster: the levels encode the wind history, and read the predictors beside it."""

from functools import cache

import numpy as np

from forecasting.methods import layers, network_cases
from forecasting.methods.hlnet.network import Design, HLNet
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import LEADS_H, Inputs

WINDOWS = (5, 3, 1)
"""How many fixes each level's moving average spans."""

_UNIT_KT = 15
"""One unit for all times, because a level's target averages over past and future alike."""
_UNITS = 16
_HIDDEN = (64,)
_BATCH = 256
_BATCHES_IN_ROUND = 50
_RATE = 3e-3
_ROUNDS = 60


@cache
def _outline(context: int) -> HLNet:
    return Design(WINDOWS, len(LEADS_H), _UNITS, kernel=2, channels=3, context=context, hidden=_HIDDEN).outline()


def _history(inputs: Inputs) -> np.ndarray:
    """(case, time, channel), oldest first: wind relative to now, wind, and whether that fix is known.

    Before the oldest known fix the wind stays at its value, and the last channel says so.
    """
    known = np.arange(inputs.history_kt.shape[1]) < inputs.subtask[:, None]
    oldest = np.take_along_axis(inputs.history_kt, inputs.subtask[:, None] - 1, axis=1)
    wind_kt = np.where(known, inputs.history_kt, oldest)
    relative_wind = (wind_kt - wind_kt[:, :1]) / _UNIT_KT
    scaled_wind = (wind_kt - 55) / 30
    return np.stack([relative_wind, scaled_wind, known], axis=-1, dtype=np.float32)[:, ::-1]


def _cases(inputs: Inputs, change_kt: np.ndarray) -> tuple[np.ndarray, ...]:
    weight = np.broadcast_to(_UNIT_KT / network_cases.TYPICAL_CHANGE_KT, change_kt.shape)
    return _history(inputs), network_cases.predictors(inputs), change_kt / _UNIT_KT, weight


def fit(samples: Samples, rng: np.random.Generator, effort: float) -> Weights:
    from forecasting.methods import descent
    from forecasting.methods.hlnet.learning import learn

    network = descent.initialise(_outline(network_cases.predictor_count(samples.inputs)), rng)
    moments = descent.first_moments(network)
    for rate in network_cases.learning_rates(_RATE, effort * _ROUNDS, samples.inputs):
        cases = _cases(*network_cases.draw_cyclones(samples, _BATCH * _BATCHES_IN_ROUND, rng))
        network, moments = learn(network, moments, network_cases.stack_batches(cases, _BATCH), rate)
    return layers.to_weights(network)


def levels(weights: Weights, inputs: Inputs) -> np.ndarray:
    """(level, case, lead) changes in knots, smoothest first.

    A level forecasts the mean of its `WINDOWS` fixes up to the lead, less the wind now.
    """
    network = layers.from_weights(_outline(network_cases.predictor_count(inputs)), weights)
    return network.forecast(_history(inputs), network_cases.predictors(inputs)) * _UNIT_KT


def predict(weights: Weights, inputs: Inputs) -> np.ndarray:
    return levels(weights, inputs)[-1].copy()
