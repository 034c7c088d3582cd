import jax
import numpy as np
import pytest

from forecasting.methods.descent import initialise
from forecasting.methods.hlnet.learning import loss
from forecasting.methods.hlnet.network import Design, moving_average

DESIGN = Design(windows=(3, 1), horizon=4, units=5, kernel=2, channels=2, context=1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def network(rng):
    return initialise(DESIGN.outline(), rng)


@pytest.fixture
def history(rng):
    return rng.normal(size=(1, 9, 2)).astype(np.float32)


CONTEXT = np.ones((1, 1), np.float32)


def test_moving_average():
    values = np.array([1.0, 2, 6, 10])
    np.testing.assert_allclose(moving_average(values, 3), [3, 6], rtol=1e-6)
    np.testing.assert_array_equal(moving_average(values, 1), values)


def test_the_loss_sums_each_level_on_its_own_smoothed_target(network, history):
    future = np.array([[1, -2, 4, 0]], np.float32)
    smoothed = np.convolve([*history[0, -2:, 0], *future[0]], np.ones(3) / 3, "valid")
    smooth, sharp = network.forecast(history, CONTEXT)[:, 0]
    expected = np.abs(smooth - smoothed).mean() + np.abs(sharp - future).mean()
    assert jax.jit(loss)(network, (history, CONTEXT, future, 1.0)) == pytest.approx(expected, rel=1e-5)


def test_a_smooth_level_sees_only_the_moving_average(network, history):
    ripple = np.tile(np.float32([1, -2, 1]), 3)[:, None]
    before, after = (network.forecast(x, CONTEXT)[:, 0] for x in (history, history + ripple))
    np.testing.assert_allclose(after[0], before[0], atol=1e-6)
    assert np.abs(after[1] - before[1]).max() > 0.01


def test_a_later_level_reads_an_earlier_state_but_sends_no_gradient_back(network, history):
    def sharp(network):
        return network.forecast(history, CONTEXT)[-1, 0].sum()

    first, second = jax.jit(jax.grad(sharp))(network).levels
    assert not any(np.any(leaf) for leaf in jax.tree.leaves(first))
    assert all(np.any(leaf) for leaf in jax.tree.leaves(second))

    before = float(sharp(network))
    network.levels[0].cells[0].weight_ih[:] *= -1
    assert abs(float(sharp(network)) - before) > 1e-3
