import numpy as np
import pytest

from forecasting.coevolution import strategy
from forecasting.experiments.cmtl.array_strategy import ArrayStrategy


def ellipsoid(population):
    population = np.asarray(population)
    return population**2 @ np.logspace(0, 3, population.shape[1])


def advance(search, fitness, generations):
    for _ in range(generations):
        population = search.ask()
        search.tell(population, fitness(population).tolist())
    return search


@pytest.mark.parametrize(("genes", "population"), [(4, 14), (26, 17)])
def test_follows_the_same_path_as_the_library(genes, population):
    ours = ArrayStrategy(np.ones(genes), 0.1, population, np.random.default_rng(1))
    ours.sm.lazy_update_gap = 0
    theirs = strategy.create(np.ones(genes), 0.1, population, np.random.default_rng(1))
    assert type(theirs) is strategy.cma.CMAEvolutionStrategy
    for search in (ours, theirs):
        advance(search, ellipsoid, 30)
    np.testing.assert_allclose(ours.mean, theirs.mean, atol=1e-5)
    np.testing.assert_allclose(ours.sm.C, theirs.sm.C, atol=1e-5)
    assert ours.sigma == pytest.approx(theirs.sigma, rel=1e-5)


def test_learns_a_badly_scaled_problem_with_fewer_decompositions():
    search = advance(ArrayStrategy(np.ones(20), 0.5, 12, np.random.default_rng(0)), ellipsoid, 700)
    assert ellipsoid([search.mean])[0] < 1e-9
    assert search.sm.count_eigen < 700 / 2


@pytest.mark.filterwarnings("error")
def test_keeps_going_long_after_it_has_converged():
    search = ArrayStrategy(np.zeros(4), 0.5, 14, np.random.default_rng(0))
    advance(search, lambda population: ellipsoid(np.float32(population) - 1), 2500)
    np.testing.assert_allclose(search.mean, 1, atol=1e-5)
