"""EvoLearn as a cyclone forecaster: the fittest of twenty dense networks on the predictors."""

import numpy as np

from forecasting.methods import layers, network_cases
from forecasting.methods.learner import Samples, Weights
from forecasting.predictors.inputs import LEADS_H, Inputs

_HIDDEN = (48, 32)


def _outline(inputs: Inputs) -> layers.Dense:
    return layers.Dense.outline((network_cases.predictor_count(inputs), *_HIDDEN, len(LEADS_H)), layers.silu)


def fit(samples: Samples, rng: np.random.Generator, effort: float) -> Weights:
    from forecasting.methods.evolearn.fitting import fittest

    return layers.to_weights(fittest(_outline(samples.inputs), samples, rng, effort))


def predict(weights: Weights, inputs: Inputs) -> np.ndarray:
    network = layers.from_weights(_outline(inputs), weights)
    return network(network_cases.predictors(inputs)) * network_cases.TYPICAL_CHANGE_KT
