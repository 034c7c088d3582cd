import doctest

import numpy as np
import pytest

from benchmarks import plain_cma
from forecasting.coevolution.topology import Topology
from forecasting.experiments import chaos, cmtl
from forecasting.experiments.cmtl import training
from forecasting.experiments.cmtl.network import SigmoidCascade
from forecasting.experiments.cmtl.recipes import IMPROVED, Absolute, Relative
from forecasting.experiments.cmtl.windows import TIMESPANS, windows
from forecasting.support.errors import InputError

CASCADE = training.cascade(TIMESPANS, training.HIDDEN)


def test_the_papers_worked_example_has_modules_of_6_6_and_8_weights():
    network = SigmoidCascade(Topology(inputs=(2, 3, 4), hidden=(2, 3, 4)), output_bias=False)
    assert [len(genes) for genes in network.modules] == [6, 6, 8]
    # Figure 3 numbers the weights from 1.
    assert (network.hidden_genes[0] + 1).tolist() == [[1, 2], [3, 4]]
    assert (network.output_genes[2] + 1).tolist() == [5, 6, 12, 20]


def test_cne_has_a_population_for_each_neuron():
    parts = training.by_neuron(training.cascade([3], [5])).parts
    assert [len(part) for part in parts] == [4, 4, 4, 4, 4, 6]
    assert sorted(np.concatenate(parts)) == list(range(26))


def test_windows_are_consecutive_two_apart_and_skip_gaps():
    series = np.arange(12.0)
    series[1] = np.nan
    cases = windows(series, timespan=3)
    assert cases.history[0].tolist() == [4, 3, 2]
    assert cases.target.tolist() == [5, 7, 9, 11]


@pytest.mark.parametrize("subtask", range(3))
def test_batched_fitness_of_merged_windows_equals_the_plain_loops(subtask):
    rng = np.random.default_rng(0)
    cases = windows(rng.integers(2, size=1000) / 2)
    genomes = rng.normal(size=(4, CASCADE.size)).astype(np.float32)
    modules = CASCADE.modules[: subtask + 1]
    plain = [plain_cma.rmse([genome[genes] for genes in modules], cases) for genome in genomes]
    np.testing.assert_allclose(training.objective(CASCADE, subtask, cases, Absolute())(genomes), plain, rtol=1e-5)


def test_the_improved_recipe_starts_from_persistence():
    cases = windows(chaos.henon(100))
    model = cmtl.SeriesModel(CASCADE, Relative.of(cases), np.zeros(CASCADE.size, np.float32), 0)
    np.testing.assert_allclose(model.predict_windows(cases.history), cases.history[:, 0], atol=1e-6)


def test_a_random_walks_level_is_hidden_and_its_weights_are_held_down():
    walk = Relative.of(windows(np.random.default_rng(0).normal(size=500).cumsum()))
    chaotic = Relative.of(windows(chaos.henon(500)))
    assert walk.level_gain == 0 < chaotic.level_gain
    assert walk.penalty > 10 * chaotic.penalty


@pytest.mark.parametrize("divide", [training.by_module, training.by_neuron, training.undivided])
def test_every_method_spends_the_budget_and_no_more(divide, monkeypatch):
    evaluated, outputs = [], SigmoidCascade.outputs

    def counting(self, genomes, *rest):
        evaluated.append(len(genomes))
        return outputs(self, genomes, *rest)

    monkeypatch.setattr(SigmoidCascade, "outputs", counting)
    network = CASCADE if divide is training.by_module else training.cascade([3], [5])
    *_, model = training.evolve(network, divide, IMPROVED, windows(chaos.henon(100)), np.random.default_rng(0), 1000)
    assert sum(evaluated) == model.evaluations * len(network.topology)
    assert 900 < model.evaluations <= 1000


@pytest.fixture(scope="module")
def series():
    return 1000 + 100 * chaos.henon(300)


@pytest.fixture(scope="module")
def model(series):
    return cmtl.fit(series[:200], timespans=(2, 4), evaluations=4000)


@pytest.mark.parametrize("known", [2, 3, 4, 50])
def test_fit_predicts_in_the_series_own_units_from_any_history(model, series, known):
    misses = [model.predict(series[end - known : end]) - series[end] for end in range(200, 300)]
    assert np.sqrt(np.mean(np.square(misses))) < 0.1 * series.std()


def test_a_gap_shortens_the_history(model, series):
    assert model.predict([*series[:5], np.nan, *series[6:9]]) == model.predict(series[7:9])
    assert model.predict(series[5:9]) != model.predict(series[7:9])
    with pytest.raises(InputError, match="needs the last 2 values, but has 1"):
        model.predict([1000, np.nan, 1000])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("slope", [0, 2])
def test_fit_copes_with_a_straight_line(slope):
    line = 5.0 + slope * np.arange(60)
    assert cmtl.fit(line, (2,), evaluations=1500).predict(line) == pytest.approx(5 + slope * 60, abs=0.05)


@pytest.mark.parametrize(
    ("series", "timespans", "cause"),
    [
        (np.arange(12), (3, 7), "longer series"),
        (np.eye(50), (3,), "one dimension"),
        (np.arange(99), (5, 3), "increasing"),
    ],
)
def test_fit_explains_what_it_cannot_use(series, timespans, cause):
    with pytest.raises(InputError, match=cause):
        cmtl.fit(series, timespans)


def test_population_size_is_the_papers():
    assert [training.population_size(weights) for weights in (26, 82)] == [13, 17]


def test_the_example_of_fit_runs():
    assert doctest.testmod(cmtl) == (0, 2)
