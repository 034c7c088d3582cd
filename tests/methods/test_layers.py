import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from forecasting.methods import descent, layers


@pytest.mark.parametrize("stride", [1, 2, 3])
def test_convolution_matches_numpy_and_ends_on_the_newest_value(stride):
    rng = np.random.default_rng(0)
    layer = descent.initialise(layers.Convolution.outline(1, 1, 3, stride), rng)
    sequence = rng.normal(size=10).astype(np.float32)
    expected = np.correlate(sequence, layer.filters.weight[0])[::-stride][::-1]
    np.testing.assert_allclose(jax.jit(lambda x: layer(x))(sequence[:, None])[:, 0], expected, atol=1e-6)


def test_the_lstm_matches_equinox_in_both_libraries():
    reference = eqx.nn.LSTMCell(3, 3, key=jax.random.key(0))
    layer = layers.LSTM(*map(np.asarray, (reference.weight_ih, reference.weight_hh, reference.bias)))
    sequence, state = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32), (jnp.zeros(3),) * 2
    expected = [(state := reference(values, state))[0] for values in sequence]
    for given in (sequence, jnp.asarray(sequence)):
        np.testing.assert_allclose(layer(given), expected, atol=1e-6)


def test_a_missing_target_adds_neither_error_nor_gradient():
    measure = jax.jit(jax.value_and_grad(descent.absolute_error))
    error, gradient = measure(jnp.array([1.0, 5.0, 0.0]), jnp.array([3.0, np.nan, -1.0]))
    assert error == 1.5
    np.testing.assert_array_equal(gradient, [-0.5, 0, 0.5])
