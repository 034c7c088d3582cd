import jax
import numpy as np
import pytest
from scipy.special import expit

from forecasting.experiments.evolearn.architectures import ARCHITECTURES
from forecasting.experiments.evolearn.networks import WINDOW
from forecasting.methods.evolearn.population import Population


# Counted from the paper's layer sizes, which it does not give for DNN4.
@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("mlp", 17 * 4 + 5),
        ("dnn4", 17 * 16 + 17 * 12 + 13 * 9 + 10 * 5 + 6),
        ("dnn7", 17 * 16 + 17 * 15 + 16 * 12 + 13 * 10 + 11 * 9 + 10 * 5 + 6),
        ("cnn", 3 * 32 + 65 * 16 + 33 * 4 + 5 * 5 + 6),
        ("rnn", 6 * 4 + 5),
        ("gru", 3 * 6 * 4 + 4 + 5),
    ],
)
def test_each_architecture_has_its_size_and_heeds_the_newest_value(name, weights):
    rng = np.random.default_rng(0)
    population = Population.random(ARCHITECTURES[name].species(), rng)
    assert population.genomes.shape == (20, weights)
    windows = rng.random((32, WINDOW), np.float32)
    targets = windows[:, -1]
    before = population.errors((windows, targets))
    changed = windows + np.eye(WINDOW, dtype=np.float32)[-1]
    assert np.isfinite(before).all()
    assert (population.errors((changed, targets)) != before).mean() > 0.5


def dense_by_equations(dense, values):
    for layer in dense.layers:
        sums = layer.weight @ values + layer.bias
        values = np.maximum(sums, 0)
    return sums


def cnn_by_equations(network, window):
    steps = list(window[:, None])
    for convolution in network.convolutions:
        weight, bias = convolution.filters.weight, convolution.filters.bias
        sums = [weight @ np.r_[steps[at], steps[at + 1]] + bias for at in range(len(steps) - 1)]
        newest_first = [np.maximum(sums[at], sums[at - 1]).clip(0) for at in range(len(sums) - 1, 0, -2)]
        steps = newest_first[::-1]
    return expit(dense_by_equations(network.dense, steps[0]))


def rnn_by_equations(network, window):
    state = np.zeros(4)
    for value in window:
        state = np.tanh(network.entry.weight[:, 0] * value + network.entry.bias + network.feedback @ state)
    return expit(dense_by_equations(network.dense, state))


def gru_by_equations(network, window):
    w, u, b = network.entry.reshape(3, 4), network.feedback.reshape(3, 4, 4), network.bias.reshape(3, 4)
    state = np.zeros(4)
    for value in window:
        reset = expit(w[0] * value + u[0] @ state + b[0])
        update = expit(w[1] * value + u[1] @ state + b[1])
        candidate = np.tanh(w[2] * value + b[2] + reset * (u[2] @ state + network.recall_bias))
        state = update * state + (1 - update) * candidate
    return dense_by_equations(network.dense, state)


@pytest.mark.parametrize(
    ("name", "by_equations"),
    [
        ("dnn4", lambda network, window: expit(dense_by_equations(network.dense, window))),
        ("cnn", cnn_by_equations),
        ("rnn", rnn_by_equations),
        ("gru", gru_by_equations),
    ],
)
def test_each_kind_of_network_follows_its_equations_in_both_libraries(name, by_equations):
    rng = np.random.default_rng(0)
    network = jax.tree.map(lambda blank: np.float32(rng.normal(0.05, 0.3, blank.shape)), ARCHITECTURES[name].outline)
    windows = rng.normal(size=(8, WINDOW)).astype(np.float32)
    expected = [by_equations(network, window) for window in windows]
    assert np.ptp(expected) > 1e-3
    np.testing.assert_allclose([network(window) for window in windows], expected, atol=1e-6)
    np.testing.assert_allclose(jax.jit(jax.vmap(network.__call__))(windows), expected, atol=1e-6)
