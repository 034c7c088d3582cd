"""Training EvoLearn's population on cyclones, in JAX."""

import jax
import numpy as np

from forecasting.methods import networks
from forecasting.methods.descent import Cases, absolute_error
from forecasting.methods.evolearn.population import Population, Species
from forecasting.methods.layers import Dense
from forecasting.methods.learner import Samples
from forecasting.methods.networks import TYPICAL_CHANGE_KT

_BATCH, _BATCHES_IN_CYCLE = 128, 200
_JUDGED = 8192
"""Cases on each side of the fitness."""
_RATE = 3e-3
_CYCLES = 25
_VALIDATION_SHARE = 0.15


def _error(network: Dense, cases: Cases) -> jax.Array:
    predictors, change = cases
    return absolute_error(network(predictors), change)


def _draw(samples: Samples, count: int, rng: np.random.Generator) -> Cases:
    inputs, change_kt = networks.draw_cyclones(samples, count, rng)
    return networks.predictors(inputs), change_kt / TYPICAL_CHANGE_KT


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
    for cycle, rate in enumerate(networks.learning_rates(_RATE, effort * _CYCLES, samples.inputs)):
        if cycle:
            population = population.evolve(*judges, rng)
        cases = _draw(training, _BATCH * _BATCHES_IN_CYCLE, rng)
        population = population.backpropagate(networks.stack_batches(cases, _BATCH), rate)
    return population.network(int(population.fitness(*judges).argmax()))
