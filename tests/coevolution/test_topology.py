import numpy as np

from forecasting.coevolution.topology import Topology, activations

TOPOLOGY = Topology(inputs=(2, 3, 4), hidden=(2, 3, 4))
GENOMES = [np.full(4, 1.0), np.full(5, 2.0), np.full(7, 3.0)]


def test_each_module_wraps_round_the_ones_before():
    assert TOPOLOGY.decode(GENOMES).tolist() == [[1, 1, 2, 3], [1, 1, 2, 3], [2, 2, 2, 3], [3, 3, 3, 3]]
    assert TOPOLOGY.decode(GENOMES[:2]).tolist() == [[1, 1, 2], [1, 1, 2], [2, 2, 2]]


def test_a_population_gives_what_its_individuals_give_and_ignores_later_inputs():
    rng = np.random.default_rng(0)
    population, inputs = rng.normal(size=(6, 5)), rng.normal(size=(4, 9))
    inputs[3] = np.nan
    together = activations(TOPOLOGY.decode([GENOMES[0], population]), inputs)
    alone = [np.tanh(TOPOLOGY.decode([GENOMES[0], genome]) @ inputs[:3]) for genome in population]
    np.testing.assert_allclose(together, alone, atol=1e-6, equal_nan=False)
