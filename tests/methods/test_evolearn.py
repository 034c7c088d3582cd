import numpy as np
import pytest
from scipy.special import expit

from forecasting.experiments.evolearn.architectures import ARCHITECTURES
from forecasting.experiments.evolearn.networks import WINDOW
from forecasting.methods.evolearn import genetics
from forecasting.methods.evolearn.population import SIZE, Population

NUMBERED = np.repeat(np.arange(SIZE, dtype=np.float32)[:, None], 2000, axis=1)
"""Genomes in which every gene says which network it came from."""


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def cases(rng, *shape):
    windows = rng.random((*shape, WINDOW), np.float32)
    return windows, windows[..., -1]


def test_fitness_counts_both_errors_and_ranks_a_diverged_network_last():
    fitness = genetics.fitness(np.array([0.1, 0.2, np.nan]), np.array([0.9, 0.3, 0.1]))
    np.testing.assert_allclose(fitness, [1, 2, 0])


def test_the_fittest_quarter_survives_and_parents_the_rest(rng):
    generation = genetics.breed(NUMBERED, np.arange(SIZE), rng)
    assert generation.shape == NUMBERED.shape
    np.testing.assert_array_equal(generation[:5], NUMBERED[:14:-1])
    assert np.abs(generation[5:] - 17).max() <= 2 + genetics.MUTATION_SIZE + 1e-5


def test_crossover_scatters_the_genes_of_two_parents_evenly(rng):
    for child in genetics.cross(NUMBERED[:5], 15, rng):
        parents, counts = np.unique(child, return_counts=True)
        assert len(parents) == 2
        assert counts[0] == pytest.approx(1000, abs=100)
        assert np.count_nonzero(np.diff(child)) == pytest.approx(1000, abs=100)


def test_a_tenth_of_the_genes_mutate(rng):
    assert (genetics.mutate(NUMBERED, rng) != NUMBERED).mean() == pytest.approx(0.1, abs=0.005)


def test_networks_back_propagate_independently(rng):
    population = Population.random(ARCHITECTURES["mlp"].species(), rng)
    batches, judged = cases(rng, 200, 16), cases(rng, 32)
    trained = population.backpropagate(batches, 0.01)
    assert np.median(trained.errors(judged)) < 0.2 * np.median(population.errors(judged))

    population.genomes[1:] = 0
    np.testing.assert_array_equal(population.backpropagate(batches, 0.01).genomes[0], trained.genomes[0])


def test_breeding_improves_the_population_and_never_loses_its_best(rng):
    population = Population.random(ARCHITECTURES["mlp"].species(), rng)
    judges = cases(rng, 32), cases(rng, 32)
    before, after = population.fitness(*judges), population.evolve(*judges, rng).fitness(*judges)
    assert after.max() >= before.max()
    assert after.mean() > before.mean()


def test_a_genome_decodes_to_the_network_that_was_scored(rng):
    population = Population.random(ARCHITECTURES["mlp"].species(), rng)
    windows, targets = cases(rng, 32)
    first, last = population.network(7).dense.layers
    forecast = expit(np.maximum(windows @ first.weight.T + first.bias, 0) @ last.weight[0] + last.bias)
    assert population.errors((windows, targets))[7] == pytest.approx(np.mean((forecast - targets) ** 2), rel=1e-5)
