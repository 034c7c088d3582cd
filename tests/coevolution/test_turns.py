import numpy as np

from forecasting.coevolution.turns import coevolve, turn_cost


def chained(module, best):
    """Module 0 should reach 1, and module 1 twice whatever module 0 has reached."""
    goal = 2 * best[0] if module else 1
    return lambda population: ((population - goal) ** 2).sum(axis=1)


def run(context, phases, seed=0):
    starts = [np.zeros(3), np.zeros(3)]
    rng = np.random.default_rng(seed)
    return list(coevolve(starts, context, rng, step=0.5, population=8, depth=5, phases=phases))


def test_each_module_builds_on_the_best_of_the_one_before():
    phases = run(chained, 30)
    assert len(phases) == 30
    np.testing.assert_allclose(phases[-1], [[1, 1, 1], [2, 2, 2]], atol=1e-3)


def test_modules_take_turns_at_the_stated_cost():
    evaluated = []

    def counting(module, best):
        def fitness(population):
            evaluated.extend([module] * len(population))
            return chained(module, best)(population)

        return fitness

    run(counting, 2)
    assert evaluated == np.repeat([0, 1, 0, 1], turn_cost(8, 5)).tolist()


def test_nan_counts_as_the_worst_error_even_at_the_start():
    def holed(module, best):
        return lambda population: np.where(population[:, 0] <= 0, np.nan, chained(module, best)(population))

    np.testing.assert_allclose(run(holed, 30)[-1][0], 1, atol=1e-3)


def test_the_generator_alone_decides_the_result():
    first, again, other = (run(chained, 2, seed)[-1] for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
