"""Training EvoLearn's population on cyclones, in JAX."""

import jax
import numpy as np

from forecasting.methods import network_cases
from forecasting.methods.descent import CaseArrays, absolute_error
from forecasting.methods.evolearn.population import Population, Species
from forecasting.methods.layers import Dense
from forecasting.methods.learner import Samples
from forecasting.methods.network_cases import TYPICAL_CHANGE_KT

_BATCH = 128
_BATCHES_IN_CYCLE = 200
_JUDGED = 8192
"""Cases on each side of the fitness."""
_RATE = 3e-3
_CYCLES = 25
_VALIDATION_SHARE = 0.15


def _error(network: Dense, cases: CaseArrays) -> jax.Array:
    predictors, change = cases
    return absolute_error(network(predictors), change)


def _draw(samples: Samples, count: int, rng: np.random.Generator) -> CaseArrays:
    inputs, change_kt = network_cases.draw_cyclones(samples, count, rng)
    return network_cases.predictors(inputs), change_kt / TYPICAL_CHANGE_KT


def split(samples: Samples, rng: np.random.Generator) -> tuple[Samples, Samples]:
    """Training and validation cases, from different seasons unless there is only one."""
    seasons = np.unique(samples.season)
    if len(seasons) == 1:
        return samples, samples
    count = max(1, round(_VALIDATION_SHARE * len(seasons)))
    held = np.isin(samples.season, rng.choice(seasons, count, replace=False))
    return samples.take(~held), samples.take(held)


def fittest(outline: Dense, samples: Samples, rng: np.random.Generator, effort: float) -> Dense:
    training, validation = split(samples, rng)
    judges = _draw(training, _JUDGED, rng), _draw(validation, _JUDGED, rng)
    population = Population.random(Species.of(outline, _error), rng)
    for cycle, rate in enumerate(network_cases.learning_rates(_RATE, effort * _CYCLES, samples.inputs)):
        if cycle:
            population = population.evolve(*judges, rng)
        cases = _draw(training, _BATCH * _BATCHES_IN_CYCLE, rng)
        population = population.backpropagate(network_cases.stack_batches(cases, _BATCH), rate)
    return population.network(int(population.fitness(*judges).argmax()))
